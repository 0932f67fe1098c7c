//! Writes each kernel's source and code to the folder that `GPU_KERNEL_DUMP` names.

use crate::jit::Source;
use kernel_driver::{Image, Output, Target, Vendor};
use kernel_support::digest::Digest;
use kernel_support::setting;
use std::fs;
use std::path::PathBuf;
use std::sync::{LazyLock, Once};

const VARIABLE: &str = "GPU_KERNEL_DUMP";
const DEFAULT_FOLDER: &str = "gpu-kernel-dump";

static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = match setting::switch(&setting::text(VARIABLE)?) {
        Some(is_on) => is_on.then(|| DEFAULT_FOLDER.into())?,
        None => setting::path(VARIABLE)?,
    };
    Some(std::path::absolute(&folder).unwrap_or(folder))
});

pub(super) fn is_on() -> bool {
    FOLDER.is_some()
}

/// `target` is unknown for code that was compiled elsewhere.
pub(super) fn source(source: &Source, output: &Output, target: Option<&Target>) {
    if !is_on() {
        return;
    }
    let extension = if output.arch().vendor() == Vendor::Cuda { "cu" } else { "hip" };
    write(source, output, extension, source.text().as_bytes());
    if let Some(target) = target {
        let options = target.options(source.text()).join("\n") + "\n";
        write(source, output, "options", options.as_bytes());
    }
}

pub(super) fn image(source: &Source, output: &Output, image: &Image) {
    let (extension, code) = match (output, output.arch().vendor()) {
        (Output::Ptx(_), _) => ("ptx", image.code.strip_suffix(b"\0").unwrap_or(&image.code)),
        (_, Vendor::Cuda) => ("cubin", &image.code[..]),
        (_, Vendor::Hip) => ("hsaco", &image.code[..]),
    };
    write(source, output, "ptx", image.ptx.as_bytes());
    write(source, output, "log", image.log.as_bytes());
    write(source, output, extension, code);
}

fn write(source: &Source, output: &Output, extension: &str, contents: &[u8]) {
    static WARNED: Once = Once::new();
    let Some(folder) = FOLDER.as_ref().filter(|_| !contents.is_empty()) else { return };
    let is_plain = |c: &char| c.is_alphanumeric() || *c == '_';
    let name: String = source.name().chars().filter(is_plain).take(48).collect();
    // Instances, variants and kernels of other modules share a name.
    let digest = Digest::of(&[source.text().as_bytes()]);
    let path = folder.join(format!("{name}-{digest:.8}.{output}.{extension}"));
    if let Err(error) = fs::create_dir_all(folder).and_then(|()| fs::write(&path, contents)) {
        let warning =
            format!("{VARIABLE} is set, but {} cannot be written: {error}", path.display());
        WARNED.call_once(|| setting::warn(&warning));
    }
}
