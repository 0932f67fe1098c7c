//! The ways to give the size of a grid.

use super::Lent;
use crate::View;
use crate::backend::{Axes, GridSize};

/// A size in up to three dimensions: any integer, or a tuple of two or three.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a size",
    label = "expected an integer, or a tuple of two or three"
)]
pub trait Extent {
    #[doc(hidden)]
    fn axes(extent: Self) -> Axes;
}

/// The size of a grid: an [`Extent`] that counts blocks, or [`cover`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a grid",
    label = "expected an integer, a tuple of two or three, or `cover(extent)`"
)]
pub trait Grid {
    #[doc(hidden)]
    fn size(grid: Self) -> GridSize;
}

/// What [`cover`] returns.
#[derive(Clone, Copy, Debug)]
pub struct Cover(Axes);

/// The smallest grid that has a thread for each point of `domain`, whatever the block.
///
/// A tuple is `(x, y, z)`, which is the reverse of a view's shape. So for a view, pass the view:
/// `cover(&view)` has its columns along x, its rows along y and its layers along z.
#[inline]
pub fn cover(domain: impl Domain) -> Cover {
    Cover(Domain::points(domain))
}

/// What a grid can [`cover`]: an [`Extent`], or a buffer's view.
#[diagnostic::on_unimplemented(
    message = "a grid cannot cover `{Self}`",
    label = "expected an integer, a tuple of two or three, or a view"
)]
pub trait Domain {
    #[doc(hidden)]
    fn points(domain: Self) -> Axes;
}

#[diagnostic::do_not_recommend]
impl<E: Extent> Domain for E {
    #[inline]
    fn points(domain: Self) -> Axes {
        E::axes(domain)
    }
}

macro_rules! views {
    ($($rank:literal: $shape:pat => $extent:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, Slice> Domain for &Lent<View<'_, T, $rank>, ([usize; $rank], Slice)> {
            #[inline]
            fn points(view: Self) -> Axes {
                let $shape = view.fields.0;
                Extent::axes($extent)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, Slice> Domain for Lent<View<'_, T, $rank>, ([usize; $rank], Slice)> {
            #[inline]
            fn points(view: Self) -> Axes {
                Domain::points(&view)
            }
        }
    )*};
}
views! {
    1: [columns] => columns;
    2: [rows, columns] => (columns, rows);
    3: [layers, rows, columns] => (columns, rows, layers);
}

#[diagnostic::do_not_recommend]
impl Grid for Cover {
    #[inline]
    fn size(grid: Self) -> GridSize {
        GridSize::Threads(grid.0)
    }
}

#[diagnostic::do_not_recommend]
impl<E: Extent> Grid for E {
    #[inline]
    fn size(grid: Self) -> GridSize {
        GridSize::Blocks(E::axes(grid))
    }
}

pub trait Integer: TryInto<i64> + TryInto<u128> + Copy {
    /// A number that does not fit is past every limit anyway.
    #[inline]
    fn widen(self) -> i64 {
        let is_positive = TryInto::<u128>::try_into(self).is_ok();
        self.try_into().unwrap_or(if is_positive { i64::MAX } else { i64::MIN })
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(impl Integer for $type {})*};
}
integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

#[diagnostic::do_not_recommend]
impl<X: Integer> Extent for X {
    #[inline]
    fn axes(x: Self) -> Axes {
        [x.widen(), 1, 1]
    }
}

#[diagnostic::do_not_recommend]
impl<X: Integer, Y: Integer> Extent for (X, Y) {
    #[inline]
    fn axes((x, y): Self) -> Axes {
        [x.widen(), y.widen(), 1]
    }
}

#[diagnostic::do_not_recommend]
impl<X: Integer, Y: Integer, Z: Integer> Extent for (X, Y, Z) {
    #[inline]
    fn axes((x, y, z): Self) -> Axes {
        [x.widen(), y.widen(), z.widen()]
    }
}
