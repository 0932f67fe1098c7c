//! The kinds of folder that hold vendors' libraries.

use super::Pattern;
use kernel_support::setting;
use std::env;
use std::path::{Path, PathBuf};

const LOADER_PATH: &str = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };

/// The folders that these variables name. A relative one would lead into the working directory.
pub(super) fn named_by(variables: &[&str]) -> Vec<Pattern> {
    let folders = variables.iter().filter_map(|variable| setting::path(variable));
    folders.filter(|folder| folder.is_absolute()).map(|folder| Pattern::new(folder, "")).collect()
}

/// Each of `parents` with each of `children`.
pub(super) fn below(parents: &[Pattern], children: &[&str]) -> Vec<Pattern> {
    parents.iter().flat_map(|parent| children.iter().map(|child| parent.join(child))).collect()
}

/// Where installers put things: paths from the root on Linux, from Program Files on Windows.
pub(super) fn installed(linux: &[&str], windows: &[&str]) -> Vec<Pattern> {
    if cfg!(windows) {
        below(&named_by(&["ProgramFiles"]), windows)
    } else {
        below(&[Pattern::new("/", "")], linux)
    }
}

/// The loader's own folders. It stops at its first match, which may be a stub or the wrong version.
pub(super) fn loader_folders() -> Vec<Pattern> {
    absolute_entries(LOADER_PATH).map(|folder| Pattern::new(folder, "")).collect()
}

/// The folders of a Linux distribution's packages.
pub(super) fn system_folders() -> Vec<Pattern> {
    installed(&[&format!("usr/lib/{}-linux-gnu", env::consts::ARCH), "usr/lib64"], &[])
}

/// The files whose coming, going or changing can change what the loader finds for a name.
pub(super) fn loader_inputs(name: &Path) -> Vec<PathBuf> {
    let on_path = absolute_entries(LOADER_PATH).map(|folder| folder.join(name));
    on_path.chain(["/etc/ld.so.cache".into()]).filter(|file| file.exists()).collect()
}

/// `export LD_LIBRARY_PATH=/opt/x:$LD_LIBRARY_PATH` often leaves an empty entry, which means `.`.
pub(super) fn loader_would_use_working_directory(name: &Path) -> bool {
    cfg!(unix) && entries(LOADER_PATH).any(|at| at.is_relative() && at.join(name).exists())
}

/// The installations whose `bin` folder is on `PATH` and holds one of these programs.
pub(super) fn prefixes_of(programs: &[&str]) -> Vec<Pattern> {
    let holds_one = |folder: &PathBuf| {
        let file = |program| folder.join(program).with_extension(env::consts::EXE_EXTENSION);
        programs.iter().any(|program| file(program).is_file())
    };
    let prefix = |folder: PathBuf| {
        let parent = folder.parent().unwrap_or(&folder);
        match folder.file_name().and_then(|name| name.to_str()) {
            Some("bin" | "Scripts") => Pattern::new(parent, ""),
            // pyenv puts only stand-ins on PATH.
            Some("shims") => Pattern::new(parent, "versions/*"),
            _ => Pattern::new(&folder, ""),
        }
    };
    absolute_entries("PATH").filter(holds_one).map(prefix).collect()
}

/// The active virtual environment and conda prefix, then each Python on `PATH`. None is run.
fn python_prefixes() -> Vec<Pattern> {
    let mut prefixes = named_by(&["VIRTUAL_ENV", "CONDA_PREFIX"]);
    prefixes.extend(prefixes_of(&["python3", "python"]));
    prefixes
}

/// Where conda puts libraries, and then where pip puts these folders of wheels.
pub(super) fn python_folders(in_wheels: &[&str]) -> Vec<Pattern> {
    let (conda, packages): (&[&str], _) = match cfg!(windows) {
        true => (&["Library/bin", "bin"], "Lib/site-packages"),
        false => (&["lib"], "lib/python3*/*-packages"),
    };
    let prefixes = python_prefixes();
    let mut sites: Vec<_> = absolute_entries("PYTHONPATH").map(|at| Pattern::new(at, "")).collect();
    sites.extend(below(&prefixes, &[packages]));
    if cfg!(windows) {
        sites.extend(below(&named_by(&["APPDATA"]), &["Python/Python3*/site-packages"]));
    } else {
        sites.extend(below(&below(&named_by(&["HOME"]), &[".local"]), &[packages]));
        sites.extend(below(&installed(&["usr/local", "usr"], &[]), &[packages]));
    }
    let mut folders = below(&prefixes, conda);
    folders.extend(below(&sites, in_wheels));
    folders
}

fn entries(variable: &str) -> impl Iterator<Item = PathBuf> {
    let list = env::var_os(variable).filter(|list| !list.is_empty());
    list.map_or(Vec::new(), |list| env::split_paths(&list).collect()).into_iter()
}

fn absolute_entries(variable: &str) -> impl Iterator<Item = PathBuf> {
    entries(variable).filter(|folder| folder.is_absolute())
}
