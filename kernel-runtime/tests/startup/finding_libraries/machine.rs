//! A pretend machine: a folder of libraries, an environment, and `program.rs` to run there.

use super::package::build_program;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use kernel_emulator::{LibraryCopy, Setting};
use tempfile::TempDir;

/// No real compiler knows these, so one that is installed cannot be picked in place of ours.
const GPUS: &str = "sm_35,gfx9ff";

/// A copy of the emulator. Its file name decides which library it stands for.
pub fn library() -> LibraryCopy {
    LibraryCopy::new().set(Setting::Arch, GPUS).set(Setting::CompilerArchs, GPUS)
}

/// A path in the folder that `scripts/toolchains` fills.
pub fn toolchain(path: &str) -> PathBuf {
    let root = std::env::var_os("GPU_KERNEL_TOOLCHAINS");
    Path::new(&root.expect("run this test through `scripts/toolchains run`")).join(path)
}

pub struct Machine {
    root: TempDir,
    program: Command,
}

impl Machine {
    /// It has nothing but the C++ compiler that the emulator needs. Real GPUs are hidden.
    pub fn new() -> Self {
        static PROGRAM: LazyLock<PathBuf> = LazyLock::new(build_program);
        let root = tempfile::Builder::new().prefix("a machine é").tempdir().unwrap();
        let mut program = Command::new(&*PROGRAM);
        let kept = std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "CXX");
        program.env_clear().envs(kept).current_dir(root.path());
        program.envs([("CUDA_VISIBLE_DEVICES", "-1"), ("HIP_VISIBLE_DEVICES", "-1")]);
        program.env("GPU_KERNEL_CACHE_DIR", "off");
        Self { root, program }
    }

    /// It has an NVIDIA GPU with this driver.
    pub fn with_driver(driver: LibraryCopy) -> Self {
        Self::new().install("driver/libcuda.so.1", driver).folders("LD_LIBRARY_PATH", &["driver"])
    }

    /// A path below the working directory.
    pub fn path(&self, below: &str) -> PathBuf {
        self.root.path().join(below)
    }

    pub fn install(self, path: &str, library: LibraryCopy) -> Self {
        library.write(self.path(path));
        self
    }

    /// Adds a file that is neither a library nor a program that runs.
    pub fn file(self, path: &str) -> Self {
        fs::write(self.new_file(path), "text").unwrap();
        self
    }

    pub fn link(self, path: &str, target: &Path) -> Self {
        std::os::unix::fs::symlink(target, self.new_file(path)).unwrap();
        self
    }

    fn new_file(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn env(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.program.env(variable, value);
        self
    }

    /// Sets a variable to these paths, made absolute. `PATH` keeps its own after them.
    pub fn folders(self, variable: &str, paths: &[&str]) -> Self {
        let own = std::env::var_os(variable).filter(|_| variable == "PATH");
        let paths = paths.iter().map(|path| self.path(path));
        let list = std::env::join_paths(paths.chain(own.iter().flat_map(std::env::split_paths)));
        self.env(variable, list.unwrap())
    }

    pub fn backends(self, list: &str) -> Self {
        self.env("GPU_KERNEL_BACKENDS", list)
    }

    /// Makes the program compile for this architecture, and ask for no device.
    pub fn compiling_for(mut self, arch: &str) -> Self {
        self.program.arg(arch);
        self
    }

    /// Checks that the program succeeds and prints `expected`, and returns its standard error.
    #[track_caller]
    pub fn prints(&mut self, expected: &str) -> String {
        let (code, stdout, stderr) = self.run();
        assert_eq!((code, stdout.trim()), (Some(0), expected), "{stderr}");
        stderr
    }

    #[track_caller]
    pub fn silently_prints(&mut self, expected: &str) {
        assert_eq!(self.prints(expected), "");
    }

    /// Checks that `main` returns an `Err` with all of these parts, and returns its text.
    #[track_caller]
    pub fn fails_with(&mut self, parts: &[&str]) -> String {
        let (code, stdout, stderr) = self.run();
        assert_eq!(code, Some(1), "{stdout}{stderr}");
        for part in parts {
            assert!(stderr.contains(part), "no {part:?} in: {stderr}");
        }
        stderr
    }

    fn run(&mut self) -> (Option<i32>, String, String) {
        let output = self.program.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code(), text(output.stdout), text(output.stderr))
    }
}
