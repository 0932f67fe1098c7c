//! Comparisons of references and tuples.

use kernel_macros::gpu_library;
use std::cmp::Ordering;
use std::marker::PhantomData;

macro_rules! equal_references {
    ($($left:ty, $right:ty;)*) => {$(
        #[gpu_library]
        impl<'a, 'b, A: ?Sized + PartialEq<B>, B: ?Sized> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool {
                **self == **other
            }

            fn ne(&self, other: &$right) -> bool {
                **self != **other
            }
        }
    )*};
}
equal_references! { &'a A, &'b B; &'a A, &'b mut B; &'a mut A, &'b B; &'a mut A, &'b mut B; }

macro_rules! ordered_references {
    ($($left:ty, $right:ty;)*) => {$(
        #[gpu_library]
        impl<'a, 'b, A: ?Sized + PartialOrd<B>, B: ?Sized> PartialOrd<$right> for $left {
            fn partial_cmp(&self, other: &$right) -> Option<Ordering> {
                PartialOrd::partial_cmp(&**self, &**other)
            }

            fn lt(&self, other: &$right) -> bool {
                **self < **other
            }

            fn le(&self, other: &$right) -> bool {
                **self <= **other
            }

            fn gt(&self, other: &$right) -> bool {
                **self > **other
            }

            fn ge(&self, other: &$right) -> bool {
                **self >= **other
            }
        }

        #[gpu_library]
        impl<'a, A: ?Sized + Ord> Ord for $left {
            fn cmp(&self, other: &Self) -> Ordering {
                Ord::cmp(&**self, &**other)
            }
        }
    )*};
}
ordered_references! { &'a A, &'b B; &'a mut A, &'b mut B; }

/// Whether a field that is not a tuple's last settles `<` and `<=`, or else `>` and `>=`, and how.
#[gpu_library]
fn settled<T: PartialOrd>(left: &T, right: &T, asks_less: bool) -> Option<bool> {
    // The vendors' compilers do not reduce a test of an `Ordering` to this.
    if intrinsic!(takes_any_bits, *left) {
        let answer = if asks_less { *left < *right } else { *left > *right };
        return if *left == *right { None } else { Some(answer) };
    }
    match PartialOrd::partial_cmp(left, right) {
        Some(Ordering::Equal) => None,
        Some(Ordering::Less) => Some(asks_less),
        Some(Ordering::Greater) => Some(!asks_less),
        None => Some(false),
    }
}

/// Compares field by field, with the methods that `core` calls. `$free` takes no part.
macro_rules! lexicographic {
    ($($type:ty { $($index:tt: $field:ident)* } $([$($first:tt)*] $last:tt)? $(where $free:ident)?;)*) => {$(
        #[gpu_library]
        impl<$($field: PartialEq,)* $($free: ?Sized)?> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                $(self.$index == other.$index &&)* true
            }

            fn ne(&self, other: &Self) -> bool {
                $(self.$index != other.$index ||)* false
            }
        }

        #[gpu_library]
        impl<$($field: PartialOrd,)* $($free: ?Sized)?> PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                $(match PartialOrd::partial_cmp(&self.$index, &other.$index) {
                    Some(Ordering::Equal) => {}
                    order => return order,
                })*
                Some(Ordering::Equal)
            }

            $(
                fn lt(&self, other: &Self) -> bool {
                    $(if let Some(it) = settled(&self.$first, &other.$first, true) { return it; })*
                    self.$last < other.$last
                }

                fn le(&self, other: &Self) -> bool {
                    $(if let Some(it) = settled(&self.$first, &other.$first, true) { return it; })*
                    self.$last <= other.$last
                }

                fn gt(&self, other: &Self) -> bool {
                    $(if let Some(it) = settled(&self.$first, &other.$first, false) { return it; })*
                    self.$last > other.$last
                }

                fn ge(&self, other: &Self) -> bool {
                    $(if let Some(it) = settled(&self.$first, &other.$first, false) { return it; })*
                    self.$last >= other.$last
                }
            )?
        }

        #[gpu_library]
        impl<$($field: Ord,)* $($free: ?Sized)?> Ord for $type {
            fn cmp(&self, other: &Self) -> Ordering {
                $(match Ord::cmp(&self.$index, &other.$index) {
                    Ordering::Equal => {}
                    order => return order,
                })*
                Ordering::Equal
            }
        }
    )*};
}

// Longer tuples are seldom compared, and every user would wait for them to compile.
lexicographic! {
    PhantomData<T> {} where T;
    () {};
    (A,) { 0: A } [] 0;
    (A, B) { 0: A 1: B } [0] 1;
    (A, B, C) { 0: A 1: B 2: C } [0 1] 2;
    (A, B, C, D) { 0: A 1: B 2: C 3: D } [0 1 2] 3;
    (A, B, C, D, E) { 0: A 1: B 2: C 3: D 4: E } [0 1 2 3] 4;
    (A, B, C, D, E, F) { 0: A 1: B 2: C 3: D 4: E 5: F } [0 1 2 3 4] 5;
}
