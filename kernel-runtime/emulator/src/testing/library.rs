//! Finds the shared library, and looks inside it.

use std::ffi::{CString, c_char};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use libloading::Library;

use crate::{Counters, Setting, Vendor};

/// The shared library, which Cargo builds for any package that has this one as a dev-dependency.
pub fn library_path() -> PathBuf {
    let test = std::env::current_exe().expect("the path of the running test");
    let profile = test.ancestors().nth(2).expect("a test in Cargo's target folder");
    // Cargo puts `deps` on the loader's path, where false builtins would hide the real NVRTC's.
    let path = profile.join("emulator/libkernel_emulator.so");
    link(&path, Path::new("../deps/libkernel_emulator.so"));
    assert!(path.exists(), "{} is missing: run this test through Cargo", path.display());
    add_builtins(&path, Setting::CompilerVersion.default(Vendor::Cuda));
    path
}

/// NVRTC needs a second library beside it. Any that loads will do.
pub(super) fn add_builtins(library: &Path, version: &str) {
    let name = library.file_name().expect("a file's path");
    link(&library.with_file_name(format!("libnvrtc-builtins.so.{version}")), name.as_ref());
}

fn link(path: &Path, target: &Path) {
    let made = std::fs::create_dir_all(path.parent().expect("a file's path"))
        .and_then(|()| std::os::unix::fs::symlink(target, path));
    assert!(path.is_symlink(), "cannot make {}: {made:?}", path.display());
}

/// # Safety
/// `F` is the symbol's signature in `api::control`.
unsafe fn control<F: Copy>(symbol: &str) -> F {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        // SAFETY: loading the emulator runs no code of its own.
        unsafe { Library::new(library_path()) }.expect("the emulator loads")
    });
    // SAFETY: the caller's promise. The library is never unloaded.
    *unsafe { LIBRARY.get(symbol.as_bytes()) }.expect("the emulator has its own symbols")
}

/// The counters of the library at [`library_path`]. They cover the whole process, so read them
/// inside [`Emulator::isolate`](crate::Emulator::isolate).
pub fn counters() -> Counters {
    // SAFETY: that is its signature.
    unsafe { control::<extern "C" fn() -> Counters>("kernel_emulator_counters")() }
}

/// How often this process has called one symbol, such as `cuMemAlloc_v2`.
pub fn calls_to(symbol: &str) -> u64 {
    let symbol = CString::new(symbol).expect("a symbol's name");
    type Function = unsafe extern "C" fn(*const c_char) -> u64;
    // SAFETY: that is its signature, and the argument is a string.
    unsafe { control::<Function>("kernel_emulator_calls_to")(symbol.as_ptr()) }
}

/// Makes one later call in this process fail without doing anything.
///
/// | `fault` | fails |
/// | --- | --- |
/// | `7` | the seventh call from now |
/// | `cuMemAlloc_v2` | the next call to that symbol |
/// | `cuMemAlloc_v2:3` | the third call to it from now |
/// | `cuStreamSynchronize=700` | with that code; a sticky one loses the context |
/// | empty | nothing: it withdraws a fault that has not happened |
pub fn inject(fault: &str) {
    let fault = CString::new(fault).expect("a fault's description");
    type Function = unsafe extern "C" fn(*const c_char);
    // SAFETY: that is its signature, and the argument is a string.
    unsafe { control::<Function>("kernel_emulator_inject")(fault.as_ptr()) }
}
