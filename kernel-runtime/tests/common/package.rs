//! Builds a user's program as a package of its own, for settings that Cargo does not give tests.
//!
//! All have `panic = "abort"` and share their dependencies, so the runtime is built only once more.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

/// Writes a package whose manifest has these further lines, and gives its folder.
pub fn write(name: &str, lines: &str) -> PathBuf {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR"));
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages").join(name);
    let manifest = format!(
        r#"
        package = {{ name = "{name}", edition = "2024" }}
        dependencies.kernel-runtime.path = {runtime:?}
        {lines}
        "#
    );
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    package
}

/// Builds the one target of such a package with these flags, and gives the folder that it is in.
pub fn build(name: &str, lines: &str, flags: &[&str]) -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages-target");
    // Some test runners give each test a process.
    let lock = fs::File::create(target.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let root = r#"
        profile.dev = { panic = "abort", debug = false, incremental = false }
        workspace = {}
    "#;
    let package = write(name, &format!("{lines}{root}"));
    fs::copy(in_tests("../../Cargo.lock"), package.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["rustc", "--quiet", "--offline", "--target-dir"])
        .arg(&target)
        .arg("--")
        .args(flags);
    // So that any of them can ask for link-time optimisation.
    cargo.env("RUSTFLAGS", "-Cembed-bitcode=yes").current_dir(&package);
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    target.join("debug")
}
