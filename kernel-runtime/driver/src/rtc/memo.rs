//! What a compiler said of itself, kept in the disk cache, so that a warm start need not load it.
//!
//! The search for a compiler runs every time. Only the questions to each library are spared, and
//! only while its files keep their size and time.

use super::hiprtc::Hiprtc;
use super::nvrtc::{Nvrtc, Version};
use super::{Compiler, Release};
use crate::Vendor;
use crate::search::meaning_of;
use kernel_support::cache;
use kernel_support::digest::Digest;
use kernel_support::identity::stamp;
use kernel_support::record::{Reader, Writer};
use once_cell::sync::OnceCell;
use std::path::{Path, PathBuf};

/// For a path, or a name that the system's loader looks up.
pub(super) fn key(vendor: Vendor, candidate: &Path) -> Digest {
    let release = env!("CARGO_PKG_VERSION");
    Digest::of(&[release.as_bytes(), vendor.name().as_bytes(), &meaning_of(candidate)])
}

pub(super) fn identity(kind: &Release, files: &[PathBuf]) -> Digest {
    let mut facts = Writer::default();
    write_kind(&mut facts, kind);
    Digest::of(&[&facts.0, &stamp(files)])
}

pub(super) fn keep(key: &Digest, compiler: &Compiler) {
    let mut memo = Writer::default();
    write_kind(memo.digest(compiler.identity), &compiler.kind);
    for file in &compiler.files {
        memo.text(&file.to_string_lossy());
    }
    // A change would go unseen in a file that could not be found.
    if compiler.files.iter().all(|file| file.is_absolute() && file.exists()) {
        cache::put(cache::EntryKind::Compiler, key, &memo.0);
    }
}

pub(super) fn recall(key: &Digest, vendor: Vendor) -> Option<Compiler> {
    let bytes = cache::get(cache::EntryKind::Compiler, key)?;
    let mut memo = Reader(&bytes);
    let (then, kind) = (memo.digest()?, read_kind(&mut memo, vendor)?);
    let files: Vec<_> = std::iter::from_fn(|| memo.text()).map(PathBuf::from).collect();
    let is_unchanged = !files.is_empty() && identity(&kind, &files) == then;
    let (api, memo) = (OnceCell::new(), Some(*key));
    is_unchanged.then_some(Compiler { kind, files, identity: then, api, memo })
}

pub(super) fn forget(key: &Digest) {
    cache::remove(cache::EntryKind::Compiler, key);
}

fn write_kind(memo: &mut Writer, kind: &Release) {
    let archs = match kind {
        Release::Nvrtc(Nvrtc { version: Version(major, minor), archs }) => {
            memo.number(*major as u64).number(*minor as u64);
            archs.iter().map(u32::to_string).collect()
        }
        Release::Hiprtc(Hiprtc { archs }) => archs.clone(),
    };
    memo.text(&archs.join(" "));
}

fn read_kind(memo: &mut Reader, vendor: Vendor) -> Option<Release> {
    Some(match vendor {
        Vendor::Cuda => Release::Nvrtc(Nvrtc {
            version: Version(memo.number()?, memo.number()?),
            archs: memo.text()?.split_whitespace().flat_map(str::parse).collect(),
        }),
        Vendor::Hip => Release::Hiprtc(Hiprtc {
            archs: memo.text()?.split_whitespace().map(Into::into).collect(),
        }),
    })
}
