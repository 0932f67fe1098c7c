//! Runs code in a process whose GPU libraries are the emulator.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::process::{Command, Output};

use super::library::add_builtins;
use crate::{Setting, Vendor, library_path};

const LIBRARIES: [&str; 4] =
    ["GPU_KERNEL_CUDA_DRIVER", "GPU_KERNEL_NVRTC", "GPU_KERNEL_HIP_RUNTIME", "GPU_KERNEL_HIPRTC"];

/// Tells a child process which of its test's isolated bodies to run.
const ISOLATED: &str = "KERNEL_EMULATOR_ISOLATED";
/// The exit status of a child whose body returned. Running no test at all would give zero.
const FINISHED: i32 = 77;

/// The environment of a process in which all four vendor libraries are the emulator, and one
/// vendor's backend is the only one allowed. The disk cache is off: it would hide compiles, and
/// could not tell that a setting has changed the compiler.
#[derive(Clone, Debug)]
#[must_use]
pub struct Emulator {
    /// `None` unsets the variable.
    variables: BTreeMap<OsString, Option<OsString>>,
}

impl Emulator {
    /// One healthy GPU of this vendor.
    pub fn new(vendor: Vendor) -> Self {
        let settings = Setting::ALL.iter().map(|setting| (setting.variable().into(), None));
        let libraries = LIBRARIES.map(|variable| (variable.into(), Some(library_path().into())));
        let emulator = Self { variables: settings.chain(libraries).collect() };
        emulator
            .env("GPU_KERNEL_BACKENDS", vendor.pick("cuda", "hip"))
            .env("GPU_KERNEL_CACHE_DIR", "off")
    }

    /// One healthy NVIDIA GPU.
    pub fn cuda() -> Self {
        Self::new(Vendor::Cuda)
    }

    /// One healthy AMD GPU.
    pub fn hip() -> Self {
        Self::new(Vendor::Hip)
    }

    /// Changes the emulated machine.
    pub fn set(self, setting: Setting, value: impl Display) -> Self {
        if setting == Setting::CompilerVersion {
            add_builtins(&library_path(), &value.to_string());
        }
        self.env(setting.variable(), value.to_string())
    }

    /// Sets any variable.
    pub fn env(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.insert(variable.into(), Some(value.as_ref().into()));
        self
    }

    /// Unsets any variable.
    pub fn env_remove(mut self, variable: &str) -> Self {
        self.variables.insert(variable.into(), None);
        self
    }

    /// A command that runs in this environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (variable, value) in &self.variables {
            match value {
                Some(value) => command.env(variable, value),
                None => command.env_remove(variable),
            };
        }
        command
    }

    /// Runs `body` in a fresh process with this environment, and fails the test if it fails there.
    ///
    /// That process runs the calling test again from its start, so call this on the test's own
    /// thread. A test may call it many times. In the child, calls before the wanted one do nothing
    /// and return `None`.
    #[track_caller]
    pub fn isolate(&self, body: impl FnOnce()) -> Option<Output> {
        let output = self.try_isolate(body)?;
        assert!(output.status.code() == Some(FINISHED), "{}", describe(&output));
        Some(output)
    }

    /// As [`isolate`](Self::isolate), for a body that may crash or exit.
    pub fn try_isolate(&self, body: impl FnOnce()) -> Option<Output> {
        thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
        let call = CALLS.replace(CALLS.get() + 1).to_string();
        if let Ok(wanted) = env::var(ISOLATED) {
            if wanted == call {
                body();
                std::process::exit(FINISHED);
            }
            return None;
        }
        let mut child = self.command(env::current_exe().expect("the path of the running test"));
        child.arg(current_test()).args(["--exact", "--include-ignored", "--nocapture"]);
        Some(child.env(ISOLATED, call).output().expect("the test starts again"))
    }
}

pub(super) fn current_test() -> String {
    std::thread::current().name().expect("a test's own thread").to_owned()
}

pub(super) fn describe(output: &Output) -> String {
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
    format!("in a child process, {}\n{stdout}\n{stderr}", output.status)
}
