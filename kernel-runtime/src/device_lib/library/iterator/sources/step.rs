//! Counting up and down in the types that ranges iterate over.

use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::operators::Primitive;
use crate::device_lib::library::traits::PartialOrdTwin;
use kernel_macros::gpu_library;

/// An integer or `char`. `core`'s own trait for them is unstable.
pub trait Step: Primitive + PartialOrdTwin + crate::DeviceValue {
    /// The greatest value.
    const LAST: Self;
    /// Whether two values can be more than `usize::MAX` apart.
    const IS_WIDE: bool = size_of::<Self>() > size_of::<usize>();
    /// Whether counting jumps over the surrogates.
    const IS_CHAR: bool = false;
}

macro_rules! integers {
    ($($type:ty)*) => {$(impl Step for $type { const LAST: Self = Self::MAX; })*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Step for char {
    const LAST: Self = Self::MAX;
    const IS_CHAR: bool = true;
}

const FIRST_SURROGATE: usize = 0xD800;
const SURROGATES: usize = 0x800;
const AFTER_SURROGATES: usize = FIRST_SURROGATE + SURROGATES;

#[gpu_library]
#[intrinsic(Cast)]
fn low_bits<T>(value: T) -> usize;

#[gpu_library]
#[intrinsic(WrappingAdd)]
fn plus<T>(value: T, count: usize) -> T;

#[gpu_library]
#[intrinsic(WrappingSub)]
fn minus<T>(value: T, count: usize) -> T;

/// Whether the surrogates start after `low`, and no later than `high`.
#[gpu_library]
fn spans_surrogates<T>(low: T, high: T) -> bool {
    low_bits(low) < FIRST_SURROGATE && low_bits(high) >= FIRST_SURROGATE
}

/// The value that comes `count` steps later. An integer wraps.
#[gpu_library]
pub fn after<T: Step>(value: T, count: usize) -> T {
    let later = plus(value, count);
    if T::IS_CHAR && spans_surrogates(value, later) { plus(later, SURROGATES) } else { later }
}

/// The value that comes `count` steps earlier.
#[gpu_library]
pub fn before<T: Step>(value: T, count: usize) -> T {
    let earlier = minus(value, count);
    if T::IS_CHAR && low_bits(value) >= AFTER_SURROGATES && low_bits(earlier) < AFTER_SURROGATES {
        return minus(earlier, SURROGATES);
    }
    earlier
}

/// The number of steps from `low` to `high`, which is no less, as a size hint.
#[gpu_library]
pub fn steps<T: Step>(low: T, high: T) -> SizeHint {
    let mut count = low_bits(high).wrapping_sub(low_bits(low));
    if T::IS_WIDE && plus(low, count) != high {
        return (usize::MAX, None);
    }
    if T::IS_CHAR && spans_surrogates(low, high) {
        count -= SURROGATES;
    }
    (count, Some(count))
}

/// Whether `high` is at least `count` steps above `low`, which is no greater.
#[gpu_library]
pub fn has_room<T: Step>(low: T, high: T, count: usize) -> bool {
    steps(low, high).0 >= count
}
