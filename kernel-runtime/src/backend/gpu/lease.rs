//! Gives each host thread a queue of its own on each GPU, for as long as the thread lives.

use super::{Context, Queue};
use crate::Result;
use crate::backend::lock;
use std::cell::{Cell, RefCell};
use std::ptr;

/// Releasing makes no driver call, so it is safe however late a thread or the process exits.
struct Leases(RefCell<Vec<&'static Queue>>);

impl Drop for Leases {
    fn drop(&mut self) {
        LATEST.set(None);
        self.0.get_mut().iter().for_each(|queue| queue.release());
    }
}

thread_local! {
    static LEASES: Leases = const { Leases(RefCell::new(Vec::new())) };
    /// The lease that was used last. With no destructor, reading it is one load.
    static LATEST: Cell<Option<&'static Queue>> = const { Cell::new(None) };
}

#[inline]
pub(super) fn with_queue<T>(
    context: &'static Context,
    work: impl FnOnce(&'static Queue) -> Result<T>,
) -> Result<T> {
    match LATEST.get() {
        Some(queue) if ptr::eq(queue.context, context) => work(queue),
        _ => with_another_queue(context, work),
    }
}

#[cold]
fn with_another_queue<T>(
    context: &'static Context,
    work: impl FnOnce(&'static Queue) -> Result<T>,
) -> Result<T> {
    if let Ok(leased) = LEASES.try_with(|leases| leases.on(context)) {
        let queue = leased?;
        LATEST.set(Some(queue));
        return work(queue);
    }
    // The thread is running its last destructors, so this call is its only chance to hear a panic.
    let queue = acquire(context)?;
    let outcome = work(queue).and_then(|value| queue.synchronize().map(|()| value));
    queue.release();
    outcome
}

impl Leases {
    fn on(&self, context: &'static Context) -> Result<&'static Queue> {
        let mut leases = self.0.borrow_mut();
        if let Some(queue) = leases.iter().find(|queue| ptr::eq(queue.context, context)) {
            return Ok(queue);
        }
        let queue = acquire(context)?;
        leases.push(queue);
        Ok(queue)
    }
}

fn acquire(context: &'static Context) -> Result<&'static Queue> {
    let mut queues = lock(&context.queues);
    if let Some(queue) = queues.iter().find(|queue| queue.try_adopt()) {
        return Ok(queue);
    }
    let queue = Queue::new(context, queues.len())
        .map_err(|error| context.failed("create a stream", &error))?;
    let queue = Box::leak(Box::new(queue));
    queues.push(queue);
    Ok(queue)
}
