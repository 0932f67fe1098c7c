//! The loop over threads, which is compiled round each stretch of a split kernel.

use super::Thread;
use super::ranges::ThreadRange;
use super::thread::Frame;
use super::thread_array::Line;
use crate::executor::features::with_features;
use crate::executor::{checked, position};

/// How far a thread loop has come, which tells the thread that panicked.
#[derive(Default)]
pub(super) struct Cursor {
    pub thread: usize,
    pub round: usize,
}

pub(super) trait ThreadLoop {
    /// As parameters, the references are known not to overlap the kernel's memory.
    ///
    /// # Safety
    /// The processor must have the features, and `Checked` must be off.
    unsafe fn run(
        &self,
        frame: &Frame,
        ranges: &[ThreadRange],
        arena: &mut [Line],
        cursor: &mut Cursor,
    );
}

/// What a stretch gives: nothing, or for the body of an open loop whether the thread goes on.
pub trait Turn {
    /// Whether it is the second.
    const IS_OPEN: bool;

    /// Whether the thread goes on.
    fn goes_on(self) -> bool;
}

impl Turn for () {
    const IS_OPEN: bool = false;

    #[inline(always)]
    fn goes_on(self) -> bool {
        true
    }
}

impl Turn for bool {
    const IS_OPEN: bool = true;

    #[inline(always)]
    fn goes_on(self) -> bool {
        self
    }
}

/// A stretch of a kernel.
///
/// - `CALLS`: it may call what looks up the thread's position, or the checker.
/// - `IN_PLACE`: it reads and writes one array.
/// - `LOOPS`: it is the body of each range's [`Rounds`](super::ranges::Rounds).
pub(super) struct Stretch<F, const CALLS: bool, const IN_PLACE: bool, const LOOPS: bool>(pub F);

impl<F: Fn(Thread<'_>) -> T, T: Turn, const CALLS: bool, const IN_PLACE: bool, const LOOPS: bool>
    ThreadLoop for Stretch<F, CALLS, IN_PLACE, LOOPS>
{
    with_features! {
        unsafe fn run(&self, frame: &Frame, ranges: &[ThreadRange], arena: &mut [Line], cursor: &mut Cursor) {
            let arena = arena.as_mut_ptr().cast();
            // Copied out, a range's fields are known not to change.
            for &ThreadRange { first, len: whole, at, rounds } in ranges {
                if CALLS {
                    position::set_thread(at);
                }
                let mut round = rounds.index;
                while !LOOPS || round < rounds.end {
                    let is_short = LOOPS && rounds.rises && rounds.end - round < whole;
                    let len = if is_short { rounds.end - round } else { whole };
                    // LLVM leaves the last turn of a loop that can panic to scalar code, and with it
                    // a whole vector's worth. So there is a spare turn, unless it would make the
                    // parts of an array seem to overlap.
                    let turns = if CALLS || IN_PLACE || T::IS_OPEN { len } else { len.wrapping_add(frame.one) };
                    cursor.round = round;
                    let (mut place, mut goes_on) = (0, false);
                    while place < turns {
                        let thread = Thread { frame, first, at, place, round, arena, alike: None };
                        cursor.thread = thread.number();
                        if place == len {
                            break;
                        } else if CALLS {
                            position::set_global_x(position::inside(thread.global(0).wrapping_add(place)));
                            // SAFETY: the caller says so.
                            unsafe { checked::assume_off() };
                        }
                        goes_on |= self.0(thread).goes_on();
                        place += 1;
                    }
                    if !LOOPS || T::IS_OPEN && !goes_on {
                        break;
                    }
                    let (next, has_wrapped) = round.overflowing_add(rounds.step);
                    round = if has_wrapped && !rounds.wraps { usize::MAX } else { next };
                }
            }
        }
    }
}
