//! A run of work and its operands, which one thread adds to while others read it.

use crate::backend::MAX_PIECES;
use crate::backend::gpu::mailbox::Mailbox;
use crate::poison::{PoisonMap, Role, Touch};
use std::cell::UnsafeCell;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// No more than a tag has bits for its [suspects](super::suspects).
pub(super) const WORKS: usize = u64::BITS as usize;
const OPERANDS: usize = 256;
const _: () = assert!(MAX_PIECES <= OPERANDS, "any launch fits on an empty page");

/// A [`Touch`] that has outlived its borrow. Counting would cost each launch two atomic operations
/// for each buffer, so a buffer that is dropped [leaves its map](super::Queue::keep) to its users.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::backend::gpu) struct Operand {
    map: *const PoisonMap,
    start: usize,
    end: usize,
    role: Role,
}

// SAFETY: it stands for a shared reference to a map, which is `Sync`.
unsafe impl Send for Operand {}
// SAFETY: as above.
unsafe impl Sync for Operand {}

impl Operand {
    /// `None` if it has no bytes. Such a span is not claimed, so nothing would keep its map.
    #[inline(always)]
    pub fn of(Touch { map, start, end, role }: Touch<'_>) -> Option<Self> {
        (start != end).then_some(Self { map, start, end, role })
    }

    /// # Safety
    /// Its allocation is alive, or its bytes were claimed for work that has yet to be retired.
    #[inline]
    pub unsafe fn touch(&self) -> Touch<'_> {
        let Self { map, start, end, role } = *self;
        // SAFETY: the map lives until all work that claimed its allocation has been retired.
        Touch { map: unsafe { &*map }, start, end, role }
    }
}

pub(super) struct Page {
    /// The first of one for each work.
    mailboxes: Mailbox,
    /// Whether any of them may have a record.
    pub has_panics: AtomicBool,
    /// How many works are written. Those no longer change.
    len: AtomicUsize,
    operands_used: AtomicUsize,
    works: [UnsafeCell<MaybeUninit<Work>>; WORKS],
    operands: [UnsafeCell<MaybeUninit<Operand>>; OPERANDS],
}

#[derive(Clone, Copy)]
struct Work {
    sequence: u64,
    operands: [u32; 2],
}

// SAFETY: only one thread writes, and only past `len`, where no other reads.
unsafe impl Sync for Page {}

impl Page {
    /// # Safety
    /// It gets [`WORKS`] mailboxes, from this one on.
    pub unsafe fn new(mailboxes: Mailbox) -> Self {
        Self {
            mailboxes,
            has_panics: false.into(),
            len: 0.into(),
            operands_used: 0.into(),
            works: [const { UnsafeCell::new(MaybeUninit::uninit()) }; WORKS],
            operands: [const { UnsafeCell::new(MaybeUninit::uninit()) }; OPERANDS],
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.load(Acquire)
    }

    #[inline(always)]
    pub fn has_room(&self, operands: usize) -> bool {
        self.len.load(Relaxed) < WORKS && self.operands_used.load(Relaxed) + operands <= OPERANDS
    }

    #[inline(always)]
    pub fn mailbox(&self, index: usize) -> Mailbox {
        // SAFETY: it has that many.
        unsafe { self.mailboxes.nth(index % WORKS) }
    }

    /// Adds a work for which it [has room](Self::has_room), and gives its mailbox.
    ///
    /// # Safety
    /// No other thread adds to it meanwhile.
    #[inline(always)]
    pub unsafe fn add(&self, sequence: u64, operands: impl Iterator<Item = Operand>) -> Mailbox {
        let (index, start) = (self.len.load(Relaxed), self.operands_used.load(Relaxed));
        let mut end = start;
        for operand in operands {
            // SAFETY: nothing else uses the places past those of the written works.
            unsafe { (*self.operands[end].get()).write(operand) };
            end += 1;
        }
        let work = Work { sequence, operands: [start as u32, end as u32] };
        // SAFETY: as above.
        unsafe { (*self.works[index].get()).write(work) };
        self.operands_used.store(end, Relaxed);
        self.len.store(index + 1, Release);
        self.mailbox(index)
    }

    /// The sequence number and the operands of a work, if it is written.
    #[inline]
    pub fn get(&self, index: usize) -> Option<(u64, impl Iterator<Item = &Operand> + Clone)> {
        let work = self.works[..self.len()].get(index)?;
        // SAFETY: it is written, and stays as it is until the page is cleared.
        let Work { sequence, operands: [start, end] } = unsafe { (*work.get()).assume_init() };
        let operands = self.operands[start as usize..end as usize].iter();
        // SAFETY: so are its operands.
        Some((sequence, operands.map(|it| unsafe { (*it.get()).assume_init_ref() })))
    }

    /// # Safety
    /// Nothing else is using it.
    pub unsafe fn clear(&self) {
        self.len.store(0, Relaxed);
        self.operands_used.store(0, Relaxed);
    }
}
