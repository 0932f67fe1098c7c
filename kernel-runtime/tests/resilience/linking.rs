//! Kernels in a library crate and in a `cdylib`, under link-time optimisation.

use crate::package;
use kernel_emulator::Emulator;
use std::ffi::OsString;

fn build() -> OsString {
    let [plugin, library] =
        ["resilience/plugin.rs", "resilience/library.rs"].map(package::in_tests);
    let library = package::write("library", &format!("lib.path = {library:?}"));
    let lines = format!(
        r#"
        lib = {{ crate-type = ["cdylib"], path = {plugin:?} }}
        dependencies.library.path = {library:?}
        "#
    );
    package::build("plugin", &lines, &["-Clto=fat"]).join("libplugin.so").into()
}

#[test]
fn kernels_launch_and_are_found_by_name() {
    let plugin = std::env::var_os("PLUGIN").unwrap_or_else(build);
    for backend in ["cpu", "cuda"] {
        Emulator::cuda().env("GPU_KERNEL_BACKENDS", backend).env("PLUGIN", &plugin).isolate(|| {
            // SAFETY: it is our own library, with that function, and is never unloaded.
            let digits = unsafe {
                let plugin = Box::leak(Box::new(libloading::Library::new(&plugin).unwrap()));
                plugin.get::<extern "C" fn() -> u64>(b"plugin_run").unwrap()()
            };
            assert_eq!(digits.to_string(), "180406");
        });
    }
}
