//! `PartialEq`, `PartialOrd` and `Ord`.

mod compound;
pub mod ordering;
mod primitive;
mod sequence;

use kernel_macros::gpu_library;
use std::cmp::Ordering;

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be compared with `{R}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl PartialEq`, or above the `#[derive(PartialEq)]`"
)]
pub trait PartialEqTwin<R: ?Sized = Self>: PartialEq<R> {
    fn eq(&self, other: &R) -> bool;

    fn ne(&self, other: &R) -> bool {
        !PartialEq::eq(self, other)
    }
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be ordered against `{R}` in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl PartialOrd`, or above the `#[derive(PartialOrd)]`"
)]
pub trait PartialOrdTwin<R: ?Sized = Self>: PartialOrd<R> + PartialEqTwin<R> {
    fn partial_cmp(&self, other: &R) -> Option<Ordering>;

    fn lt(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Ordering::Less))
    }

    fn le(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Ordering::Less | Ordering::Equal))
    }

    fn gt(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Ordering::Greater))
    }

    fn ge(&self, other: &R) -> bool {
        matches!(PartialOrd::partial_cmp(self, other), Some(Ordering::Greater | Ordering::Equal))
    }
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be ordered in GPU code",
    label = "the impl that this uses is not marked",
    note = "put `#[gpu_device]` above the `impl Ord`, or above the `#[derive(Ord)]`"
)]
pub trait OrdTwin: Ord + PartialOrdTwin {
    fn cmp(&self, other: &Self) -> Ordering;

    fn max(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { self } else { other }
    }

    fn min(self, other: Self) -> Self
    where
        Self: Sized,
    {
        if other < self { other } else { self }
    }

    fn clamp(self, min: Self, max: Self) -> Self
    where
        Self: Sized,
    {
        assert!(min <= max);
        if self < min {
            min
        } else if self > max {
            max
        } else {
            self
        }
    }
}
