//! The disk cache: bytes by key, in a folder of the user's own. Any fault is a miss.
//!
//! An entry is one file, named by its key: a checksum of the name and the value, then the value.
//! It appears by renaming and never changes, so processes share the folder with no lock.

mod eviction;
mod folder;
mod settings;
#[cfg(all(test, unix))]
mod tests;

use crate::digest::Digest;
use folder::Folder;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

/// An entry's time of modification is its last use, to within this.
const USE_RESOLUTION: Duration = Duration::from_secs(3600);

/// What an entry holds.
#[derive(Clone, Copy)]
pub enum EntryKind {
    /// Machine code.
    Kernel,
    /// What NVRTC made that from. A launch does not need it.
    Ptx,
    /// What one build knows of a kernel: its needs, or its C++ and what was proved in writing that.
    Program,
    /// What a compiler's library said of itself.
    Compiler,
    Tuning,
}

impl EntryKind {
    const ALL: [Self; 5] = [Self::Kernel, Self::Ptx, Self::Program, Self::Compiler, Self::Tuning];

    fn extension(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Ptx => "ptx",
            Self::Program => "program",
            Self::Compiler => "compiler",
            Self::Tuning => "tuning",
        }
    }

    fn file(self, key: &Digest) -> String {
        format!("{key}.{}", self.extension())
    }
}

struct Cache {
    folder: PathBuf,
    cap: u64,
}

/// The `Err` says why there is none.
static CACHE: LazyLock<Result<Cache, String>> = LazyLock::new(settings::from_environment);

pub fn is_on() -> bool {
    CACHE.is_ok()
}

pub fn get(kind: EntryKind, key: &Digest) -> Option<Vec<u8>> {
    let cache = CACHE.as_ref().ok()?;
    cache.get(&kind.file(key)).inspect_err(|error| cache.report("read from", error)).ok()
}

pub fn put(kind: EntryKind, key: &Digest, value: &[u8]) {
    let Ok(cache) = &*CACHE else { return };
    cache.put(&kind.file(key), value).unwrap_or_else(|error| cache.report("write to", &error));
}

pub fn remove(kind: EntryKind, key: &Digest) {
    let Ok(cache) = &*CACHE else { return };
    Folder::open(&cache.folder)
        .and_then(|folder| fs::remove_file(folder.path.join(kind.file(key))))
        .unwrap_or_else(|error| cache.report("delete from", &error));
}

/// How the cache stands.
pub enum Status {
    Off { why: String },
    Unusable { folder: PathBuf, why: io::Error },
    Usable { folder: PathBuf, entries: usize, bytes: u64, cap: u64 },
}

/// It makes the folder and writes to it, as a compile would.
pub fn status() -> Status {
    let Cache { folder, cap } = match &*CACHE {
        Ok(cache) => cache,
        Err(why) => return Status::Off { why: why.clone() },
    };
    let examine = || {
        let open = Folder::create(folder)?;
        let (mut file, scratch) = open.scratch()?;
        file.write_all(&[0]).and(fs::remove_file(scratch))?;
        eviction::entries(&open)
    };
    let folder = folder.clone();
    match examine() {
        Ok(all) => {
            let bytes = all.iter().map(|entry| entry.bytes).sum();
            Status::Usable { folder, entries: all.len(), bytes, cap: *cap }
        }
        Err(why) => Status::Unusable { folder, why },
    }
}

impl Cache {
    fn get(&self, name: &str) -> io::Result<Vec<u8>> {
        let damaged = || io::Error::new(ErrorKind::InvalidData, format!("{name} is damaged"));
        let (mut file, metadata) = Folder::open(&self.folder)?.read(name)?;
        if metadata.len() > self.cap {
            return Err(io::Error::other(format!("{name} is larger than the cap")));
        }
        let (mut sum, mut value) = ([0; 16], Vec::new());
        file.read_exact(&mut sum).map_err(|_| damaged())?;
        file.read_to_end(&mut value)?;
        if sum != checksum(name, &value) {
            return Err(damaged());
        }
        if metadata.modified()?.elapsed().is_ok_and(|age| age > USE_RESOLUTION) {
            // A read-only cache still serves.
            let _ = file.set_modified(SystemTime::now());
        }
        Ok(value)
    }

    fn put(&self, name: &str, value: &[u8]) -> io::Result<()> {
        let folder = Folder::create(&self.folder)?;
        let sum = checksum(name, value);
        let bytes = (sum.len() + value.len()) as u64;
        if !eviction::fits(bytes, self.cap) {
            return eviction::account(&folder, 0, self.cap);
        }
        let (mut file, scratch) = folder.scratch()?;
        // There is no need to sync: the checksum shows what a power cut has left unwritten.
        file.write_all(&sum)
            .and_then(|()| file.write_all(value))
            .and_then(|()| fs::rename(&scratch, folder.path.join(name)))
            .inspect_err(|_| drop(fs::remove_file(&scratch)))?;
        eviction::account(&folder, bytes, self.cap)
    }

    fn report(&self, action: &str, error: &io::Error) {
        if error.kind() != ErrorKind::NotFound {
            log::warn!("could not {action} the kernel cache {}: {error}", self.folder.display());
        }
    }
}

fn checksum(name: &str, value: &[u8]) -> [u8; 16] {
    Digest::of(&[name.as_bytes(), value]).0
}
