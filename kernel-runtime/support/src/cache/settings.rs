//! Where the cache is, and how large it may grow.

use super::{Cache, folder};
use crate::setting;
use std::path::PathBuf;

const FOLDER: &str = "GPU_KERNEL_CACHE_DIR";
const SIZE: &str = "GPU_KERNEL_CACHE_SIZE";
const DEFAULT_CAP: u64 = 1_000_000_000;

pub(super) fn from_environment() -> Result<Cache, String> {
    let switch = |variable| setting::switch(&setting::text(variable)?);
    if let Some(variable) = [FOLDER, SIZE].into_iter().find(|name| switch(name) == Some(false)) {
        return Err(format!("{variable} turns it off"));
    }
    let cap = setting::text(SIZE).map_or(DEFAULT_CAP, |typed| {
        cap(&typed).unwrap_or_else(|why| {
            setting::warn(&format!("{SIZE} is {typed:?}, {why}; the cap stays at 1 GB"));
            DEFAULT_CAP
        })
    });
    if cap == 0 {
        return Err(format!("{SIZE} turns it off"));
    }
    let chosen = setting::path(FOLDER).filter(|_| switch(FOLDER).is_none());
    let root = chosen.or_else(|| Some(users_caches()?.join("kernel-runtime")));
    let root = root.ok_or_else(|| format!("there is no home folder; set {FOLDER}"))?;
    // The program may change its working directory later.
    let root = std::path::absolute(root).map_err(|error| format!("{FOLDER}: {error}"))?;
    Ok(Cache { folder: root.join(folder::name()), cap })
}

pub(super) fn cap(typed: &str) -> Result<u64, &'static str> {
    if ["unlimited", "infinity", "inf", "-1"].iter().any(|word| typed.eq_ignore_ascii_case(word)) {
        return Ok(u64::MAX);
    }
    match parse_size::parse_size(typed) {
        // Whoever types `500` means megabytes or the like, and would be left with no cache.
        Ok(1..4096) if typed.ends_with(|last: char| last.is_ascii_digit()) => {
            Err("which needs a unit, as in `500 MB`")
        }
        Ok(bytes) => Ok(bytes),
        Err(_) => Err("which is not a size such as `500 MB`, `1.5GiB`, `off` or `unlimited`"),
    }
}

fn users_caches() -> Option<PathBuf> {
    let folder = |variable| setting::path(variable).filter(|path| path.is_absolute());
    match cfg!(windows) {
        true => folder("LOCALAPPDATA"),
        false => folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache"))),
    }
}
