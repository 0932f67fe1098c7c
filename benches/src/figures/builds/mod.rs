//! What the library costs its users in rustc, measured on crates in temporary folders.

pub mod check;
pub mod growth;
pub mod release;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use benches::Result;
use tempfile::TempDir;

/// A program with one dependency, whose sources have been downloaded.
struct Project(TempDir);

impl Project {
    fn on_runtime() -> Result<Self> {
        let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../kernel-runtime");
        Self::on(&format!("kernel-runtime = {{ path = {runtime:?} }}"))
    }

    fn on(dependency: &str) -> Result<Self> {
        let project = Self(tempfile::tempdir()?);
        let package = "[package]\nname = \"kernels\"\nedition = \"2024\"";
        let manifest = format!("{package}\n[dependencies]\n{dependency}\n");
        fs::write(project.0.path().join("Cargo.toml"), manifest)?;
        fs::create_dir(project.0.path().join("src"))?;
        project.write("fn main() {}")?;
        project.cargo(&["fetch"])?;
        Ok(project)
    }

    fn write(&self, source: &str) -> Result {
        Ok(fs::write(self.0.path().join("src/main.rs"), source)?)
    }

    fn cargo(&self, arguments: &[&str]) -> Result {
        self.output(arguments).map(drop)
    }

    /// What a command of Cargo's prints.
    fn output(&self, arguments: &[&str]) -> Result<String> {
        let mut cargo = Command::new("cargo");
        cargo.arg("--quiet").args(arguments).current_dir(self.0.path());
        cargo.env("CARGO_INCREMENTAL", "0").env("CARGO_TARGET_DIR", self.0.path().join("target"));
        let output = cargo.stderr(Stdio::inherit()).output()?;
        if !output.status.success() {
            return Err(format!("`cargo {}` failed", arguments.join(" ")).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }
}
