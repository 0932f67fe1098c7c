//! The sizes of a grid and of its blocks, and a device's limits on them.

use super::Lent;
use crate::View;
use crate::error::Triple;

/// Sizes along x, y and z as the user gave them.
pub type Axes = [i64; 3];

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

#[derive(Clone, Copy, Debug)]
pub enum GridSize {
    Blocks(Axes),
    Threads(Axes),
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

pub(crate) struct Limits {
    pub block_threads: u32,
    pub block: [u32; 3],
    pub grid: [u32; 3],
    /// The most threads that a grid can have along one axis.
    pub axis_threads: u64,
    pub shared_bytes: usize,
}

impl Limits {
    /// An H100's, which the CPU shares, so that what launches in a test launches on a GPU.
    pub const PORTABLE: Self = Self {
        block_threads: 1024,
        block: [1024, 1024, 64],
        grid: [i32::MAX as u32, 65_535, 65_535],
        axis_threads: u64::MAX,
        shared_bytes: 227 * 1024,
    };
}

/// A grid and a block that are within a device's limits, and not empty.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// Of each block, static and dynamic together.
    pub shared_bytes: u32,
}

impl Geometry {
    /// `None` if there is nothing to launch, for a reason that [`Self::check_empty`] gives.
    #[inline(always)]
    pub fn new(grid: &GridSize, block: &Axes, shared_bytes: u32, limits: &Limits) -> Option<Self> {
        let block = checked_block(block, limits)?;
        let along = |axis| {
            let blocks = blocks_along(axis, grid, block[axis]);
            let fits = is_within(blocks, limits.grid[axis])
                && blocks as u64 * u64::from(block[axis]) <= limits.axis_threads;
            fits.then_some(blocks as u32)
        };
        Some(Self { grid: [along(0)?, along(1)?, along(2)?], block, shared_bytes })
    }

    /// For sizes that have no geometry: succeeds if the grid is just empty, or else says why.
    #[cold]
    pub fn check_empty(grid: &GridSize, block: &Axes, limits: &Limits) -> Result<(), String> {
        let block = checked_block(block, limits).ok_or_else(|| bad_block(block, limits))?;
        let (GridSize::Blocks(sizes) | GridSize::Threads(sizes)) = grid;
        if sizes.iter().any(|&size| size < 0) {
            return Err(format!("its grid is {}, but a size cannot be negative", Triple(*sizes)));
        }
        for axis in (0..3).filter(|_| !sizes.contains(&0)) {
            let blocks = blocks_along(axis, grid, block[axis]);
            let most = limits.axis_threads / u64::from(block[axis]);
            let most = most.min(limits.grid[axis].into());
            if blocks as u64 > most {
                let bound = if sizes[axis] == i64::MAX { "at least " } else { "" };
                return Err(format!(
                    "its grid has {bound}{blocks} blocks along {}, and the limit is {most}: \
                     launch fewer, and let each thread loop, as with `grid_stride`",
                    ['x', 'y', 'z'][axis]
                ));
            }
        }
        Ok(())
    }

    pub fn blocks(self) -> u64 {
        self.grid.into_iter().map(u64::from).product()
    }

    #[inline]
    pub fn block_threads(self) -> u64 {
        self.block.into_iter().map(u64::from).product()
    }

    pub fn threads(self) -> u128 {
        u128::from(self.blocks()) * u128::from(self.block_threads())
    }
}

/// Whether it is from 1 to `most`.
#[inline(always)]
fn is_within(size: i64, most: u32) -> bool {
    (size as u64).wrapping_sub(1) < most.into()
}

#[inline(always)]
fn blocks_along(axis: usize, grid: &GridSize, width: u32) -> i64 {
    match grid {
        GridSize::Threads(sizes) if sizes[axis] > 1 => {
            ((sizes[axis] as u64 - 1) / u64::from(width)) as i64 + 1
        }
        GridSize::Blocks(sizes) | GridSize::Threads(sizes) => sizes[axis],
    }
}

#[inline(always)]
fn checked_block(block: &Axes, limits: &Limits) -> Option<[u32; 3]> {
    let ([x, y, z], [most_x, most_y, most_z]) = (*block, limits.block);
    let fits = is_within(x, most_x) && is_within(y, most_y) && is_within(z, most_z);
    (fits && x * y * z <= limits.block_threads.into()).then_some([x as u32, y as u32, z as u32])
}

#[cold]
fn bad_block(block: &Axes, limits: &Limits) -> String {
    let (shown, most) = (Triple(*block), limits.block_threads);
    let threads = block.iter().fold(1_i64, |product, &size| product.saturating_mul(size));
    if block.iter().any(|&size| size < 1) {
        format!("its block is {shown}, but a block needs at least 1 thread along each axis")
    } else if threads > most.into() {
        format!("its block of {shown} has {threads} threads, and the limit is {most}")
    } else {
        format!(
            "its block is {shown}, and the limits along x, y and z are {}",
            Triple(limits.block)
        )
    }
}
