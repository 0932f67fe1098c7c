//! The numbers that can be atomic, and the four accesses that every operation is on the CPU.

use super::Atomic;
use crate::Number;
use crate::executor;
use crate::executor::checked::{self, AccessKind};
use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

mod sealed {
    pub trait Bits: Copy {
        const IS_INTEGER: bool;
        fn to_word(self) -> u64;
        fn from_word(word: u64) -> Self;
        fn negated(self) -> Self;
    }
}

/// What an [`Atomic`] can hold: `u32`, `i32`, `u64`, `i64`, `usize`, `isize`, `f32` or `f64`.
#[diagnostic::on_unimplemented(
    message = "there is no `Atomic<{Self}>`",
    label = "cannot be atomic",
    note = "an atomic holds `u32`, `i32`, `u64`, `i64`, `usize`, `isize`, `f32` or `f64`; for a flag, use `u32`"
)]
pub trait AtomicNumber: Number + sealed::Bits {}

/// An [`AtomicNumber`] that has bitwise operations.
pub trait AtomicInteger: AtomicNumber {}

macro_rules! numbers {
    ($is_integer:literal, $negated:path; $($type:ty: $bits:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl AtomicNumber for $type {}

        impl sealed::Bits for $type {
            const IS_INTEGER: bool = $is_integer;

            #[inline]
            fn to_word(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }

            #[inline]
            fn from_word(word: u64) -> Self {
                Self::from_ne_bytes((word as $bits).to_ne_bytes())
            }

            #[inline]
            fn negated(self) -> Self {
                $negated(self)
            }
        }
    )*};
}
numbers!(true, Self::wrapping_neg; u32: u32, i32: u32, u64: u64, i64: u64, usize: u64, isize: u64);
numbers!(false, std::ops::Neg::neg; f32: u32, f64: u64);

impl AtomicInteger for u32 {}
impl AtomicInteger for i32 {}
impl AtomicInteger for u64 {}
impl AtomicInteger for i64 {}
impl AtomicInteger for usize {}
impl AtomicInteger for isize {}

/// Evaluates `$body` with `$bits` as `std`'s atomic of the right size.
macro_rules! with_bits {
    ($atomic:expr, |$bits:ident| $body:expr) => {
        if size_of::<T>() == 4 {
            // SAFETY: the number is live and aligned, and every access to it is such an atomic.
            let $bits = unsafe { AtomicU32::from_ptr($atomic.0.get().cast()) };
            $body
        } else {
            // SAFETY: as above.
            let $bits = unsafe { AtomicU64::from_ptr($atomic.0.get().cast()) };
            $body
        }
    };
}

#[allow(clippy::useless_conversion, reason = "only one of the two sizes needs it")]
impl<T: AtomicNumber> Atomic<T> {
    #[inline]
    #[track_caller]
    pub(super) fn read_on_cpu(&self) -> T {
        self.pause(0);
        self.check(AccessKind::AtomicLoad);
        T::from_word(with_bits!(self, |bits| bits.load(Relaxed).into()))
    }

    #[inline]
    #[track_caller]
    pub(super) fn write_on_cpu(&self, value: T) {
        self.check(AccessKind::AtomicStore);
        // It may release a lock, which is the time to let others run.
        let old = with_bits!(self, |bits| {
            let old = bits.load(Relaxed);
            bits.store(value.to_word() as _, Relaxed);
            old.into()
        });
        self.pause(value.to_word().wrapping_sub(old));
    }

    #[inline]
    #[track_caller]
    pub(super) fn add_on_cpu(&self, value: T) -> T {
        if !T::IS_INTEGER || value.to_word() == 0 {
            return self.change_on_cpu(|old| Some(old.plus(value)));
        }
        self.check(AccessKind::AtomicUpdate);
        let old = with_bits!(self, |bits| bits.fetch_add(value.to_word() as _, Relaxed).into());
        self.pause(value.to_word());
        T::from_word(old)
    }

    #[inline]
    #[track_caller]
    pub(super) fn change_on_cpu(&self, change: impl Fn(T) -> Option<T>) -> T {
        let old = T::from_word(with_bits!(self, |bits| {
            let change = |old| Some(change(T::from_word(u64::from(old)))?.to_word() as _);
            bits.fetch_update(Relaxed, Relaxed, change).unwrap_or_else(|old| old).into()
        }));
        let new = change(old);
        self.check(if new.is_some() { AccessKind::AtomicUpdate } else { AccessKind::AtomicLoad });
        self.pause(new.map_or(0, |new| new.to_word().wrapping_sub(old.to_word())));
        old
    }

    #[inline(always)]
    #[track_caller]
    fn pause(&self, change: u64) {
        executor::pause(self.0.get().addr(), change as u32);
    }

    #[inline(always)]
    #[track_caller]
    fn check(&self, kind: AccessKind) {
        checked::atomic(self.0.get().addr(), size_of::<T>(), kind, Location::caller());
    }
}
