//! Keeps hipRTC from dividing a loop's range by its stride, which it can get wrong.
//!
//! Its options stop all but two ways to that. A hint to unroll has it count the turns at any cost, and
//! so does a loop that it could then delete.

use super::{Writer, needs_panic};
use crate::link::ir::Loop;

impl Writer<'_> {
    /// What goes before the loop. A check that fails can end it too.
    pub(super) fn unroll_hint(&self, it: &Loop, is_plain: bool) -> String {
        let Some(times) = it.unroll.map(|times| times.min(i32::MAX.into())) else {
            return String::new();
        };
        let needs_no_division = is_plain && !needs_panic(&it.body, self.callees);
        match (times, times == 1 || needs_no_division) {
            (0, true) => "_Pragma(\"unroll\") ".into(),
            (0, false) => "rs_unroll_strided_fully ".into(),
            (_, true) => format!("_Pragma(\"unroll {times}\") "),
            (_, false) => format!("rs_unroll_strided(\"unroll {times}\") "),
        }
    }
}

/// Whether counting its turns takes no division. One that `shifts` steps its test's counter by a power of two.
pub(super) fn is_plain(it: &Loop, shifts: bool) -> bool {
    shifts && it.is_counted && it.ways_out() == 1
}
