//! Numbers each live [`Storage`], so that a slice can name its own in 32 bits.

use super::Storage;
use kernel_support::lock;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

const LEN: usize = 1 << u16::BITS;

type Page = [AtomicPtr<Storage>; LEN];

/// Pages are never freed. Whoever has a number got it after its entry was written, so loads need
/// no ordering of their own.
static PAGES: [AtomicPtr<Page>; LEN] = [const { AtomicPtr::new(ptr::null_mut()) }; LEN];
static UNUSED: Mutex<Unused> = Mutex::new(Unused { returned: Vec::new(), fresh: LEN as u32 });

struct Unused {
    returned: Vec<StorageId>,
    fresh: u32,
}

/// A place in the table. Page zero is left out, so that a slice's address is never null.
#[derive(Clone, Copy)]
pub(crate) struct StorageId {
    pub page: u16,
    pub index: u16,
}

impl StorageId {
    /// # Safety
    /// It is the number of a [`Registration`] that has been filled, and whose storage outlives `'a`.
    #[inline(always)]
    pub unsafe fn storage<'a>(self) -> &'a Storage {
        // SAFETY: the caller's promise.
        unsafe { &*self.entry().load(Relaxed) }
    }

    /// # Safety
    /// The number came from a [`Registration`].
    #[inline(always)]
    unsafe fn entry(self) -> &'static AtomicPtr<Storage> {
        // SAFETY: `Registration::take` made the page.
        unsafe { &(*PAGES[usize::from(self.page)].load(Relaxed))[usize::from(self.index)] }
    }
}

/// The right to a number, until it is dropped.
pub(crate) struct Registration(StorageId);

impl Registration {
    /// `None` means that four billion buffers are alive, or that the host has no memory left.
    pub fn take() -> Option<Self> {
        let mut unused = lock(&UNUSED);
        if let Some(number) = unused.returned.pop() {
            return Some(Self(number));
        }
        let number =
            StorageId { page: (unused.fresh >> u16::BITS) as u16, index: unused.fresh as u16 };
        if number.index == 0 {
            let page = bytemuck::allocation::try_zeroed_slice_box::<usize>(LEN).ok()?;
            PAGES[usize::from(number.page)].store(Box::into_raw(page).cast(), Relaxed);
        }
        unused.fresh = unused.fresh.checked_add(1)?;
        Some(Self(number))
    }

    pub fn fill(&self, storage: *const Storage) {
        // SAFETY: the number is its own.
        unsafe { self.0.entry() }.store(storage.cast_mut(), Relaxed);
    }

    pub fn number(&self) -> StorageId {
        self.0
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&UNUSED).returned.push(self.0);
    }
}
