//! Reads the command line, and runs each benchmark in a process that has the driver it needs.

use benches::Result;
use benches::peer::{run_with_driver, this_program};
use kernel_runtime::{Backend, Device};

use crate::session::Session;
use crate::{BENCHMARKS, SUITE, null_driver};

const USAGE: &str = "usage: figures [OPTION...] [NAME...]

Runs the named benchmarks, or all of them. `suite` names those of the sixteen kernels.

  --quick          check results at small sizes, and judge no time
  --only KERNELS   of the suite, run only these, with commas between
  --out FOLDER     leave the suite's charts and listings there
  --list           print each benchmark's name, and what it needs

The status is 1 for a wrong result or a failure, and 3 for a missed target.";

const MISSED: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Needs {
    /// Nothing that a machine with a GPU lacks.
    Nothing,
    /// Cargo, a disassembler, hipRTC or the like, which keeps it out of the bundle.
    Tools,
    /// A driver and an NVRTC that do nothing.
    NullDriver,
    /// That driver, with the toolchains' compilers and disassembler.
    RealCompilers,
    Gpu,
}

pub struct Benchmark {
    name: &'static str,
    needs: Needs,
    run: fn(&mut Session) -> Result,
}

impl Benchmark {
    pub const fn new(name: &'static str, needs: Needs, run: fn(&mut Session) -> Result) -> Self {
        Self { name, needs, run }
    }

    fn find(name: &str) -> Result<&'static Self> {
        let found = BENCHMARKS.iter().find(|benchmark| benchmark.name.eq_ignore_ascii_case(name));
        Ok(found.ok_or_else(|| format!("there is no benchmark `{name}`; see --list"))?)
    }

    /// A process can load only one driver, so each benchmark gets its own. Gives the exit status.
    fn in_child(&self, options: &[&str]) -> Result<u8> {
        let (mut child, folder) = (this_program()?, tempfile::tempdir()?);
        child.args(["--child", self.name]).args(options).env("GPU_KERNEL_CACHE_DIR", folder.path());
        let is_null = matches!(self.needs, Needs::NullDriver | Needs::RealCompilers);
        let driver = is_null.then(|| null_driver::write(folder.path())).transpose()?;
        if let Some(library) = driver.as_ref().filter(|_| self.needs == Needs::NullDriver) {
            child.env("GPU_KERNEL_NVRTC", library);
        }
        let status = run_with_driver(&mut child, driver.as_deref())?;
        Ok(status.code().map_or(1, |code| code as u8))
    }
}

/// Gives the exit status.
pub fn run(arguments: &[&str]) -> Result<u8> {
    let (mut session, mut options, mut names, mut child) =
        (Session::default(), Vec::new(), Vec::new(), None);
    let mut words = arguments.iter().copied();
    while let Some(word) = words.next() {
        let mut value = || {
            let value = words.next().ok_or(format!("{word} needs a value; see --help"))?;
            options.extend([word, value]);
            Result::Ok(value)
        };
        match word {
            "--child" => child = Some(Benchmark::find(value()?)?),
            "--out" => session.out = Some(value()?.into()),
            "--only" => {
                let list = value()?.to_lowercase().replace('-', "_");
                session
                    .only
                    .extend(list.split([',', ' ']).filter(|name| !name.is_empty()).map(Into::into));
            }
            "--quick" => {
                session.is_quick = true;
                options.push(word);
            }
            "--list" => {
                BENCHMARKS.iter().for_each(|each| println!("{:<16}{:?}", each.name, each.needs));
                return Ok(0);
            }
            "-h" | "--help" => {
                println!("{USAGE}");
                return Ok(0);
            }
            _ if word.starts_with('-') => {
                return Err(format!("there is no option {word}; see --help").into());
            }
            _ => names.push(word),
        }
    }
    let Some(benchmark) = child else { return run_all(&names, &options) };
    (benchmark.run)(&mut session)?;
    Ok(if session.missed { MISSED } else { 0 })
}

/// A benchmark that was asked for by its own name fails without a GPU, and the others say so.
fn run_all(names: &[&str], options: &[&str]) -> Result<u8> {
    let expand = |&name| if name == "suite" { SUITE.to_vec() } else { vec![name] };
    let mut chosen =
        names.iter().flat_map(expand).map(Benchmark::find).collect::<Result<Vec<_>>>()?;
    chosen.extend(BENCHMARKS.iter().filter(|_| names.is_empty()));
    let mut statuses = Vec::new();
    for benchmark in chosen {
        let is_optional = benchmark.needs == Needs::Gpu && !names.contains(&benchmark.name);
        if is_optional && Device::select(&[Backend::Cuda]).is_err() {
            println!("{}: not measured, for want of a usable NVIDIA GPU", benchmark.name);
        } else {
            statuses.push(benchmark.in_child(options)?);
        }
    }
    let failed = statuses.iter().any(|status| ![0, MISSED].contains(status));
    Ok(if failed { 1 } else { statuses.into_iter().max().unwrap_or(0) })
}
