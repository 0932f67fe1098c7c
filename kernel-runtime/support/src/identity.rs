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
    /// It changes whenever the code or the constants do.
    pub digest: Digest,
    pub file: MappedFile,
}

/// A file that the loader has mapped.
pub struct MappedFile {
    pub path: PathBuf,
    /// Its code and its constants, which come before all that can be written.
    fixed: Range<usize>,
    /// The linker's hash of its contents.
    build_id: Option<Vec<u8>>,
}

impl Build {
    /// The build that holds a function and all the Rust that it can reach, if that is known.
    ///
    /// Rust's shared libraries all share one standard library. So a file that has its own copy of that
    /// depends on none of them.
    pub fn holding(function: usize) -> Option<&'static Self> {
        static OWN: LazyLock<Option<Build>> = LazyLock::new(|| {
            // It is never inlined, since it counts frames.
            let in_std = std::backtrace::Backtrace::force_capture as fn() -> _;
            let file = file_at(in_std as usize).filter(|it| it.path.exists())?;
            // Whoever links can also choose a build ID that never changes.
            let stamp = stamp(std::slice::from_ref(&file.path));
            Some(Build { digest: Digest::of(&[file.build_id.as_ref()?, &stamp]), file })
        });
        OWN.as_ref().filter(|build| build.file.fixed.contains(&function))
    }

    /// Whether a constant at this address is the same in every run of the build. An `extern` static
    /// need not be. One that is in no file is a copy on the stack.
    pub fn fixes(&self, address: usize) -> bool {
        self.file.fixed.contains(&address) || file_at(address).is_none()
    }
}

#[cfg(target_os = "linux")]
fn file_at(address: usize) -> Option<MappedFile> {
    use libc::{PF_W, PT_GNU_RELRO, PT_LOAD, PT_NOTE, dl_phdr_info};
    use std::ffi::{CStr, OsStr, c_int, c_void};
    use std::os::unix::ffi::OsStrExt;
    use std::slice::from_raw_parts;

    unsafe extern "C" fn visit(info: *mut dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
        // SAFETY: the loader describes a mapped file, and passes on the pointer that it was given.
        let (info, (address, found)) =
            unsafe { (&*info, &mut *search.cast::<(usize, Option<MappedFile>)>()) };
        // SAFETY: that is how many headers the file has.
        let headers = unsafe { from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()) };
        let segments = |kind, flags| {
            headers.iter().filter(move |it| it.p_type == kind && it.p_flags & flags == flags).map(
                |it| {
                    let start = info.dlpi_addr.wrapping_add(it.p_vaddr) as usize;
                    start..start + it.p_memsz as usize
                },
            )
        };
        let mapped = segments(PT_LOAD, 0).reduce(|all, it| all.start..it.end).unwrap_or_default();
        if !mapped.contains(address) {
            return 0;
        }
        let writable = segments(PT_LOAD, PF_W).next().map_or(mapped.end, |it| it.start);
        let fixed = mapped.start..segments(PT_GNU_RELRO, 0).next().map_or(writable, |it| it.end);
        // In an executable at a fixed address, another file's function can have an address of its own.
        let mut notes =
            segments(PT_NOTE, 0).filter(|it| info.dlpi_addr != 0 && fixed.contains(&it.start));
        // SAFETY: these notes are mapped, and nothing writes them.
        let id = notes.find_map(|it| build_id(unsafe { from_raw_parts(it.start as _, it.len()) }));
        // SAFETY: the name is a string, which is empty for the executable.
        let path = match unsafe { CStr::from_ptr(info.dlpi_name) }.to_bytes() {
            [] => std::env::current_exe().unwrap_or_default(),
            name => OsStr::from_bytes(name).into(),
        };
        *found = Some(MappedFile { path, fixed, build_id: id.map(Into::into) });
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

    let mut search = (address, None::<MappedFile>);
    // SAFETY: the callback takes the pointer for what it is, and does not keep it.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.1
}

#[cfg(not(target_os = "linux"))]
fn file_at(_: usize) -> Option<MappedFile> {
    None
}

#[cfg(target_os = "linux")]
#[test]
fn a_build_holds_its_own_functions_and_constants_alone() {
    let own = Build::holding(stamp as fn(_) -> _ as usize).unwrap();
    assert_eq!(own.file.path, std::env::current_exe().unwrap());
    assert!(Build::holding(libc::getpid as unsafe extern "C" fn() -> _ as usize).is_none());

    static FIXED: &str = "text";
    static CHANGING: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(1);
    // SAFETY: it gives a static string of the C library's.
    let foreign = unsafe { libc::strerror(libc::ENOENT) };
    let addresses = [
        (&raw const FIXED).addr(),
        (&raw const own).addr(),
        CHANGING.as_ptr().addr(),
        foreign.addr(),
    ];
    assert_eq!(addresses.map(|it| own.fixes(it)), [true, true, false, false]);
}
