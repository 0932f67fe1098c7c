//! Keeps the library loaded after `dlclose`, so that its counters outlive the code under test.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
}
