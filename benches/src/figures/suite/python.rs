//! Talks to a script in `python/`, which times PyTorch and Triton when it is their turn.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use benches::Result;
use tempfile::TempDir;

/// Triton reads its kernels' source, so they must be files.
const FILES: [(&str, &str); 4] = [
    ("gpt2.py", include_str!("../../../python/gpt2.py")),
    ("peers.py", include_str!("../../../python/peers.py")),
    ("eager.py", include_str!("../../../python/eager.py")),
    ("in_triton.py", include_str!("../../../python/in_triton.py")),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    Torch,
    Triton,
}

const LIBRARIES: [(Library, &str); 2] = [(Library::Torch, "torch"), (Library::Triton, "triton")];

pub struct Python {
    child: Child,
    answers: BufReader<ChildStdout>,
    _folder: TempDir,
}

impl Python {
    /// Runs the suite's peers.
    pub fn start(may_use_cpu: bool) -> Result<std::result::Result<Self, String>> {
        Self::run("peers.py", may_use_cpu.then_some("--may-use-cpu").as_slice())
    }

    /// Starts `$PYTHON` or `python3`. The inner error says why this machine has no such peers.
    pub fn run(script: &str, arguments: &[&str]) -> Result<std::result::Result<Self, String>> {
        let folder = tempfile::tempdir()?;
        FILES.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
        let program = env::var_os("PYTHON").filter(|name| !name.is_empty());
        let mut command = Command::new(program.unwrap_or("python3".into()));
        command.arg(folder.path().join(script)).args(arguments);
        let mut child = match command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() {
            Ok(child) => child,
            Err(error) => {
                return Ok(Err(format!("{:?} did not start: {error}", command.get_program())));
            }
        };
        let answers = BufReader::new(child.stdout.take().ok_or("Python has no output")?);
        let mut python = Self { child, answers, _folder: folder };
        let greeting = python.answer()?;
        let Some(versions) = greeting.strip_prefix("ready ") else { return Ok(Err(greeting)) };
        println!("{versions}");
        Ok(Ok(python))
    }

    /// Sets an operation up, and gives the libraries that have it.
    pub fn prepare(&mut self, operation: &str, shape: &[usize]) -> Result<Vec<Library>> {
        let sizes: Vec<_> = shape.iter().map(usize::to_string).collect();
        let answer = self.ask(&format!("prepare {operation} {}", sizes.join(" ")))?;
        let offered =
            LIBRARIES.into_iter().filter(|(_, name)| answer.split(' ').any(|word| word == *name));
        Ok(offered.map(|(library, _)| library).collect())
    }

    /// The seconds for `count` calls, up to their last result.
    pub fn time(&mut self, library: Library, count: usize) -> Result<f64> {
        Ok(self.ask(&format!("time {} {count}", LIBRARIES[library as usize].1))?.parse()?)
    }

    pub fn ask(&mut self, request: &str) -> Result<String> {
        writeln!(self.child.stdin.as_mut().ok_or("Python has no input")?, "{request}")?;
        self.answer()
    }

    fn answer(&mut self) -> Result<String> {
        let line = (&mut self.answers).lines().next();
        Ok(line.ok_or("Python has ended; its error is above")??)
    }
}

impl Drop for Python {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
