//! Who holds a queue: each host thread has one on each GPU, and so has each `Stream`.

use super::{Context, Queue};
use crate::{Result, Stream};
use kernel_support::lock;
use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

/// The queue of a [`Stream`], whose turn goes to one thread at a time.
pub(crate) struct Lease {
    pub queue: &'static Queue,
    turn: Mutex<()>,
}

impl Lease {
    pub fn new(context: &'static Context) -> Result<Self> {
        context.check()?;
        let queue = acquire(context)?;
        queue.is_named.store(true, Relaxed);
        Ok(Self { queue, turn: Mutex::new(()) })
    }

    /// # Safety
    /// `raw` is a stream of this GPU, and stays so until the lease has been dropped.
    pub unsafe fn borrowing(context: &'static Context, raw: usize) -> Result<Self> {
        let lease = Self::new(context)?;
        // SAFETY: the caller's promise.
        unsafe { lease.queue.move_to(raw) }.map(|()| lease)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.queue.go_home();
        self.queue.release();
    }
}

/// Releasing makes no driver call, so it is safe however late a thread or the process exits.
struct Defaults(RefCell<Vec<&'static Queue>>);

impl Drop for Defaults {
    fn drop(&mut self) {
        LATEST.set(None);
        self.0.get_mut().iter().for_each(|queue| queue.release());
    }
}

thread_local! {
    static DEFAULTS: Defaults = const { Defaults(RefCell::new(Vec::new())) };
    /// The default queue that was used last. With no destructor, reading it is one load.
    static LATEST: Cell<Option<&'static Queue>> = const { Cell::new(None) };
}

impl Context {
    /// Runs `work` with the turn of a stream of this GPU, or of this thread's default one. It must
    /// not ask for the same `Stream`'s turn again.
    #[inline(always)]
    pub fn with_queue<T>(
        &'static self,
        stream: Option<&Stream>,
        work: impl FnOnce(&'static Queue) -> Result<T>,
    ) -> Result<T> {
        self.check()?;
        let (queue, _turn) = match (stream.and_then(|stream| stream.lease.as_ref()), LATEST.get()) {
            (None, Some(queue)) if ptr::eq(queue.context, self) => (queue, None),
            (None, _) => return with_another_default(self, work),
            (Some(lease), _) => (lease.queue, Some(lock(&lease.turn))),
        };
        work(queue)
    }

    /// Waits for the work of every `Stream`, dropped ones too.
    pub fn finish_named_streams(&self) -> Result<()> {
        let is_named = |queue: &&Queue| queue.is_named.load(Relaxed);
        let named: Vec<_> = lock(&self.queues).iter().copied().filter(is_named).collect();
        named.into_iter().try_for_each(Queue::finish)
    }
}

/// Whether it is a default queue of this thread.
pub(super) fn is_default(queue: &Queue) -> bool {
    let holds = |defaults: &Defaults| defaults.0.borrow().contains(&queue);
    DEFAULTS.try_with(holds).unwrap_or(false)
}

#[cold]
fn with_another_default<T>(
    context: &'static Context,
    work: impl FnOnce(&'static Queue) -> Result<T>,
) -> Result<T> {
    if let Ok(leased) = DEFAULTS.try_with(|defaults| defaults.on(context)) {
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

impl Defaults {
    fn on(&self, context: &'static Context) -> Result<&'static Queue> {
        let mut queues = self.0.borrow_mut();
        if let Some(queue) = queues.iter().find(|queue| ptr::eq(queue.context, context)) {
            return Ok(queue);
        }
        let queue = acquire(context)?;
        queues.push(queue);
        Ok(queue)
    }
}

fn acquire(context: &'static Context) -> Result<&'static Queue> {
    /// Each can cost a driver call.
    const MOST_TRIES: usize = 8;
    let mut released = lock(&context.released);
    for _ in 0..released.len().min(MOST_TRIES) {
        if let Some(queue) = released.pop_back_if(|queue| queue.try_adopt()) {
            return Ok(queue);
        }
        released.rotate_right(1);
    }
    drop(released);
    let queue = Box::leak(Box::new(Queue::new(context)?));
    lock(&context.queues).push(queue);
    Ok(queue)
}
