//! Tells whether a file, or the running code, is still the one that a record was made for.

use crate::digest::Digest;
use crate::record::Writer;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

/// Bytes that change when one of these files is replaced, or a link comes to lead elsewhere.
pub fn stamp(files: &[PathBuf]) -> Vec<u8> {
    let mut stamp = Writer::default();
    for file in files {
        let real = file.canonicalize().unwrap_or_default();
        stamp.bytes(real.as_os_str().as_encoded_bytes());
        if let Ok(metadata) = real.metadata() {
            let time = metadata.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok());
            stamp.number(metadata.len()).number(time.unwrap_or_default().as_nanos() as u64);
        }
    }
    stamp.0
}

/// The executable or shared library that this code is in.
pub struct Build {
    pub path: PathBuf,
    /// It changes whenever the code or the constants do.
    pub digest: Digest,
}

/// A file that the loader has mapped.
struct Object {
    path: PathBuf,
    addresses: Range<usize>,
    /// The linker's hash of its contents.
    build_id: Vec<u8>,
}

impl Build {
    /// The build that holds a function and all the Rust that it can reach, if that is known.
    ///
    /// Rust's shared libraries all share one standard library. So a file that has its own copy of that
    /// depends on none of them.
    pub fn holding(function: usize) -> Option<&'static Self> {
        static OWN: LazyLock<Option<(Range<usize>, Build)>> = LazyLock::new(|| {
            // It is never inlined, since it counts frames.
            let in_std = std::backtrace::Backtrace::force_capture as fn() -> _;
            let Object { path, addresses, build_id } = object_at(in_std as usize)?;
            // Whoever links can also choose a build ID that never changes.
            let digest = Digest::of(&[&build_id, &stamp(std::slice::from_ref(&path))]);
            Some((addresses, Build { path, digest }))
        });
        OWN.as_ref().filter(|(addresses, _)| addresses.contains(&function)).map(|(_, build)| build)
    }
}

#[cfg(target_os = "linux")]
fn object_at(address: usize) -> Option<Object> {
    use libc::{PT_LOAD, PT_NOTE, dl_phdr_info};
    use std::ffi::{CStr, OsStr, c_int, c_void};
    use std::os::unix::ffi::OsStrExt;
    use std::slice::from_raw_parts;

    unsafe extern "C" fn visit(info: *mut dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
        // SAFETY: the loader describes a mapped file, and passes on the pointer that it was given.
        let (info, (address, found)) =
            unsafe { (&*info, &mut *search.cast::<(usize, Option<Object>)>()) };
        // SAFETY: that is how many headers the file has.
        let headers = unsafe { from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()) };
        let segments = |kind| {
            headers.iter().filter(move |it| it.p_type == kind).map(|it| {
                let start = info.dlpi_addr.wrapping_add(it.p_vaddr) as usize;
                start..start + it.p_memsz as usize
            })
        };
        // In an executable at a fixed address, another file's function can have an address of its own.
        let is_it = info.dlpi_addr != 0 && segments(PT_LOAD).any(|it| it.contains(address));
        let Some(addresses) =
            segments(PT_LOAD).reduce(|all, it| all.start..it.end).filter(|_| is_it)
        else {
            return 0;
        };
        let mut notes = segments(PT_NOTE).filter(|it| addresses.contains(&it.start));
        // SAFETY: these notes are mapped, and nothing writes them.
        let build_id =
            notes.find_map(|it| build_id(unsafe { from_raw_parts(it.start as _, it.len()) }));
        // SAFETY: the name is a string, which is empty for the executable.
        let path = match unsafe { CStr::from_ptr(info.dlpi_name) }.to_bytes() {
            [] => std::env::current_exe().unwrap_or_default(),
            name => OsStr::from_bytes(name).into(),
        };
        *found = build_id.map(|id| Object { path, addresses, build_id: id.into() });
        1
    }

    /// Each note is three sizes, and then a name and a value, both padded to four bytes.
    fn build_id(mut notes: &[u8]) -> Option<&[u8]> {
        const NT_GNU_BUILD_ID: usize = 3;
        loop {
            let mut word =
                || Some(u32::from_ne_bytes(notes.split_off(..4)?.try_into().ok()?) as usize);
            let (name, value, kind) = (word()?, word()?, word()?);
            let name = notes.split_off(..name.next_multiple_of(4))?;
            let value = notes.split_off(..value.next_multiple_of(4))?;
            if (name, kind) == (b"GNU\0", NT_GNU_BUILD_ID) {
                return Some(value);
            }
        }
    }

    let mut search = (address, None::<Object>);
    // SAFETY: the callback takes the pointer for what it is, and does not keep it.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.1
}

#[cfg(not(target_os = "linux"))]
fn object_at(_: usize) -> Option<Object> {
    None
}

#[cfg(target_os = "linux")]
#[test]
fn a_build_holds_its_own_functions_alone() {
    let own = Build::holding(stamp as fn(_) -> _ as usize).unwrap();
    assert_eq!(own.path, std::env::current_exe().unwrap());
    assert!(Build::holding(libc::getpid as unsafe extern "C" fn() -> _ as usize).is_none());
}
