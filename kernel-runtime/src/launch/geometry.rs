//! The sizes of a grid and of its blocks, and a device's limits on them.

use crate::error::Triple;

/// Sizes along x, y and z as the user gave them, in a type that holds any integer.
pub type Axes = [i128; 3];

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

/// The smallest grid that has a thread for each point of `extent`, whatever the block.
#[inline]
pub fn cover(extent: impl Extent) -> Cover {
    Cover(Extent::axes(extent))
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

pub trait Integer: TryInto<i128> {
    /// A `u128` that does not fit is past every limit anyway.
    #[inline]
    fn widen(self) -> i128 {
        self.try_into().unwrap_or(i128::MAX)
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
    /// Gives `None` for an empty grid, or says why the sizes cannot be launched.
    #[inline]
    pub fn new(
        grid: &GridSize,
        block: &Axes,
        shared_bytes: u32,
        limits: &Limits,
    ) -> Result<Option<Self>, String> {
        let block = check_block(block, limits)?;
        let (GridSize::Blocks(sizes) | GridSize::Threads(sizes)) = grid;
        if sizes.iter().any(|&size| size <= 0) {
            return if sizes.iter().any(|&size| size < 0) {
                Err(negative(sizes))
            } else {
                Ok(None)
            };
        }
        let mut checked = [0; 3];
        for axis in 0..3 {
            let (size, width) = (sizes[axis] as u128, u128::from(block[axis]));
            let blocks = match grid {
                GridSize::Threads(_) if size > 1 => size.div_ceil(width),
                _ => size,
            };
            if blocks > limits.grid[axis].into() || blocks * width > limits.axis_threads.into() {
                return Err(grid_too_large(axis, blocks, block[axis], limits));
            }
            checked[axis] = blocks as u32;
        }
        Ok(Some(Self { grid: checked, block, shared_bytes }))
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

const AXIS_NAMES: [char; 3] = ['x', 'y', 'z'];

#[inline]
fn check_block(block: &Axes, limits: &Limits) -> Result<[u32; 3], String> {
    let [x, y, z] = [block[0] as u32, block[1] as u32, block[2] as u32];
    let fits = (0..3).all(|axis| (1..=limits.block[axis].into()).contains(&block[axis]))
        && u64::from(x) * u64::from(y) * u64::from(z) <= limits.block_threads.into();
    if fits { Ok([x, y, z]) } else { Err(bad_block(block, limits)) }
}

#[cold]
fn bad_block(block: &Axes, limits: &Limits) -> String {
    let (shown, most) = (Triple(*block), limits.block_threads);
    let threads = block.iter().fold(1_i128, |product, &size| product.saturating_mul(size));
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

#[cold]
fn negative(grid: &Axes) -> String {
    format!("its grid is {}, but a size cannot be negative", Triple(*grid))
}

#[cold]
fn grid_too_large(axis: usize, blocks: u128, width: u32, limits: &Limits) -> String {
    let most = u64::from(limits.grid[axis]).min(limits.axis_threads / u64::from(width));
    format!(
        "its grid has {blocks} blocks along {}, and the limit is {most}: \
         launch fewer, and let each thread loop, as with `grid_stride`",
        AXIS_NAMES[axis]
    )
}
