//! The folder of entries. They get run as code, so nobody else may have had a hand in them.
//!
//! The folder above it may be anyone's. So it is checked through a handle each time that it is
//! used, and entries are opened through that same handle.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use crate::digest::Digest;

/// Of everything in the folder.
const FORMAT: u32 = 1;

pub(super) const SCRATCH_EXTENSION: &str = "partial";

pub(super) struct Folder<'a> {
    pub path: &'a Path,
    #[cfg(unix)]
    handle: File,
}

impl<'a> Folder<'a> {
    pub fn create(path: &'a Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path)?;
        Self::open(path)
    }

    /// A new file, for renaming to an entry.
    pub fn scratch(&self) -> io::Result<(File, PathBuf)> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        // Containers that share a folder have the same process numbers.
        let unique = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed), SystemTime::now());
        let name = Digest::of(&[format!("{unique:?}").as_bytes()]);
        let path = self.path.join(format!("{name}.{SCRATCH_EXTENSION}"));
        Ok((private().write(true).create_new(true).open(&path)?, path))
    }
}

/// Options that make a file which only its owner can open, and follow no link.
pub(super) fn private() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    options.mode(0o600).custom_flags(CAREFULLY.bits().cast_signed());
    options
}

#[cfg(unix)]
use {
    rustix::fs::{Mode, OFlags},
    rustix::process::geteuid,
    std::os::unix::fs::{MetadataExt, OpenOptionsExt},
};

/// Follows no link, and does not wait for a pipe's other end.
#[cfg(unix)]
const CAREFULLY: OFlags = OFlags::NOFOLLOW.union(OFlags::NONBLOCK).union(OFlags::CLOEXEC);

/// Each user has a folder, so that several can be given one `GPU_KERNEL_CACHE_DIR`.
#[cfg(unix)]
pub(super) fn name() -> String {
    format!("v{FORMAT}-{}", geteuid().as_raw())
}

#[cfg(unix)]
fn check_is_ours(file: &File, what: &str) -> io::Result<Metadata> {
    let metadata = file.metadata()?;
    let why = match (metadata.uid() == geteuid().as_raw(), metadata.mode() & 0o022 == 0) {
        (true, true) => return Ok(metadata),
        (false, _) => "belongs to another user",
        (true, false) => "can be written by other users",
    };
    Err(io::Error::new(io::ErrorKind::PermissionDenied, format!("{what} {why}")))
}

#[cfg(unix)]
impl<'a> Folder<'a> {
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let handle = rustix::fs::open(path, CAREFULLY | OFlags::DIRECTORY, Mode::empty())?.into();
        check_is_ours(&handle, "the folder")?;
        Ok(Self { path, handle })
    }

    pub fn read(&self, name: &str) -> io::Result<(File, Metadata)> {
        let file = rustix::fs::openat(&self.handle, name, CAREFULLY, Mode::empty())?.into();
        let metadata = check_is_ours(&file, name)?;
        if !metadata.is_file() {
            return Err(io::Error::other(format!("{name} is not a file")));
        }
        Ok((file, metadata))
    }
}

#[cfg(not(unix))]
pub(super) fn name() -> String {
    format!("v{FORMAT}")
}

/// Windows keeps other users out of a profile. Nothing is known of who can write elsewhere.
#[cfg(not(unix))]
impl<'a> Folder<'a> {
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let real = path.canonicalize()?;
        let mut own = ["LOCALAPPDATA", "USERPROFILE"].into_iter().filter_map(crate::setting::path);
        if !own.any(|folder| folder.canonicalize().is_ok_and(|folder| real.starts_with(folder))) {
            let why = "the folder is outside the user's profile, where others may be able to write";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, why));
        }
        Ok(Self { path })
    }

    pub fn read(&self, name: &str) -> io::Result<(File, Metadata)> {
        // Noting a use needs the right to write.
        let path = self.path.join(name);
        let file = private().read(true).write(true).open(&path).or_else(|_| File::open(&path))?;
        file.metadata().map(|metadata| (file, metadata))
    }
}
