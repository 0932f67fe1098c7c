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

/// Compares field by field. `$free` is a type parameter that takes no part.
macro_rules! lexicographic {
    ($($type:ty { $($index:tt: $field:ident)* } $($free:ident)?;)*) => {$(
        #[gpu_library]
        impl<$($field: PartialEq,)* $($free: ?Sized)?> PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                $(self.$index == other.$index &&)* true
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

            // The vendors' compilers do not reduce a test of an `Ordering` to these.
            fn lt(&self, other: &Self) -> bool {
                $(if self.$index != other.$index { return self.$index < other.$index; })*
                false
            }

            fn gt(&self, other: &Self) -> bool {
                *other < *self
            }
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
    PhantomData<T> {} T;
    () {};
    (A,) { 0: A };
    (A, B) { 0: A 1: B };
    (A, B, C) { 0: A 1: B 2: C };
    (A, B, C, D) { 0: A 1: B 2: C 3: D };
    (A, B, C, D, E) { 0: A 1: B 2: C 3: D 4: E };
    (A, B, C, D, E, F) { 0: A 1: B 2: C 3: D 4: E 5: F };
}
