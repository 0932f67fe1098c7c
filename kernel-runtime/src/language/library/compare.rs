//! `PartialEq` and `PartialOrd`.

use super::operators::Primitive;
use kernel_macros::gpu_library;
use std::cmp::Ordering;
// Under other names, so that these bounds gain no twins.
use std::cmp::{PartialEq as RealPartialEq, PartialOrd as RealPartialOrd};

#[gpu_library(foreign)]
#[repr(i8)]
enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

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
#[diagnostic::do_not_recommend]
impl<T: Primitive + RealPartialEq> PartialEq for T {
    fn eq(&self, other: &T) -> bool {
        *self == *other
    }
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<T: Primitive + RealPartialOrd> PartialOrd for T {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        if *self < *other {
            Some(Ordering::Less)
        } else if *self == *other {
            Some(Ordering::Equal)
        } else if *self > *other {
            Some(Ordering::Greater)
        } else {
            None
        }
    }
}
