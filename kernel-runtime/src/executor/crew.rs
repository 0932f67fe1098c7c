//! Lends work to rayon's pool, without ever waiting on the pool.
//!
//! A rayon worker that waits in `join` or `scope` runs other tasks meanwhile, and one of those may
//! want a lock that the launching code holds. Any other thread would wait until the pool is free.
//! Here the caller works too, and then waits only for the helpers that have started.

use std::sync::{Arc, PoisonError, RwLock, TryLockError::WouldBlock};
use std::time::{Duration, Instant};

/// A helper's last batch is short, and being woken after it would take about as long again.
const WORTH_WAITING: Duration = Duration::from_micros(100);

type Work<'a> = &'a (dyn Fn() + Sync);

/// Helpers hold the read lock while they work, and find `None` if they come too late.
struct Offer(Arc<RwLock<Option<Work<'static>>>>);

impl Drop for Offer {
    fn drop(&mut self) {
        let start = Instant::now();
        while start.elapsed() < WORTH_WAITING && matches!(self.0.try_write(), Err(WouldBlock)) {
            std::thread::yield_now();
        }
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Runs `work` here, and on up to `max_helpers` idle workers.
pub(super) fn share(max_helpers: u64, work: Work<'_>) {
    // SAFETY: the reference is used only under the read lock, and `Offer` takes it back under the
    // write lock before this function returns or unwinds.
    let lent = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
    let offer = Offer(Arc::new(RwLock::new(Some(lent))));
    for _ in 0..max_helpers {
        let offer = Arc::clone(&offer.0);
        rayon_core::spawn(move || {
            if let Ok(offer) = offer.try_read()
                && let Some(work) = *offer
            {
                work();
            }
        });
    }
    work();
}
