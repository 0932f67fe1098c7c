//! The size of a problem, and which sizes count as alike.

use crate::describe::for_tuples;

/// What [`tune!`](crate::tune) takes as the size of a problem: an integer or a `bool`, or a tuple,
/// array or slice of those.
///
/// Sizes share their timings if each number rounds up to the same power of two.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a problem",
    label = "expected an integer, or a tuple or array of integers"
)]
pub trait ProblemSize {
    #[doc(hidden)]
    fn add_to(&self, size: &mut Size);

    #[doc(hidden)]
    #[inline]
    fn summary(size: &Self) -> Size {
        let mut summary = Size::default();
        size.add_to(&mut summary);
        summary
    }
}

/// Hashes of a size, which are the same in every process.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub(super) exact: u64,
    /// Of the power of two that each number rounds up to.
    pub(super) class: u64,
    /// Of the largest power of two that divides each.
    pub(super) alignment: u64,
}

impl Size {
    #[inline]
    fn add(&mut self, number: u64) {
        let class = number.checked_sub(1).map_or(0, |below| 65 - below.leading_zeros());
        self.exact = mix(self.exact, number);
        self.class = mix(self.class, class.into());
        self.alignment = mix(self.alignment, number.trailing_zeros().into());
    }
}

/// Adds a number to a hash.
#[inline]
pub(super) fn mix(hash: u64, number: u64) -> u64 {
    let product =
        (hash.wrapping_add(0x2545_f491_4f6c_dd1d) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl ProblemSize for $type {
            #[inline]
            fn add_to(&self, size: &mut Size) {
                size.add(*self as u64);
            }
        }
    )*};
}
numbers!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

#[diagnostic::do_not_recommend]
impl<T: ProblemSize> ProblemSize for [T] {
    #[inline]
    fn add_to(&self, size: &mut Size) {
        self.iter().for_each(|part| part.add_to(size));
    }
}

#[diagnostic::do_not_recommend]
impl<T: ProblemSize, const N: usize> ProblemSize for [T; N] {
    #[inline]
    fn add_to(&self, size: &mut Size) {
        self.as_slice().add_to(size);
    }
}

#[diagnostic::do_not_recommend]
impl<T: ProblemSize + ?Sized> ProblemSize for &T {
    #[inline]
    fn add_to(&self, size: &mut Size) {
        T::add_to(self, size);
    }
}

macro_rules! tuple {
    ($($index:tt: $type:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($type: ProblemSize),*> ProblemSize for ($($type,)*) {
            #[inline]
            fn add_to(&self, _size: &mut Size) {
                $(self.$index.add_to(_size);)*
            }
        }
    };
}
for_tuples!(tuple);
