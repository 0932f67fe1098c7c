//! Runs part of a test in a process of its own, to read what it prints.

use std::process::Command;

const PART: &str = "DEBUGGING_TEST_PART";
/// Ends what the test harness itself prints first.
const START: &str = "<<start>>";

#[derive(Debug, PartialEq)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

/// This program, set to run the calling test alone.
pub fn this_test(part: usize) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([std::thread::current().name().unwrap(), "--exact", "--include-ignored"]);
    command.env(PART, part.to_string()).env_remove("RUST_TEST_NOCAPTURE");
    command
}

/// Which part to run, in a process from [`this_test`].
pub fn wanted_part() -> Option<usize> {
    std::env::var(PART).ok().map(|part| part.parse().unwrap())
}

/// The variables to set, and the code to run.
type Part<'a> = (&'a [(&'a str, &'a str)], &'a dyn Fn());

/// What each part prints. A test may call it once.
pub fn printed<const N: usize>(parts: [Part<'_>; N]) -> [Printed; N] {
    if let Some(part) = wanted_part() {
        print!("{START}");
        parts[part].1();
        std::process::exit(0);
    }
    std::array::from_fn(|part| {
        let mut child = this_test(part);
        let output = child.arg("--nocapture").envs(parts[part].0.iter().copied()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{stdout}\n{stderr}");
        Printed { stdout: stdout.split_once(START).unwrap().1.into(), stderr }
    })
}

pub fn printed_by(part: impl Fn()) -> Printed {
    let [printed] = printed([(&[], &part)]);
    printed
}
