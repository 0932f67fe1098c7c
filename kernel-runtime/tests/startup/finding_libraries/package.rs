//! Builds `program.rs` as a package of its own, since Cargo does not give tests `panic = "abort"`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn build_program() -> PathBuf {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = runtime.join("tests/startup/finding_libraries/program.rs");
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("aborting-program");
    let manifest = format!(
        r#"
        package = {{ name = "program", edition = "2024" }}
        bin = [{{ name = "program", path = {source:?} }}]
        dependencies.kernel-runtime.path = {runtime:?}
        profile.dev = {{ panic = "abort", debug = false, incremental = false }}
        workspace = {{}}
        "#
    );
    // Some test runners give each test a process.
    let lock = fs::File::create(package.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(runtime.join("../Cargo.lock"), package.join("Cargo.lock")).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--offline", "--target-dir", "target"]).current_dir(&package);
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    package.join("target/debug/program")
}
