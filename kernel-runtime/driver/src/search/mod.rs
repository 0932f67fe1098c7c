//! Finds and opens a vendor's library. The working directory is never searched.

mod libraries;
mod origin;
mod pattern;
mod places;

use super::Unavailable;
use kernel_support::setting;
use libloading::Library;
use pattern::Pattern;
use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

pub(super) use libraries::{COMGR_FILES, COMPILER, DRIVER, Wanted, nvrtc_builtins_file};
pub(super) use origin::{file_of, meaning_of};

/// A library that is open, and the path or bare name that opened it.
pub(super) struct Found {
    pub library: Library,
    pub path: PathBuf,
}

impl Found {
    /// The `Err` continues a sentence that starts with the path.
    pub fn open(path: &Path) -> Result<Self, String> {
        let library = open(path).map_err(|error| {
            format!("does not load ({})", std::error::Error::source(&error).unwrap_or(&error))
        })?;
        Ok(Self { library, path: path.to_owned() })
    }
}

/// Opens each copy of a library in turn, for as long as the caller wants another.
pub(super) struct Search {
    wanted: &'static Wanted,
    /// What the user's variable named, in place of a search.
    chosen: Option<PathBuf>,
    files: VecDeque<PathBuf>,
    folders: VecDeque<Pattern>,
    seen: HashSet<PathBuf>,
    tried: Vec<String>,
    rejections: Vec<String>,
}

impl Search {
    pub fn new(wanted: &'static Wanted) -> Self {
        let chosen = setting::path(wanted.variable).map(|path| match is_bare(&path) {
            true if !path.exists() => path,
            _ => std::path::absolute(&path).unwrap_or(path),
        });
        let (files, folders): (Vec<_>, _) = match &chosen {
            Some(folder) if folder.is_dir() => (vec![], vec![Pattern::new(folder, "")]),
            Some(file) => (vec![file.clone()], vec![]),
            None => (loader_names(wanted.files).collect(), (wanted.folders)()),
        };
        Self {
            wanted,
            chosen,
            tried: files.iter().map(|file| file.display().to_string()).collect(),
            files: files.into(),
            folders: folders.into(),
            seen: HashSet::new(),
            rejections: Vec::new(),
        }
    }

    /// Records why a copy is of no use. `why` continues a sentence that starts with its path.
    pub fn reject(&mut self, path: &Path, why: &str) {
        self.rejections.push(format!("{} {why}", path.display()));
    }

    pub fn rejections(&self) -> &[String] {
        &self.rejections
    }

    /// The outcome of a search that has ended, given the caller's further complaints.
    pub fn failure(&self, complaints: &[String], help: &str) -> Unavailable {
        let Wanted { vendor, title, variable, .. } = *self.wanted;
        let why = [complaints, &self.rejections].concat().join("; ");
        let usable = if why.is_empty() { "" } else { "usable " };
        let mut reason = format!("no {usable}{title} library");
        if self.chosen.is_some() {
            reason += &format!(" where {variable} points");
        }
        if !why.is_empty() {
            reason += &format!(": {why}");
        }
        let help = match self.chosen {
            Some(_) => format!("correct {variable}, or unset it and, if need be, {help}"),
            None => format!("{help}, or set {variable} to the library's path"),
        };
        Unavailable::new(vendor, reason, self.tried.clone(), help)
    }

    /// The next path or bare name to try, which is not opened.
    pub fn next_candidate(&mut self) -> Option<PathBuf> {
        loop {
            let path = self.next_file()?;
            let real = if is_bare(&path) { None } else { path.canonicalize().ok() };
            if real.is_none_or(|real| self.seen.insert(real)) {
                return Some(path);
            }
        }
    }

    /// Opens a candidate, and records why if it is there and does not load.
    pub fn open(&mut self, path: &Path) -> Option<Found> {
        let found = Found::open(path);
        if let Err(why) = &found
            && !is_bare(path)
            && path.exists()
        {
            self.reject(path, why);
        }
        found.ok()
    }

    fn next_file(&mut self) -> Option<PathBuf> {
        while self.files.is_empty() {
            let pattern = self.folders.pop_front()?;
            let place = pattern.to_string();
            if !self.tried.contains(&place) {
                self.tried.push(place);
                let folders = pattern.matches();
                self.files.extend(folders.iter().flat_map(|at| files_in(at, self.wanted.files)));
            }
        }
        self.files.pop_front()
    }
}

impl Iterator for Search {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            let path = self.next_candidate()?;
            if let Some(found) = self.open(&path) {
                return Some(found);
            }
        }
    }
}

/// Opens a library that the one at `path` needs: from beside it, or else by name.
pub(super) fn companion(path: &Path, files: &[&str]) -> Option<Library> {
    let folder = path.parent().filter(|_| !is_bare(path));
    let beside = folder.into_iter().flat_map(|folder| files_in(folder, files));
    beside.chain(loader_names(files)).find_map(|file| open(&file).ok())
}

fn is_bare(path: &Path) -> bool {
    path.file_name() == Some(path.as_os_str())
}

fn files_in(folder: &Path, files: &[&str]) -> Vec<PathBuf> {
    files.iter().flat_map(|file| Pattern::new(folder, file).matches()).collect()
}

/// The names to hand to the system's loader, less any that it would find in the working directory.
fn loader_names(files: &[&str]) -> impl Iterator<Item = PathBuf> {
    let names = files.iter().filter(|file| !file.contains('*')).map(PathBuf::from);
    names.filter(|name| !places::loader_would_use_working_directory(name))
}

#[cfg(not(windows))]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: this runs the initialisers of a library that the user installed under a vendor's name.
    unsafe { Library::new(path) }
}

#[cfg(windows)]
fn open(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::windows as os;
    // These flags leave out the working directory, for the library's dependencies too.
    let beside = if is_bare(path) { 0 } else { os::LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR };
    let flags = os::LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | beside;
    // SAFETY: this runs the initialisers of a library that the user installed under a vendor's name.
    unsafe { os::Library::load_with_flags(path, flags) }.map(Library::from)
}
