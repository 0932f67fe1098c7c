//! `Bound` and `RangeBounds`, and the panic for a range that a slice does not have.

use crate::device_lib::library::model::model;
use kernel_macros::gpu_library;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::{
    Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive,
};

#[gpu_library(foreign)]
#[derive(PartialEq)]
enum Bound<T> {
    Included(T),
    Excluded(T),
    Unbounded,
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as a range in GPU code",
    note = "if it is yours, put `#[gpu_device]` above the `impl RangeBounds`"
)]
pub trait RangeBoundsTwin<T: ?Sized>: RangeBounds<T> {
    fn start_bound(&self) -> Bound<&T>;

    fn end_bound(&self) -> Bound<&T>;

    fn contains<U: ?Sized + PartialOrd<T>>(&self, item: &U) -> bool
    where
        T: PartialOrd<U>,
    {
        let is_after_start = match RangeBounds::start_bound(self) {
            Included(start) => *start <= *item,
            Excluded(start) => *start < *item,
            Unbounded => true,
        };
        is_after_start
            && match RangeBounds::end_bound(self) {
                Included(end) => *item <= *end,
                Excluded(end) => *item < *end,
                Unbounded => true,
            }
    }
}

#[gpu_library]
fn borrowed<T>(bound: &Bound<T>) -> Bound<&T> {
    match bound {
        Included(value) => Included(value),
        Excluded(value) => Excluded(value),
        Unbounded => Unbounded,
    }
}

macro_rules! range_bounds {
    ($($type:ty: |$range:ident| $start:expr, $end:expr;)*) => {$(
        #[gpu_library]
        impl<T> RangeBounds<T> for $type {
            fn start_bound(&self) -> Bound<&T> {
                let $range = self;
                $start
            }

            fn end_bound(&self) -> Bound<&T> {
                let $range = self;
                $end
            }
        }
    )*};
}

range_bounds! {
    Range<T>: |range| Included(&range.start), Excluded(&range.end);
    RangeFrom<T>: |range| Included(&range.start), Unbounded;
    RangeTo<T>: |range| Unbounded, Excluded(&range.end);
    RangeToInclusive<T>: |range| Unbounded, Included(&range.end);
    RangeFull: |range| Unbounded, Unbounded;
    RangeInclusive<T>: |range| Included(&model(range).start),
        if model(range).exhausted { Excluded(&model(range).end) } else { Included(&model(range).end) };
    (Bound<T>, Bound<T>): |range| borrowed(&range.0), borrowed(&range.1);
}

/// The indices that `range` selects among `len`, or else the two numbers to [`fail`] with.
#[gpu_library]
pub fn resolve<R: RangeBounds<usize>>(range: &R, len: usize) -> Result<Range<usize>, Range<usize>> {
    let end = match range.end_bound() {
        Unbounded => len,
        Included(&last) if last < len => last + 1,
        Excluded(&end) if end <= len => end,
        Included(&end) | Excluded(&end) => return Err(0..end),
    };
    match range.start_bound() {
        Unbounded => Ok(0..end),
        Included(&start) if start <= end => Ok(start..end),
        Excluded(&before) if before < end => Ok(before + 1..end),
        Included(&start) | Excluded(&start) => Err(start..end),
    }
}

#[gpu_library]
pub fn fail(start: usize, end: usize, len: usize) -> ! {
    assert!(start <= len, "range start index {start} out of range for slice of length {len}");
    assert!(start <= end, "slice index starts at {start} but ends at {end}");
    panic!("range end index {end} out of range for slice of length {len}")
}
