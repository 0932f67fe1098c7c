//! Builds generated functions into one test program, runs it, and reads its verdicts.

use crate::generate::Profile;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};
use tempfile::TempDir;

/// Starting the C++ compiler costs as much as several functions do.
pub const PER_KERNEL: usize = 50;

/// After this long, a kernel is taken to loop for ever.
const PATIENCE: &str = "600s";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    /// Compare with rustc on this backend.
    Backend(&'static str),
    /// The same, for modules that hold kernels of their own.
    Launches(&'static str),
    RealCompilers,
    /// Run the functions unmarked, for their fingerprints.
    Host,
}

#[derive(Clone)]
pub enum Verdict {
    Agrees { returns: u64, panics: u64, fingerprint: u64 },
    Fails(Stage, String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Rustc,
    /// The kernel did not link or compile, or it crashed.
    Kernel,
    Comparison,
}

pub struct Batch {
    pub profile: Profile,
    pub check: Check,
    folder: TempDir,
}

impl Batch {
    pub fn new(profile: Profile, check: Check) -> io::Result<Self> {
        Ok(Self { profile, check, folder: tempfile::tempdir()? })
    }

    pub fn program(&self) -> PathBuf {
        self.folder.path().join("batch")
    }

    /// A verdict for each module. Those that a neighbour's failure left without one are run again.
    pub fn judge(&self, modules: &[String], mut per_kernel: usize) -> io::Result<Vec<Verdict>> {
        let mut verdicts = vec![None; modules.len()];
        loop {
            let pending = modules.iter().enumerate().filter(|(case, _)| verdicts[*case].is_none());
            let pending: Vec<_> = pending.collect();
            if pending.is_empty() {
                return Ok(verdicts.into_iter().flatten().collect());
            }
            if let Err(log) = self.build(&pending, per_kernel)? {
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
            for (kernel, cases) in pending.chunks(per_kernel).enumerate() {
                let (report, log) = self.run(kernel)?;
                for (case, verdict) in report.lines().filter_map(parse_verdict) {
                    verdicts[case] = Some(verdict);
                }
                if let [(case, _)] = cases {
                    verdicts[*case].get_or_insert(Verdict::Fails(Stage::Kernel, log));
                }
            }
            per_kernel = (per_kernel / 8).max(1);
        }
    }

    /// Builds numbered modules. The inner error is rustc's log.
    pub fn build(
        &self,
        modules: &[(usize, &String)],
        per_kernel: usize,
    ) -> io::Result<Result<(), String>> {
        let folder = self.folder.path();
        let mut root =
            "use kernel_fuzz::{sample::*, support::*};\nuse kernel_runtime::prelude::*;\n"
                .to_owned();
        for (kernel, cases) in modules.chunks(per_kernel).enumerate() {
            let mut list = String::new();
            for (index, (case, text)) in cases.iter().enumerate() {
                _ = writeln!(root, "mod case_{case};");
                let mut text = (*text).clone();
                if self.check == Check::Host {
                    text = text.replace("#[gpu_device]", "");
                    _ = write!(list, "(\"case_{case}\", case_{case}::run), ");
                } else if let Check::Launches(_) = self.check {
                    _ = write!(list, "(\"case_{case}\", case_{case}::SUBJECT), ");
                } else {
                    _ = write!(list, " {index} case_{case}");
                }
                fs::write(folder.join(format!("case_{case}.rs")), text)?;
            }
            root += &match self.check {
                Check::Host => format!(
                    "#[test] fn kernel_{kernel}() {{ kernel_fuzz::harness::fingerprint(&[{list}]) }}\n"
                ),
                Check::Launches(_) => format!(
                    "#[test] fn kernel_{kernel}() {{ kernel_fuzz::launches::compare(&[{list}]) }}\n"
                ),
                _ => format!("kernel_fuzz::kernel_of!(kernel_{kernel}:{list});\n"),
            };
        }
        fs::write(folder.join("batch.rs"), root)?;
        let output = self.rustc()?.output()?;
        let log = String::from_utf8_lossy(&output.stderr).into();
        Ok(if output.status.success() { Ok(()) } else { Err(log) })
    }

    /// Cargo has put the libraries beside this program. Optimising would change no result.
    fn rustc(&self) -> io::Result<Command> {
        let program = env::current_exe()?;
        let built = program.parent().unwrap_or(Path::new("."));
        let mut rustc = Command::new("rustc");
        rustc.current_dir(self.folder.path()).args(["batch.rs", "--test", "--edition=2024"]);
        rustc.args(["--cap-lints=allow", "--error-format=short", "-Ccodegen-units=1"]);
        rustc.args(["-Cstrip=symbols", "-Cembed-bitcode=no"]);
        rustc.arg(format!("-Cdebug-assertions={}", self.profile == Profile::Debug));
        rustc.arg("-L").arg(built.join("deps"));
        for name in ["kernel_fuzz", "kernel_runtime"] {
            rustc.arg(format!("--extern={name}={}/lib{name}.rlib", built.display()));
        }
        Ok(rustc)
    }

    /// Tests one kernel in a process of its own, since undefined behaviour aborts.
    fn run(&self, kernel: usize) -> io::Result<(String, String)> {
        let mut test = Command::new("timeout");
        test.arg(PATIENCE).arg(self.program());
        test.args(["--exact", "--include-ignored", "--nocapture", "--quiet"]);
        test.env("RUST_BACKTRACE", "0");
        test.env("KERNEL_EMULATOR_CACHE", self.folder.path().join("cache"));
        match self.check {
            Check::Backend(name) => {
                test.env("GPU_KERNEL_BACKENDS", name).arg(format!("kernel_{kernel}::agrees"))
            }
            Check::Launches(name) => test
                .env("GPU_KERNEL_BACKENDS", format!("{name},cpu"))
                .arg(format!("kernel_{kernel}")),
            Check::RealCompilers => test.arg(format!("kernel_{kernel}::compiles")),
            Check::Host => test.arg(format!("kernel_{kernel}")),
        };
        let output = test.output()?;
        let log = format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr).trim());
        Ok((String::from_utf8_lossy(&output.stdout).into(), log))
    }
}

/// 3, for a line that starts with `case_3`.
fn case_of(line: &str) -> Option<usize> {
    line.strip_prefix("case_")?.split([' ', '.']).next()?.parse().ok()
}

fn parse_verdict(line: &str) -> Option<(usize, Verdict)> {
    let (case, (_, rest)) = (case_of(line)?, line.split_once(' ')?);
    let Some(numbers) = rest.strip_prefix("agrees ") else {
        return Some((case, Verdict::Fails(Stage::Comparison, rest.into())));
    };
    let mut numbers = numbers.split(' ').map(|number| number.parse().ok());
    let (returns, panics, fingerprint) = (numbers.next()??, numbers.next()??, numbers.next()??);
    Some((case, Verdict::Agrees { returns, panics, fingerprint }))
}
