//! Builds generated modules into one test program, runs it, and reads its verdicts.

use crate::kind::Kind;
use crate::profile::Profile;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};
use tempfile::TempDir;

/// After this long, a program is taken to be asleep for ever.
const PATIENCE: &str = "600s";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    /// Compare with rustc on this backend.
    Backend(&'static str),
    RealCompilers,
    /// Run the functions unmarked, for their fingerprints.
    Host,
}

#[derive(Clone)]
pub enum Verdict {
    /// The note is a function's fingerprint, or a kernel's path on the CPU.
    Agrees {
        returns: u64,
        panics: u64,
        note: String,
    },
    Fails(Stage, String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Rustc,
    /// The kernel did not compile, or it crashed or hung.
    Kernel,
    Comparison,
}

pub struct Batch {
    pub profile: Profile,
    pub check: Check,
    folder: TempDir,
}

/// A module's number and its text.
pub type Case<'a> = (usize, &'a String);

impl Batch {
    pub fn new(profile: Profile, check: Check) -> io::Result<Self> {
        Ok(Self { profile, check, folder: tempfile::tempdir()? })
    }

    pub fn program(&self) -> PathBuf {
        self.folder.path().join("batch")
    }

    /// A verdict for each module. Those that a neighbour's failure left without one are run again.
    pub fn judge(
        &self,
        kind: Kind,
        modules: &[String],
        mut per_test: usize,
    ) -> io::Result<Vec<Verdict>> {
        let mut verdicts = vec![None; modules.len()];
        loop {
            let pending = modules.iter().enumerate().filter(|(case, _)| verdicts[*case].is_none());
            let pending: Vec<_> = pending.collect();
            if pending.is_empty() {
                return Ok(verdicts.into_iter().flatten().collect());
            }
            let tests: Vec<_> = pending.chunks(per_test).map(|cases| (kind, cases)).collect();
            if let Err(log) = self.build(&tests)? {
                let errors = log.lines().filter_map(|line| Some((case_of(line)?, line)));
                let errors: Vec<_> = errors.collect();
                if errors.is_empty() {
                    return Err(io::Error::other(format!("rustc failed:\n{log}")));
                }
                for (case, line) in errors {
                    verdicts[case].get_or_insert(Verdict::Fails(Stage::Rustc, line.into()));
                }
                continue;
            }
            // Tests share a process until one ends it. Only the first in a process is blamed for that.
            let mut tests: Vec<_> = pending.chunks(per_test).enumerate().collect();
            while let Some(&(first, cases)) = tests.first() {
                let (report, log) = self.run(kind, tests.iter().map(|(test, _)| *test))?;
                for (case, verdict) in report.lines().filter_map(parse_verdict) {
                    verdicts[case] = Some(verdict);
                }
                if let [(case, _)] = cases {
                    verdicts[*case].get_or_insert(Verdict::Fails(Stage::Kernel, log));
                }
                let is_open = |(case, _): &Case| verdicts[*case].is_none();
                tests.retain(|(test, cases)| *test != first && cases.iter().any(is_open));
            }
            per_test = (per_test / 8).max(1);
        }
    }

    /// Builds a test for each group of modules. The inner error is rustc's log.
    pub fn build(&self, tests: &[(Kind, &[Case])]) -> io::Result<Result<(), String>> {
        let folder = self.folder.path();
        let mut root =
            "use kernel_fuzz::{sample::*, support::*};\nuse kernel_runtime::prelude::*;\n"
                .to_owned();
        for (case, text) in tests.iter().flat_map(|(_, cases)| *cases) {
            root += &format!("mod case_{case};\n");
            let unmarked = (self.check == Check::Host).then(|| text.replace("#[gpu_device]", ""));
            fs::write(folder.join(format!("case_{case}.rs")), unmarked.as_ref().unwrap_or(text))?;
        }
        for (test, (kind, cases)) in tests.iter().enumerate() {
            let names: Vec<_> = cases.iter().map(|(case, _)| format!("case_{case}")).collect();
            root += &kind.tests(&test_module(test), &names, self.check);
        }
        fs::write(folder.join("batch.rs"), root)?;
        let output = self.rustc()?.output()?;
        let log = String::from_utf8_lossy(&output.stderr).into();
        Ok(if output.status.success() { Ok(()) } else { Err(log) })
    }

    /// Cargo has put the libraries beside this program.
    fn rustc(&self) -> io::Result<Command> {
        let program = env::current_exe()?;
        let built = program.parent().unwrap_or(Path::new("."));
        let mut rustc = Command::new("rustc");
        rustc.current_dir(self.folder.path()).args(["batch.rs", "--test", "--edition=2024"]);
        rustc.args(["--cap-lints=allow", "--error-format=short", "-Ccodegen-units=1"]);
        rustc.args(["-Cstrip=symbols", "-Cembed-bitcode=no"]).args(self.profile.flags());
        rustc.arg("-L").arg(built.join("deps"));
        for name in ["kernel_fuzz", "kernel_runtime"] {
            rustc.arg(format!("--extern={name}={}/lib{name}.rlib", built.display()));
        }
        Ok(rustc)
    }

    /// Gives what the tests printed, and how they ended. CPU time tells a hang from a busy machine.
    fn run(&self, kind: Kind, tests: impl Iterator<Item = usize>) -> io::Result<(String, String)> {
        let mut command = Command::new("timeout");
        let seconds = if self.check == Check::RealCompilers { 600 } else { kind.cpu_seconds() };
        command.args([PATIENCE, "prlimit", &format!("--cpu={seconds}")]).arg(self.program());
        command.args([
            "--exact",
            "--include-ignored",
            "--nocapture",
            "--quiet",
            "--test-threads=1",
        ]);
        command.env("RUST_BACKTRACE", "0");
        command.env("KERNEL_EMULATOR_CACHE", self.folder.path().join("cache"));
        if let Check::Backend(name) = self.check {
            command.env("GPU_KERNEL_BACKENDS", name);
        }
        let name = if self.check == Check::RealCompilers { "compiles" } else { "agrees" };
        let output =
            command.args(tests.map(|test| format!("{}::{name}", test_module(test)))).output()?;
        // What follows is about later tests.
        let errors = String::from_utf8_lossy(&output.stderr);
        let first = errors.trim().split("\nthread '").next().unwrap_or_default();
        let log = format!("{}\n{first}", output.status);
        Ok((String::from_utf8_lossy(&output.stdout).into(), log))
    }
}

/// Tests run in the order of their names.
fn test_module(test: usize) -> String {
    format!("kernel_{test:05}")
}

/// 3, for a line that starts with `case_3`.
fn case_of(line: &str) -> Option<usize> {
    line.strip_prefix("case_")?.split([' ', '.']).next()?.parse().ok()
}

fn parse_verdict(line: &str) -> Option<(usize, Verdict)> {
    let (case, (_, rest)) = (case_of(line)?, line.split_once(' ')?);
    let Some(words) = rest.strip_prefix("agrees ") else {
        return Some((case, Verdict::Fails(Stage::Comparison, rest.into())));
    };
    let mut words = words.split(' ');
    let (returns, panics) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    Some((case, Verdict::Agrees { returns, panics, note: words.next()?.into() }))
}
