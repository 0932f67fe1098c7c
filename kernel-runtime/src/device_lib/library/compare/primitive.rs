//! Comparisons of primitives and pointers. The compiler writes their operators itself, so nothing
//! here recurses.

use super::{OrdTwin, PartialEqTwin, PartialOrdTwin};
use crate::describe::{Call, Describe};
use kernel_macros::gpu_library;
use std::cmp::Ordering;
use std::fmt::Debug;

#[gpu_library]
fn equal<T: PartialEq>(left: &T, right: &T) -> bool {
    *left == *right
}

#[gpu_library]
fn partial_order<T: PartialOrd>(left: &T, right: &T) -> Option<Ordering> {
    if *left < *right {
        Some(Ordering::Less)
    } else if *left == *right {
        Some(Ordering::Equal)
    } else if *left > *right {
        Some(Ordering::Greater)
    } else {
        None
    }
}

#[gpu_library]
fn total_order<T: PartialOrd>(left: &T, right: &T) -> Ordering {
    if *left < *right {
        Ordering::Less
    } else if *left == *right {
        Ordering::Equal
    } else {
        Ordering::Greater
    }
}

#[gpu_library]
fn some_order<T: PartialOrd>(left: &T, right: &T) -> Option<Ordering> {
    Some(total_order(left, right))
}

#[gpu_library]
fn clamped<T: Ord + Debug>(value: T, min: T, max: T) -> T {
    assert!(min <= max, "min > max. min = {min:?}, max = {max:?}");
    value.max(min).min(max)
}

// One impl for every primitive would overlap with those for references. These only pass the
// generic twins on, so they cost rustc little.
macro_rules! partially_ordered {
    ($order:ident for $($type:ty $(where $generic:ident)?),*) => {$(
        impl $(<$generic>)? PartialEqTwin for $type {
            fn eq_on_gpu(&self, other: &Self) -> Call<bool, impl Describe, &Self> {
                equal::on_gpu(self, other).forwarded()
            }
        }

        impl $(<$generic>)? PartialOrdTwin for $type {
            fn partial_cmp_on_gpu(&self, other: &Self) -> Call<Option<Ordering>, impl Describe, &Self> {
                $order::on_gpu(self, other).forwarded()
            }
        }
    )*};
}

macro_rules! ordered {
    ($more:tt for $($type:ty $(where $generic:ident)?),*) => {$(
        ordered!(@one $more $type $(where $generic)?);
    )*};
    (@one { $($more:tt)* } $type:ty $(where $generic:ident)?) => {
        partially_ordered!(some_order for $type $(where $generic)?);

        impl $(<$generic>)? OrdTwin for $type {
            fn cmp_on_gpu(&self, other: &Self) -> Call<Ordering, impl Describe, &Self> {
                total_order::on_gpu(self, other).forwarded()
            }

            $($more)*
        }
    };
}

partially_ordered!(partial_order for f32, f64);
ordered!({} for bool, *const T where T, *mut T where T);
ordered!({
    fn clamp_on_gpu(self, min: Self, max: Self) -> Call<Self, impl Describe, Self> {
        clamped::on_gpu(self, min, max).forwarded()
    }
} for u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, char);
