//! Keeps a launch from waiting for ever on what an earlier launch left spoiled, such as a lock that
//! a thread held when it panicked.
//!
//! The host may not know of that panic yet. So each queue has an *alarm* in mapped memory, which its
//! launches set when they panic, and which `rs_must_stop` reads. A loop cannot tell whether that
//! panic is why it waits. So it gives up only after very long, and with a panic of its own.

use super::Queue;
use crate::Result;
use crate::link::ALARM_IS_URGENT;
use std::sync::atomic::Ordering::Relaxed;

impl Queue {
    /// Has the alarm say whether the next work, which may wait for ever, `meets_poison`. It waits if
    /// there is any sign of a panic, after which the host knows. With the turn, and before any claim.
    #[inline(never)]
    pub(super) fn set_alarm(&self, meets_poison: impl Fn() -> Result<bool>) -> Result<()> {
        let alarm = self.alarm.alarm();
        if alarm.load(Relaxed) != 0 || meets_poison()? {
            self.finish()?;
            alarm.store(if meets_poison()? { ALARM_IS_URGENT } else { 0 }, Relaxed);
        }
        Ok(())
    }
}
