//! Holds the cache under its cap, without listing it at every write.
//!
//! A tally file has one byte for each block that entries take, so a writer appends to it and reads
//! the total from its length, with no lock. Only when the total passes the cap is the folder
//! listed. Races can count an entry twice, which just brings that forward.

use super::EntryKind;
use super::folder::{self, Folder, SCRATCH_EXTENSION};
use crate::sort_by_key;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::SystemTime;

const BLOCK: u64 = 4096;
const TALLY: &str = "tally";

pub(super) struct Entry {
    last_use: SystemTime,
    path: PathBuf,
    pub bytes: u64,
}

/// The most blocks that a cap has room for, with their bytes of the tally.
fn room(cap: u64) -> u64 {
    cap / (BLOCK + 1)
}

/// A sweep frees a quarter, so that its cost is spread over that many writes.
fn room_after_sweep(cap: u64) -> u64 {
    room(cap) - room(cap) / 4
}

fn blocks(bytes: u64) -> u64 {
    bytes.div_ceil(BLOCK)
}

/// Whether an entry of this size could stay.
pub(super) fn fits(bytes: u64, cap: u64) -> bool {
    blocks(bytes) <= room_after_sweep(cap)
}

/// Counts an entry that has just been added, and makes room if need be.
pub(super) fn account(folder: &Folder, bytes: u64, cap: u64) -> io::Result<()> {
    let path = folder.path.join(TALLY);
    let tally = folder::private().append(true).create(true).open(&path)?;
    // Someone may have deleted the tally and left the entries.
    let is_new = tally.metadata()?.len() == 0;
    add(&tally, blocks(bytes))?;
    if is_new || tally.metadata()?.len() > room(cap) {
        // First, so that an entry which the sweep does not see is counted by its writer.
        folder::private().write(true).open(&path)?.set_len(0)?;
        add(&tally, sweep(folder, cap)?)?;
    }
    Ok(())
}

fn add(mut tally: &File, blocks: u64) -> io::Result<()> {
    io::copy(&mut io::repeat(b'.').take(blocks), &mut tally).map(drop)
}

/// Deletes the entries that have been unused for longest, and gives the blocks that remain.
fn sweep(folder: &Folder, cap: u64) -> io::Result<u64> {
    let mut all = entries(folder)?;
    sort_by_key(&mut all, |entry| entry.last_use);
    let mut total: u64 = all.iter().map(|entry| blocks(entry.bytes)).sum();
    for entry in &all {
        if total <= room_after_sweep(cap) {
            break;
        }
        // Another process may have been first.
        let _ = fs::remove_file(&entry.path);
        total -= blocks(entry.bytes);
    }
    Ok(total)
}

/// The files that are ours, with any that a writer left when it died.
pub(super) fn entries(folder: &Folder) -> io::Result<Vec<Entry>> {
    let entry = |item: fs::DirEntry| {
        is_ours(item.file_name().to_str()?).then_some(())?;
        let metadata = item.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Entry {
            last_use: metadata.modified().ok()?,
            path: item.path(),
            bytes: metadata.len(),
        })
    };
    Ok(folder.path.read_dir()?.flatten().filter_map(entry).collect())
}

fn is_ours(name: &str) -> bool {
    name.split_once('.').is_some_and(|(key, extension)| {
        key.len() == 32
            && key.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
            && (extension == SCRATCH_EXTENSION
                || EntryKind::ALL.map(EntryKind::extension).contains(&extension))
    })
}
