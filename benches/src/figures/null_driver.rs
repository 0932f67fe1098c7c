//! The library that stands in for the CUDA driver and NVRTC, and does nothing.

use std::path::{Path, PathBuf};

use benches::Result;
use libloading::Library;

/// Writes it into a folder, and gives its path.
pub fn write(folder: &Path) -> Result<PathBuf> {
    let library = folder.join("libnull_driver.so");
    std::fs::write(&library, include_bytes!(concat!(env!("OUT_DIR"), "/null_driver.so")))?;
    std::os::unix::fs::symlink(&library, folder.join("libnvrtc-builtins.so.13.0"))?;
    Ok(library)
}

/// Opens the copy that this process was given as its driver.
pub fn open() -> Result<Library> {
    // SAFETY: loading it runs no code.
    Ok(unsafe { Library::new(std::env::var("GPU_KERNEL_CUDA_DRIVER")?) }?)
}
