//! Coroutines, each of which runs one of a kernel's threads after another.
//!
//! A thread holds a fiber from its start to its end, so threads that never wait share one stack.
//! Switches are inlined, since a return across one is always mispredicted.

use super::stacks::{Stack, Stacks};
use crate::Result;
use corosensei::{Coroutine, Yielder};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr;

/// Why a thread gave way.
#[derive(Clone, Copy)]
pub(super) enum Wait {
    Barrier,
    Collective { width_log2: u8 },
    Pause,
    Finished,
}

thread_local! {
    /// The running fiber's way back. It is null whenever no fiber is running.
    static YIELDER: Cell<*const Yielder<(), Wait>> = const { Cell::new(ptr::null()) };
    /// Tells idle fibers to return, which is far cheaper than unwinding them.
    static RETIRING: Cell<bool> = const { Cell::new(false) };
}

#[inline(always)]
pub(super) fn is_running() -> bool {
    !YIELDER.get().is_null()
}

#[inline(always)]
#[track_caller]
pub(super) fn suspend(wait: Wait) {
    // SAFETY: the pointer is set only while the fiber on whose stack it lies is running.
    let Some(yielder) = (unsafe { YIELDER.replace(ptr::null()).as_ref() }) else {
        super::not_cooperating()
    };
    yielder.suspend(wait);
    YIELDER.set(yielder);
}

/// Runs `work` as if outside a fiber, so that a wait in it panics and a pause does nothing.
#[inline]
pub(super) fn without_switching<R>(work: impl FnOnce() -> R) -> R {
    let yielder = YIELDER.replace(ptr::null());
    let result = work();
    YIELDER.set(yielder);
    result
}

/// Ends this fiber's thread, and says whether it has been given another.
#[inline(always)]
pub(in crate::executor) fn finish_thread() -> bool {
    suspend(Wait::Finished);
    !RETIRING.get()
}

pub(super) struct Fiber<'a> {
    coroutine: Box<Coroutine<(), Wait, (), Stack>>,
    body: PhantomData<&'a dyn Fn()>,
}

impl Fiber<'_> {
    /// Runs the thread until it waits. Its panic comes out here.
    #[inline(always)]
    pub fn resume(&mut self) -> Wait {
        self.coroutine.resume(()).as_yield().unwrap_or(Wait::Finished)
    }
}

/// The fibers of one OS thread that have no thread to run.
pub(super) struct Fibers<'a> {
    /// Runs threads until [`finish_thread`] says to stop.
    body: &'a dyn Fn(),
    idle: Vec<Fiber<'a>>,
    stacks: Stacks,
}

impl<'a> Fibers<'a> {
    pub fn new(body: &'a dyn Fn(), stacks: Stacks) -> Self {
        Self { body, idle: Vec::new(), stacks }
    }

    #[inline]
    pub fn take(&mut self) -> Result<Fiber<'a>> {
        self.idle.pop().map_or_else(|| self.create(), Ok)
    }

    #[cold]
    fn create(&mut self) -> Result<Fiber<'a>> {
        struct Leave;
        impl Drop for Leave {
            fn drop(&mut self) {
                YIELDER.set(ptr::null());
            }
        }
        let (stack, body) = (self.stacks.take()?, self.body);
        let run = move |yielder: &Yielder<(), Wait>, ()| {
            YIELDER.set(yielder);
            let _leave = Leave;
            body();
        };
        // SAFETY: the closure borrows only `body`, which outlives the fiber.
        let coroutine = Box::new(unsafe { Coroutine::with_stack_unchecked(stack, run) });
        Ok(Fiber { coroutine, body: PhantomData })
    }

    /// Takes back a fiber whose thread has finished.
    #[inline]
    pub fn put(&mut self, fiber: Fiber<'a>) {
        self.idle.push(fiber);
    }

    /// Takes back a fiber whose thread panicked or must stop.
    pub fn discard(&mut self, mut fiber: Fiber<'a>) {
        fiber.coroutine.force_unwind();
        self.stacks.put(fiber.coroutine.into_stack());
    }
}

impl Drop for Fibers<'_> {
    fn drop(&mut self) {
        RETIRING.set(true);
        while let Some(mut fiber) = self.idle.pop() {
            fiber.resume();
            self.discard(fiber);
        }
        RETIRING.set(false);
    }
}
