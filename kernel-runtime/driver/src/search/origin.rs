//! Which file a library came from, and whether that file is still the same.

use super::{is_bare, places};
use kernel_support::identity::stamp;
use kernel_support::record::Writer;
use libloading::Library;
use std::path::{Path, PathBuf};

/// Bytes that stay the same for as long as a path or a bare name leads to the same place.
pub(crate) fn meaning_of(candidate: &Path) -> Vec<u8> {
    let mut meaning = Writer::default();
    meaning.bytes(candidate.as_os_str().as_encoded_bytes());
    if is_bare(candidate) {
        // A program can carry folders of its own for the loader.
        let program = std::env::current_exe().unwrap_or_default();
        meaning.bytes(program.as_os_str().as_encoded_bytes());
        meaning.bytes(&stamp(&places::loader_inputs(candidate)));
    }
    meaning.0
}

impl super::Found {
    /// The library's file, even if the loader chose it. `symbol` is one of the library's own.
    pub fn file(&self, symbol: &str) -> PathBuf {
        let by_loader = || match cfg!(windows) {
            true => {
                let beside = std::env::current_exe().ok().map(|at| at.with_file_name(&self.path));
                let system =
                    kernel_support::setting::path("SystemRoot").map(|at| at.join("System32"));
                let system = system.map(|folder| folder.join(&self.path));
                beside.into_iter().chain(system).find(|file| file.exists())
            }
            false => file_of(&self.library, symbol),
        };
        is_bare(&self.path).then(by_loader).flatten().unwrap_or_else(|| self.path.clone())
    }
}

/// The file that defines a symbol of this library, or of one that it links to.
#[cfg(unix)]
pub(crate) fn file_of(library: &Library, symbol: &str) -> Option<PathBuf> {
    use std::ffi::{CStr, OsStr, c_void};
    use std::os::unix::ffi::OsStrExt;
    // SAFETY: only the symbol's address is taken.
    let address = *unsafe { library.get::<*const c_void>(symbol.as_bytes()) }.ok()?;
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: the call takes any address, and fills the struct if it returns other than zero.
    let name = unsafe {
        (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init().dli_fname)?
    };
    // SAFETY: the name is a string that lasts while the library is open.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?;
    std::path::absolute(OsStr::from_bytes(name.to_bytes())).ok()
}

#[cfg(not(unix))]
pub(crate) fn file_of(_: &Library, _: &str) -> Option<PathBuf> {
    None
}
