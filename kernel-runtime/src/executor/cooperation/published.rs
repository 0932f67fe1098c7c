//! Lets the coroutine that does a collective's work call each other thread's own closure.

use super::{board, fiber};

/// A value that the other threads of the block can see until this is dropped, which it always is.
pub(crate) struct Published<'a, F> {
    own: &'a F,
    /// The thread whose seat shows it. Without coroutines or captures, all threads' are the same.
    seat: Option<usize>,
}

impl<'a, F> Published<'a, F> {
    #[inline]
    pub fn new(own: &'a F) -> Self {
        let show = |board: &board::Board| {
            board.seat().published.set(Some((typeid::of::<F>(), std::ptr::from_ref(own).cast())));
            board.thread.get()
        };
        Self { own, seat: (size_of::<F>() > 0 && fiber::is_running()).then(|| board::with(show)) }
    }

    #[inline]
    pub fn is_one_of_many(&self) -> bool {
        self.seat.is_some()
    }

    /// If `thread` has published no such value, this one's stands in. `look` must not wait.
    #[inline]
    pub fn with_that_of<R>(&self, thread: usize, look: impl FnOnce(&F) -> R) -> R {
        let published =
            self.seat.and_then(|_| board::with(|board| board.seats[thread].published.get()));
        let theirs = match published.filter(|(id, _)| *id == typeid::of::<F>()) {
            // SAFETY: its thread is suspended, or is this one, and takes it back before it goes.
            Some((_, theirs)) => unsafe { &*theirs.cast() },
            None => self.own,
        };
        fiber::without_switching(|| look(theirs))
    }
}

impl<F> Drop for Published<'_, F> {
    #[inline]
    fn drop(&mut self) {
        if let Some(seat) = self.seat {
            board::if_any(|board| board.seats[seat].published.set(None));
        }
    }
}
