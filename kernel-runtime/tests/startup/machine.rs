//! A pretend machine: a GPU, a home folder, and a compiler that is a file of its own.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use kernel_emulator::{Emulator, LibraryCopy, Setting, Vendor};
use tempfile::TempDir;

use crate::program::STEPS;

pub const COMPILED: &str = "INFO: compiled kernel `scale`";
pub const HIT: &str = "DEBUG: cache hit: kernel `scale`";
pub const LOADED: &str = "the compiler is loaded";

pub struct Machine {
    root: TempDir,
    emulator: Emulator,
    vendor: Vendor,
    pub program: PathBuf,
}

/// All that one run of the program printed.
pub struct Run(pub String);

impl Machine {
    pub fn new(vendor: Vendor) -> Self {
        let root = tempfile::Builder::new().prefix("a machine é").tempdir().unwrap();
        let mut emulator = Emulator::new(vendor).env("HOME", root.path());
        for variable in ["GPU_KERNEL_CACHE_DIR", "GPU_KERNEL_CACHE_SIZE", "XDG_CACHE_HOME"] {
            emulator = emulator.env_remove(variable);
        }
        let machine = Self { root, emulator, vendor, program: std::env::current_exe().unwrap() };
        let compiler = machine.install_compiler(LibraryCopy::new());
        machine.env("GPU_KERNEL_NVRTC", &compiler).env("GPU_KERNEL_HIPRTC", &compiler)
    }

    pub fn cuda() -> Self {
        Self::new(Vendor::Cuda)
    }

    pub fn compiler(&self) -> PathBuf {
        self.path(if self.vendor == Vendor::Cuda {
            "lib/libnvrtc.so.13"
        } else {
            "lib/libhiprtc.so.7"
        })
    }

    pub fn install_compiler(&self, copy: LibraryCopy) -> PathBuf {
        copy.write(self.compiler())
    }

    pub fn remove_compiler(&self) {
        fs::remove_file(self.compiler()).unwrap();
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.root.path().join(below)
    }

    pub fn env(self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        Self { emulator: self.emulator.env(variable, value), ..self }
    }

    pub fn env_remove(self, variable: &str) -> Self {
        Self { emulator: self.emulator.env_remove(variable), ..self }
    }

    pub fn set(self, setting: Setting, value: &str) -> Self {
        Self { emulator: self.emulator.set(setting, value), ..self }
    }

    /// The files with this extension, anywhere on the machine.
    pub fn files(&self, extension: &str) -> Vec<PathBuf> {
        fn below(folder: &Path) -> Vec<PathBuf> {
            let items = folder.read_dir().into_iter().flatten().flatten().map(|item| item.path());
            items.flat_map(|path| if path.is_dir() { below(&path) } else { vec![path] }).collect()
        }
        let mut files = below(self.root.path());
        files.retain(|file| file.extension().is_some_and(|found| found == extension));
        files
    }

    /// The program, after some commands of a shell.
    pub fn command(&self, before: &str, steps: &str) -> Command {
        let mut command = self.emulator.command("sh");
        command.args(["-ec", &format!("{before}\nexec \"$0\" program::main --exact --nocapture")]);
        command.arg(&self.program);
        command.env(STEPS, steps).current_dir(self.root.path());
        command
    }

    #[track_caller]
    pub fn run(&self, steps: &str) -> Run {
        Run::of(self.command("", steps), true)
    }

    #[track_caller]
    pub fn fail(&self, steps: &str) -> Run {
        Run::of(self.command("", steps), false)
    }
}

impl Run {
    #[track_caller]
    pub fn of(mut command: Command, succeeds: bool) -> Self {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(if succeeds { 0 } else { 101 }), "{text}");
        Self(text).says(&["running 1 test"])
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.0.contains(part), "no {part:?} in: {}", self.0);
        }
        self
    }

    #[track_caller]
    pub fn lacks(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(!self.0.contains(part), "{part:?} in: {}", self.0);
        }
        self
    }

    #[track_caller]
    pub fn assert_cold(self) -> Self {
        self.says(&[COMPILED, LOADED])
    }

    #[track_caller]
    pub fn assert_warm(self) -> Self {
        self.says(&[HIT]).lacks(&[COMPILED, LOADED, "WARN"])
    }
}
