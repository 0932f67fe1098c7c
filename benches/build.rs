//! Builds the do-nothing driver, which the `figures` program carries inside itself.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    const SOURCE: &str = "cuda/null_driver.c";
    println!("cargo::rerun-if-changed={SOURCE}");
    let output = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("null_driver.so");
    let mut cc = Command::new(env::var_os("CC").unwrap_or("cc".into()));
    cc.args(["-std=gnu17", "-O2", "-shared", "-fPIC", SOURCE, "-o"]).arg(output);
    assert!(cc.status().expect("a C compiler").success(), "{SOURCE} does not compile");
}
