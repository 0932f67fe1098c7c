//! One allocation, laid out so that a stray access is noticed.
//!
//! Inaccessible pages surround it. Alignment leaves a margin between those and the data, which is
//! poisoned and checked. Device memory is itself inaccessible except while queued work runs.
//!
//! A pool's block has one allocation after another, its *tenants*, which are numbered from 1.

use std::collections::VecDeque;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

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
    /// Whether a tenant is in it, which for a pool's is only between two points of streams.
    exists: AtomicBool,
    /// How many tenants it has been promised to, and how many have left.
    promised: AtomicU64,
    left: AtomicU64,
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
    /// With its one tenant.
    pub fn new(len: usize, is_pinned: bool) -> Option<Self> {
        let region = Self::vacant(len, is_pinned)?;
        region.promise();
        region.occupy()?;
        region.set_open(false);
        Some(region)
    }

    pub fn vacant(len: usize, is_pinned: bool) -> Option<Self> {
        let padded = len.checked_next_multiple_of(ALIGNMENT)?;
        let size = padded.checked_add(ALIGNMENT)?.checked_next_multiple_of(GUARD)?;
        // SAFETY: the system chooses the address.
        let start = unsafe { reserve(0, size.checked_add(2 * GUARD)?) }? + GUARD;
        let address = (start + size - padded) as u64;
        let (exists, promised, left) = Default::default();
        Some(Self { address, len, is_pinned, exists, promised, left, pages: (start, size) })
    }

    /// Gives the number of a new tenant.
    pub fn promise(&self) -> u64 {
        self.promised.fetch_add(1, Relaxed) + 1
    }

    /// The tenant that its address means to a caller now.
    pub fn latest(&self) -> u64 {
        self.promised.load(Relaxed)
    }

    /// Whether every tenant has come and gone.
    pub fn is_vacant(&self) -> bool {
        self.left.load(Relaxed) == self.latest()
    }

    /// Whether all before this tenant have left.
    pub fn is_ready_for(&self, tenant: u64) -> bool {
        self.left.load(Relaxed) + 1 == tenant
    }

    pub fn holds(&self, tenant: u64) -> bool {
        self.exists() && self.is_ready_for(tenant)
    }

    /// Lets the next tenant in, and leaves the region open.
    pub fn occupy(&self) -> Option<()> {
        self.protect(PROT_READ | PROT_WRITE).then_some(())?;
        let start = self.address as usize - ALIGNMENT;
        // SAFETY: the data and both margins lie in the pages that were just opened.
        unsafe { ptr::write_bytes(start as *mut u8, POISON, self.pages.0 + self.pages.1 - start) };
        self.exists.store(true, Relaxed);
        Some(())
    }

    pub fn vacate(&self) {
        // SAFETY: the pages are this region's own.
        unsafe { reserve(self.pages.0, self.pages.1) };
        self.exists.store(false, Relaxed);
        self.left.fetch_add(1, Relaxed);
    }

    fn protect(&self, access: i32) -> bool {
        // SAFETY: the pages are this region's, and no Rust reference points into them.
        unsafe { libc::mprotect(self.pages.0 as _, self.pages.1, access) == 0 }
    }

    pub fn exists(&self) -> bool {
        self.exists.load(Relaxed)
    }

    /// Puts an open region out of the reach of work that was meant for another tenant, or back.
    pub fn set_hidden(&self, is_hidden: bool) {
        self.exists.store(true, Relaxed);
        self.set_open(!is_hidden);
        self.exists.store(!is_hidden, Relaxed);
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
