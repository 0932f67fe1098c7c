//! The time that `cargo check` takes over a crate of kernels, beside the same functions unmarked.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use benches::Result;

use crate::session::{Session, Target, time};

/// Typical kernels, each with `NAME` for its name.
const KERNELS: &str = include_str!("../../typical_kernels.txt");

pub fn run(session: &mut Session) -> Result {
    session.heading("`cargo check` of a crate of kernels", "unmarked");
    let folder = tempfile::tempdir()?;
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../kernel-runtime");
    let manifest = format!(
        "[package]\nname = \"kernels\"\nedition = \"2024\"\n\n\
         [dependencies]\nkernel-runtime = {{ path = {runtime:?} }}\n"
    );
    std::fs::write(folder.path().join("Cargo.toml"), manifest)?;
    std::fs::create_dir(folder.path().join("src"))?;
    check(folder.path(), "")?;

    let counts: &[usize] = if session.is_quick { &[5] } else { &[100, 1000] };
    for &count in counts {
        let (marked, unmarked) = (source(count, "#[gpu_kernel]")?, source(count, "")?);
        let path = folder.path();
        let times = session.in_turns(3, || check(path, &marked), || check(path, &unmarked))?;
        session.row(
            &format!("{count} kernels, s"),
            times,
            (count == 100).then_some(Target::AtMost(15.0)),
        );
    }
    Ok(())
}

fn source(count: usize, attribute: &str) -> Result<String> {
    let mut source = String::from("use kernel_runtime::prelude::*;\n");
    for (index, kernel) in KERNELS.split("\n\n").cycle().take(count).enumerate() {
        writeln!(source, "{attribute}\n{}", kernel.replace("NAME", &format!("kernel_{index}")))?;
    }
    Ok(source)
}

/// Seconds to check the crate from nothing, with its dependencies already checked.
fn check(folder: &Path, source: &str) -> Result<f64> {
    std::fs::write(folder.join("src/lib.rs"), source)?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--quiet"]).current_dir(folder);
    cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TARGET_DIR", folder.join("target"));
    time(|| if cargo.status()?.success() { Ok(()) } else { Err("`cargo check` failed".into()) })
}
