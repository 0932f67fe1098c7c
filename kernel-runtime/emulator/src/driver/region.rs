//! One allocation, laid out so that a stray access is noticed.
//!
//! Inaccessible pages surround it. Alignment leaves a margin between those and the data, which is
//! poisoned and checked. Device memory is itself inaccessible except while queued work runs.

use std::collections::VecDeque;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};

/// What fresh memory holds.
const POISON: u8 = 0xCD;
/// What the real drivers align allocations to.
const ALIGNMENT: usize = 256;
/// A multiple of every page size in use.
const GUARD: usize = 64 * 1024;
/// How many freed regions stay reserved, so that their addresses are not handed out again.
const QUARANTINE: usize = 4096;

pub(super) struct Region {
    pub address: u64,
    pub len: usize,
    /// Host memory that kernels can reach too.
    pub is_pinned: bool,
    /// False until a pool's stream has reached the allocation.
    exists: AtomicBool,
    /// The accessible pages: where they start, and their size.
    pages: (usize, usize),
}

/// Reserves inaccessible address space, in place of whatever was at a nonzero `address`.
///
/// # Safety
/// The caller owns the range, if it names one.
unsafe fn reserve(address: usize, size: usize) -> Option<usize> {
    let flags = MAP_PRIVATE | MAP_ANONYMOUS | if address == 0 { 0 } else { MAP_FIXED };
    // SAFETY: passed on to the caller.
    let start = unsafe { libc::mmap(address as _, size, PROT_NONE, flags, -1, 0) };
    (start != MAP_FAILED).then_some(start as usize)
}

impl Region {
    pub fn new(len: usize, is_pinned: bool) -> Option<Self> {
        let padded = len.checked_next_multiple_of(ALIGNMENT)?;
        let size = padded.checked_add(ALIGNMENT)?.checked_next_multiple_of(GUARD)?;
        // SAFETY: the system chooses the address.
        let start = unsafe { reserve(0, size.checked_add(2 * GUARD)?) }? + GUARD;
        let address = (start + size - padded) as u64;
        let region = Self { address, len, is_pinned, exists: true.into(), pages: (start, size) };
        region.protect(PROT_READ | PROT_WRITE).then_some(())?;
        // SAFETY: the data and both margins lie in the pages that were just opened.
        unsafe {
            ptr::write_bytes((address as *mut u8).sub(ALIGNMENT), POISON, ALIGNMENT + padded)
        };
        region.set_open(false);
        Some(region)
    }

    fn protect(&self, access: i32) -> bool {
        // SAFETY: the pages are this region's, and no Rust reference points into them.
        unsafe { libc::mprotect(self.pages.0 as _, self.pages.1, access) == 0 }
    }

    pub fn exists(&self) -> bool {
        self.exists.load(Relaxed)
    }

    pub fn set_exists(&self, exists: bool) {
        self.exists.store(exists, Relaxed);
    }

    pub fn set_open(&self, open: bool) {
        if !self.is_pinned && self.exists() {
            let access = if open { PROT_READ | PROT_WRITE } else { PROT_NONE };
            assert!(self.protect(access), "mprotect: {}", std::io::Error::last_os_error());
        }
    }

    /// Whether nothing wrote just before or just after the data.
    ///
    /// # Safety
    /// The region is open.
    pub unsafe fn margins_are_intact(&self) -> bool {
        let (start, end) = (self.address as usize, self.address as usize + self.len);
        let margins = [(start - ALIGNMENT, ALIGNMENT), (end, self.pages.0 + self.pages.1 - end)];
        margins.into_iter().all(|(at, len)| {
            // SAFETY: both margins lie in the open pages, and are initialised.
            unsafe {
                std::slice::from_raw_parts(at as *const u8, len) == &[POISON; ALIGNMENT][..len]
            }
        })
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        static FREED: Mutex<VecDeque<(usize, usize)>> = Mutex::new(VecDeque::new());
        let (start, size) = (self.pages.0 - GUARD, self.pages.1 + 2 * GUARD);
        // SAFETY: the range is this region's own.
        unsafe { reserve(start, size) };
        let mut freed = FREED.lock().expect("a panic in an export aborts");
        freed.push_back((start, size));
        if freed.len() > QUARANTINE
            && let Some((start, size)) = freed.pop_front()
        {
            // SAFETY: the range was reserved above, and has left the list.
            unsafe { libc::munmap(start as _, size) };
        }
    }
}
