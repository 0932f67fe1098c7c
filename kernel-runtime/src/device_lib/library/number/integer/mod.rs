//! The methods of integers.
//!
//! Most come in families that follow from the `overflowing_` form. Sums that cannot overflow are
//! written as `wrapping_`, which spares a debug build the check.

pub mod arithmetic;
pub mod bits;
pub mod division;
pub mod powers;
pub mod signed;
pub mod unsigned;

use super::Integer;
use kernel_macros::gpu_library;

/// The `checked_` form of an `overflowing_` result.
#[gpu_library]
fn checked<T>(result: (T, bool)) -> Option<T> {
    if result.1 { None } else { Some(result.0) }
}

/// The `saturating_` form of an `overflowing_` result, given the side on which it would overflow.
#[gpu_library]
fn saturated<T: Integer>(result: (T, bool), is_too_low: bool) -> T {
    let limit = if is_too_low { T::MIN } else { T::MAX };
    if result.1 { limit } else { result.0 }
}

/// Defines functions that give the `strict_` form of an `overflowing_` result.
macro_rules! strict {
    ($($name:ident $message:literal)*) => {$(
        #[gpu_library]
        fn $name<T>(result: (T, bool)) -> T {
            assert!(!result.1, $message);
            result.0
        }
    )*};
}

strict! {
    strict_sum "attempt to add with overflow"
    strict_difference "attempt to subtract with overflow"
    strict_product "attempt to multiply with overflow"
    strict_negation "attempt to negate with overflow"
}
