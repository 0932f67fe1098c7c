//! Compiled kernels that travel with a program.

use super::file;
use crate::jit::Source;
use crate::jit::machine_code::shipped::{self, ABSENT, STALE, Shipped};
use crate::{Error, ErrorKind, Result};
use kernel_driver::Output;
use kernel_support::sort_by_key;
use std::io::Read;
use std::path::Path;
use std::{fmt, fs};

/// Machine code of chosen kernels, with which a program runs where there is no compiler.
///
/// [`Precompile::export`](crate::Precompile::export) makes one. A kernel's code is used only while
/// the program still generates the source that it came from, so stale code never runs.
///
/// ```no_run
/// use kernel_runtime::{Device, Export, Precompile};
///
/// // Where NVRTC is installed:
/// Precompile::all().export(["sm_80", "sm_90", "compute_90"])?.write("kernels.bin")?;
///
/// // Where there is only a driver:
/// // SAFETY: the file is installed with this program, and trusted as it is.
/// unsafe { Export::read("kernels.bin")?.install() };
/// let device = Device::best()?;
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Export {
    outputs: Vec<Output>,
    /// In order of fingerprint.
    code: Vec<Shipped>,
}

impl Export {
    pub(super) fn new(outputs: Vec<Output>, mut code: Vec<Shipped>) -> Self {
        sort_by_key(&mut code, |code| code.fingerprint);
        Self { outputs, code }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) or [`write`](Self::write) gave, such as from
    /// `include_bytes!`.
    ///
    /// # Errors
    /// If the bytes are damaged, or are no export that this release can read.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::decode(bytes).map_err(|why| failure(format_args!("the exported kernels {why}")))
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, or is no export that this release can read.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_path(path.as_ref())
    }

    fn read_path(path: &Path) -> Result<Self> {
        let subject = format!("the exported kernels in {}", path.display());
        let mut bytes = Vec::new();
        let read = fs::File::open(path).and_then(|mut opened| {
            // The wrong file may be huge.
            opened.by_ref().take(file::MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes == file::MAGIC { opened.read_to_end(&mut bytes) } else { Ok(0) }
        });
        read.map_err(|error| failure(format_args!("could not read {subject}: {error}")))?;
        file::decode(&bytes).map_err(|why| failure(format_args!("{subject} {why}")))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(&self.outputs, &self.code)
    }

    /// Writes a file, and makes its folder if need be.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        self.write_path(path.as_ref())
    }

    fn write_path(&self, path: &Path) -> Result<()> {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| fs::write(path, self.to_bytes())).map_err(|error| {
            failure(format_args!("could not write kernels to {}: {error}", path.display()))
        })
    }

    /// The architectures that it was made for.
    pub fn architectures(&self) -> Vec<String> {
        self.outputs.iter().map(Output::to_string).collect()
    }

    /// Makes launches use this code in place of compiling, beside any that is installed already.
    ///
    /// Call it before [`Device::best`](crate::Device::best), which otherwise passes over a GPU that
    /// has no compiler.
    ///
    /// # Safety
    /// It must come from [`Precompile::export`](crate::Precompile::export), by a path that you trust
    /// as you would a shared library's. Its checksum reveals accidents but not forgery, and the
    /// code runs unchecked. It need not be up to date, or suit this machine.
    pub unsafe fn install(&self) {
        // SAFETY: the caller's promise.
        unsafe { shipped::install(&self.code) }
    }

    pub(super) fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    pub(super) fn check(&self, source: &Source, output: &Output) -> Result<()> {
        let current = shipped::of_source(&self.code, source.fingerprint());
        if current.iter().any(|code| code.format.output == *output) {
            return Ok(());
        }
        let is_older = |code: &Shipped| code.name == source.name() && code.format.output == *output;
        Err(failure(if self.code.iter().any(is_older) { STALE } else { ABSENT }))
    }
}

fn failure(message: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Export, message)
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Export({} binaries for {})", self.code.len(), self.architectures().join(", "))
    }
}
