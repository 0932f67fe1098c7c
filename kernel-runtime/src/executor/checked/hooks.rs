//! What the scheduler and the language tell the checker. Each is one test if there is none.

use super::access::{AccessKind, Site};
use super::block::Wait;
use super::checker::Checker;
use super::handover::Fence;
use super::region::{Name, Region};
use std::cell::{Cell, RefCell};
use std::{hint, ptr};

thread_local! {
    static CHECKER: Cell<*const RefCell<Checker>> = const { Cell::new(ptr::null()) };
}

/// Has `checker` watch what this OS thread does in `run`.
pub(super) fn watch<R>(checker: &RefCell<Checker>, run: impl FnOnce() -> R) -> R {
    struct Stop;
    impl Drop for Stop {
        fn drop(&mut self) {
            CHECKER.set(ptr::null());
        }
    }
    CHECKER.set(checker);
    let _stop = Stop;
    run()
}

#[inline(always)]
pub(crate) fn is_on() -> bool {
    let is_on = !CHECKER.get().is_null();
    if is_on {
        hint::cold_path();
    }
    is_on
}

/// Tells the optimiser, which then drops the hooks from the code that follows.
///
/// # Safety
/// [`is_on`] must be false.
#[inline(always)]
pub(crate) unsafe fn assume_off() {
    if !cfg!(debug_assertions) {
        // SAFETY: the caller says so.
        unsafe { hint::assert_unchecked(CHECKER.get().is_null()) }
    }
}

#[inline(always)]
fn with<R>(event: impl FnOnce(&mut Checker) -> R) -> Option<R> {
    // SAFETY: the pointer is set only within `watch`, which borrows the checker.
    unsafe { CHECKER.get().as_ref() }.map(|checker| event(&mut checker.borrow_mut()))
}

/// Defines hooks whose work stays out of line.
macro_rules! hooks {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) = $event:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name($($argument: $type),*) {
            #[inline(never)]
            fn tell($($argument: $type),*) {
                with($event);
            }
            if is_on() {
                tell($($argument),*);
            }
        }
    )*};
}

hooks! {
    fn enter_block(number: u64) = |checker| checker.enter_block(number);
    /// The running block gives way to others, and has not finished.
    fn park_block() = Checker::park_block;
    /// The thread is numbered within its block.
    fn resume(thread: usize) = |checker| checker.resume(thread);
    fn wait(wait: Wait, site: Site) = |checker| checker.wait(wait, site);
    fn open_barrier() = Checker::open_barrier;
    fn complete_collective(lane: usize, width: usize) = |checker| checker.complete_collective(lane, width);
    fn read_absent_lane(lane: usize, site: Site) = |checker| checker.read_absent_lane(lane, site);
    fn fence(fence: Fence) = |checker| checker.fence(fence);
    fn note_iter(site: Site) = |checker| checker.note_iter(site);
    fn note_panic() = Checker::note_panic;
    fn atomic(address: usize, bytes: usize, kind: AccessKind, site: Site) =
        |checker| checker.access(address, bytes, kind, false, site);
}

macro_rules! plain_accesses {
    ($($name:ident: $kind:ident),*) => {$(
        /// The caller has tested [`is_on`], since only then does it compare values.
        #[inline(never)]
        pub(crate) fn $name(address: usize, bytes: usize, is_same_value: bool, site: Site) {
            // Apart, so that the short way saves no registers.
            #[inline(never)]
            fn in_full(address: usize, bytes: usize, is_same_value: bool, site: Site) {
                with(|checker| checker.access(address, bytes, AccessKind::$kind, is_same_value, site));
            }
            let alone = |checker: &mut Checker| checker.access_alone(address, bytes, AccessKind::$kind, is_same_value, site);
            if with(alone) == Some(None) {
                in_full(address, bytes, is_same_value, site);
            }
        }
    )*};
}
plain_accesses!(read: Read, write: Write);

/// For kernels whose threads never wait. It says whether to go on.
#[inline]
pub(crate) fn start_next_thread() -> bool {
    let start = |checker: &mut Checker| {
        checker.start_next_thread();
        !checker.has_found()
    };
    with(start).unwrap_or(false)
}

/// Where an iterator's adaptors have hidden the user's line, that of the thread's last `iter()`.
#[inline(always)]
pub(crate) fn site_of_iteration(caller: Site) -> Site {
    #[inline(never)]
    fn ask(caller: Site) -> Option<Site> {
        let is_in_core =
            ["/library/core/", r"\library\core\"].iter().any(|path| caller.file().contains(path));
        with(|checker| checker.last_iter())?.filter(|_| is_in_core)
    }
    if is_on() { ask(caller).unwrap_or(caller) } else { caller }
}

pub(crate) fn has_found() -> bool {
    with(|checker| checker.has_found()).unwrap_or(false)
}

/// The output with this number among a parameter's own.
#[inline]
pub(crate) fn add_buffer<T>(parameter: &'static str, number: usize, elements: *const [T]) {
    if is_on() {
        add(Checker::add_buffer, Region::new(Name::Buffer { parameter, number }, elements));
    }
}

/// An array of the running block, in which nothing is written yet.
#[inline]
pub(crate) fn add_array<T>(elements: &[T], site: Site) {
    if is_on() {
        add(Checker::add_array, Region::new(Name::Shared(site), elements));
    }
}

#[inline(never)]
fn add(to: fn(&mut Checker, Region), region: Region) {
    with(|checker| to(checker, region));
}
