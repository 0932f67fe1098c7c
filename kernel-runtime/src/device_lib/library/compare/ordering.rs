//! `Ordering`, `Reverse` and the functions of `core::cmp`.

use kernel_macros::gpu_library;
use std::cmp::{Ordering, Reverse};

#[gpu_library(foreign)]
#[derive(PartialEq, PartialOrd, Ord)]
#[repr(i8)]
enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

#[gpu_library(OrderingTwins)]
impl Ordering {
    fn is_eq(self) -> bool {
        matches!(self, Ordering::Equal)
    }

    fn is_ne(self) -> bool {
        !matches!(self, Ordering::Equal)
    }

    fn is_lt(self) -> bool {
        matches!(self, Ordering::Less)
    }

    fn is_gt(self) -> bool {
        matches!(self, Ordering::Greater)
    }

    fn is_le(self) -> bool {
        !matches!(self, Ordering::Greater)
    }

    fn is_ge(self) -> bool {
        !matches!(self, Ordering::Less)
    }

    fn reverse(self) -> Self {
        match self {
            Ordering::Less => Ordering::Greater,
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => Ordering::Less,
        }
    }

    fn then(self, other: Self) -> Self {
        if let Ordering::Equal = self { other } else { self }
    }

    fn then_with<F: FnOnce() -> Self>(self, other: F) -> Self {
        if let Ordering::Equal = self { other() } else { self }
    }
}

#[gpu_library(foreign)]
#[derive(PartialEq, Default)]
struct Reverse<T>(T);

#[gpu_library]
impl<T: PartialOrd> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        PartialOrd::partial_cmp(&other.0, &self.0)
    }

    fn lt(&self, other: &Self) -> bool {
        other.0 < self.0
    }

    fn le(&self, other: &Self) -> bool {
        other.0 <= self.0
    }

    fn gt(&self, other: &Self) -> bool {
        other.0 > self.0
    }

    fn ge(&self, other: &Self) -> bool {
        other.0 >= self.0
    }
}

#[gpu_library]
impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        Ord::cmp(&other.0, &self.0)
    }
}

#[gpu_library]
#[stands_for(std::cmp::min::<T>)]
pub fn min<T: Ord>(a: T, b: T) -> T {
    Ord::min(a, b)
}

#[gpu_library]
#[stands_for(std::cmp::max::<T>)]
pub fn max<T: Ord>(a: T, b: T) -> T {
    Ord::max(a, b)
}

#[gpu_library]
#[stands_for(std::cmp::min_by::<T, F>)]
pub fn min_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { b } else { a }
}

#[gpu_library]
#[stands_for(std::cmp::max_by::<T, F>)]
pub fn max_by<T, F: FnOnce(&T, &T) -> Ordering>(a: T, b: T, compare: F) -> T {
    if compare(&a, &b).is_gt() { a } else { b }
}

#[gpu_library]
#[stands_for(std::cmp::min_by_key::<T, F, K>)]
pub fn min_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { b } else { a }
}

#[gpu_library]
#[stands_for(std::cmp::max_by_key::<T, F, K>)]
pub fn max_by_key<T, F: FnMut(&T) -> K, K: Ord>(a: T, b: T, mut key: F) -> T {
    if key(&b) < key(&a) { a } else { b }
}
