//! Retraces a method call's lookup, to have rustc confirm that nothing comes before the twin.
//!
//! Rust tries a receiver `X` as `X`, `&X` and `&mut X`, then dereferences it and tries again. Each
//! of those is a *step*, and three are a *level*. The twin tells which step it was found at. At each
//! step before that, a method that every type has must be the only one of its name.

use super::probe::any;
use super::{Call, Slot};
use crate::DeviceCell;
use std::marker::PhantomData;
use std::ops::Deref;

/// The steps of `X`, in a lookup whose twin takes a `Taken`. An `N` stands for each that the lookup
/// does not reach: its own method of the name comes before any trait's.
pub struct Level<X: ?Sized, Taken, N>(PhantomData<X>, PhantomData<(Taken, N)>);

/// Comes after the last level.
pub struct End<N>(PhantomData<N>);

/// The array that an element of an output is in ordinary Rust, whose methods come before a slice's.
pub struct Row<T, const LEN: usize>(PhantomData<T>);

impl<T, const LEN: usize> Slot<Row<T, LEN>> {
    /// Starts a lookup at the array in a cell.
    pub fn row(self, cell: &DeviceCell<[T; LEN]>) -> &DeviceCell<[T; LEN]> {
        cell
    }
}

impl<'a, T> Slot<Call<(), (), &'a [DeviceCell<T>]>> {
    /// Records the call of a method that has become a function of `cells`.
    pub fn on_cells(self, cells: &'a [DeviceCell<T>]) -> &'a [DeviceCell<T>] {
        cells
    }
}

impl<R, D, Taken, Real> Slot<Call<R, D, Taken, Real>> {
    /// Where the lookup of this call starts.
    pub fn first_level<X: ?Sized, N>(self, _receiver: Slot<X>, _: N) -> Level<X, Taken, N> {
        any()
    }

    /// Requires that no step had a method but the one that gives [`Absent`], and that all were seen.
    pub fn found_nothing(self, _: impl IsAbsent, _: impl HasEnded) {}
}

impl<Taken, N> Level<Taken, Taken, N> {
    /// The level's steps before the twin's, and the next level.
    pub fn steps(self) -> (N, N, N, End<N>) {
        any()
    }
}

/// The other cases of `steps`. Their receivers make rustc try them in this order.
macro_rules! cases {
    ($($name:ident $receiver:tt {
        $([$($generics:tt)*] $x:ty, $taken:ty => $steps:ty;)*
    })*) => {
        /// The traits that `steps` needs in scope.
        pub mod cases {
            pub use super::{$($name as _),*};
        }
        $(
            #[doc(hidden)]
            pub trait $name: Sized {
                type Steps<'a> where Self: 'a;
                fn steps<'a> $receiver -> Self::Steps<'a> {
                    any()
                }
            }
            $(impl<$($generics)*, N> $name for Level<$x, $taken, N> {
                type Steps<'a> = $steps where Self: 'a;
            })*
        )*
    };
}

type Passed<'a, X, Next> = (X, &'a X, &'a mut X, Next);

cases! {
    Borrowed(self) {
        [X] X, &X => (X, N, N, End<N>);
        [X] X, &mut X => (X, &'a X, N, End<N>);
    }
    BorrowedUnsized(&self) {
        [X: ?Sized] X, &X => (N, N, N, End<N>);
        [X: ?Sized] X, &mut X => (N, &'a X, N, End<N>);
    }
    Dereferenced(&mut self) {
        [T: ?Sized, A] &T, A => Passed<'a, &'a T, Level<T, A, N>>;
        [T: ?Sized, A] &mut T, A => Passed<'a, &'a mut T, Level<T, A, N>>;
        [T: ?Sized, A] *mut T, A => Passed<'a, *mut T, End<N>>;
        [T, A, const LEN: usize] [T; LEN], A => Passed<'a, [T; LEN], Level<[T], A, N>>;
        [T, A, const LEN: usize] DeviceCell<[T; LEN]>, A
            => Passed<'a, DeviceCell<[T; LEN]>, Level<Row<T, LEN>, A, N>>;
        [T, A, const LEN: usize] Row<T, LEN>, A
            => Passed<'a, [T; LEN], Level<[DeviceCell<T>], A, N>>;
    }
}

/// The last case is a `Deref` impl, which the compiler refuses.
impl<X: ?Sized, Taken, N> Deref for Level<X, Taken, N> {
    type Target = End<N>;

    fn deref(&self) -> &End<N> {
        any()
    }
}

impl<N> End<N> {
    /// No steps.
    pub fn steps(self) -> (N, N, N, Self) {
        any()
    }
}

/// A step whose receiver is an `R`.
pub struct Step<R: ?Sized>(PhantomData<R>);

/// Holds unless a method with this `NAME` applies as written, but not with the bounds that the mark has
/// added to its `Impl`. `Way` is an integer literal's type. An impl as written adds an `i8`, so that rustc
/// falls back to `i32`, which only the impl with all its bounds adds.
#[diagnostic::on_unimplemented(
    message = "Rust calls a method here whose impl GPU code cannot use",
    label = "a bound of that impl is met only by unmarked code",
    note = "put `#[gpu_device]` on the type's impls of the operators or standard traits that the bounds name"
)]
pub trait Offer<Impl, Way, const NAME: u64> {}

#[diagnostic::do_not_recommend]
impl<R: ?Sized, const NAME: u64> Offer<(), u8, NAME> for Step<R> {}

/// What a method gives that stands in for a missing one.
pub struct Absent;

type Absences = (Absent, Absent, Absent);

/// Only an [`Absent`] for each step of each level.
#[diagnostic::on_unimplemented(
    message = "Rust calls another method of this name than GPU code would",
    label = "an unmarked method comes first in the lookup",
    note = "put `#[gpu_device]` on the `impl` block of that method, and on its trait if it has one"
)]
pub trait IsAbsent {}

#[diagnostic::do_not_recommend]
impl IsAbsent for (Absences, Absences, Absences, Absences, Absences) {}

/// Only [`End`].
#[diagnostic::on_unimplemented(
    message = "in GPU code, a method call can go through at most four references",
    label = "write `*` before the receiver"
)]
pub trait HasEnded {}

#[diagnostic::do_not_recommend]
impl<N> HasEnded for End<N> {}

/// Confirms the calls of each method, each given by its slot, its receiver's and its own token.
#[doc(hidden)]
#[macro_export]
macro_rules! __confirm_lookups {
    ($($name:ident $key:literal [$($call:ident $receiver:ident $method:ident)*])*) => {{
        use $crate::__private::lookup::{self as __lookup, Absent as __Absent, cases::*};
        // rustc prints the name if another trait has the method at the same step, or if none has.
        trait NotForImport_PutGpuDeviceOnTheOtherCandidate: ::core::marker::Sized {
            $(fn $name<Impl, Way>(self, _: Way) -> __Absent
            where
                __lookup::Step<Self>: __lookup::Offer<Impl, Way, $key>,
            {
                __Absent
            })*
        }
        impl<Step> NotForImport_PutGpuDeviceOnTheOtherCandidate for Step {}
        struct __Nobody;
        impl __Nobody {
            $(fn $name(self, _: u8) -> __Absent { __Absent })*
        }
        $($($crate::__confirm_lookups!(@ $call $receiver $method a b c d e);)*)*
    }};
    (@ $call:ident $receiver:ident $method:ident $($found:ident)*) => {
        let mut level = $call.first_level($receiver, __Nobody);
        $(
            let (value, shared, unique, mut level) = level.steps();
            let $found = (value.$method(0), shared.$method(0), unique.$method(0));
        )*
        $call.found_nothing(($($found),*), level);
    };
}
pub use __confirm_lookups as confirm;
