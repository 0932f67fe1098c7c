//! An output gives copies where a slice gives references, which must never choose other code.

use bytemuck::{Pod, Zeroable};
use kernel_runtime::prelude::*;
use std::iter::Sum;

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
struct Level(u32);

#[gpu_device]
impl Level {
    /// Only a reference finds this before `Ord::max`.
    fn max(&self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

#[gpu_device]
impl Sum for Level {
    fn sum<I: Iterator<Item = Self>>(levels: I) -> Self {
        Self(levels.map(|level| level.0).sum())
    }
}

as_on_slices!(an_items_own_max_comes_before_that_of_ord(a: Level = [Level(3), Level(9)], b) {
    b[0] = a.iter().map(|level| level.max(Level(5)).0).sum();
    b[1] = a.first().unwrap().max(Level(1)).0;
});

as_on_slices!(a_float_is_compared_through_its_reference(a: f32 = [-1.5, 2.5], b) {
    b[0] = a.iter().map(|v| v.max(1.0) + v.clamp(0.0, 2.0)).sum::<f32>() as u32;
    for v in a.iter_mut() {
        *v = v.min(0.5);
    }
});

as_on_slices!(items_are_followed_into_rows_and_comparisons(a: [u32; 2] = [[1, 2], [3, 4]], b) {
    b[0] = a.iter().flatten().map(|v| *v * 2).sum();
    b[1] = u32::from(a.iter().eq(a.iter().rev())) + 2 * u32::from(a.iter().lt(a.iter().skip(1)));
    let mut pairs = a.iter().enumerate();
    pairs.next();
    b[2] = a.chunks(1).flat_map(|chunk| chunk.first()).map(|row| row[1]).product();
    b[3] = pairs.len() as u32;
});

as_on_slices!(items_are_followed_into_other_iterators(a: u32 = [3, 1, 7], b) {
    b[0] = std::iter::zip(&[2, 4], a.iter()).map(|(x, &y)| x * y).sum();
    b[1] = (0..2).flat_map(|i| a[i..].iter()).sum();
    b[2] = a.iter().zip(0..).max_by(|x, y| x.cmp(y)).map_or(0, |pair| pair.clone().1);
});

#[gpu_device]
trait Depth: Sized {
    const DEPTH: u32;

    fn depth(self) -> u32 {
        Self::DEPTH
    }
}

#[gpu_device]
impl Depth for u32 {
    const DEPTH: u32 = 1;
}

#[gpu_device]
impl Depth for &u32 {
    const DEPTH: u32 = 2;
}

as_on_slices!(an_item_stays_a_reference_wherever_it_is_followed(a: u32 = [3, 1, 7], b) {
    let (_, second) = [5].first().zip(a.first()).unwrap();
    b[0] = second.depth();
    let pair = if a[0] == 0 { (a.first(), None) } else { (a.first(), a.last()) };
    b[1] = pair.1.map_or(0, |v| v.depth());
    b[2] = a.iter().map(|&i| a.get(i as usize)).flatten().map(|v| v.depth()).sum();
    b[3] = a.iter().peekable().peek().copied().map_or(0, |v| v.depth());
    for pair in a.iter().enumerate() {
        assert!(matches!(pair, (0, &3) | (1 | 2, _)), "{:?}", pair);
    }
    b[4] = matches!(a.last(), Some(v) if v.depth() == 2).into();
});

#[gpu_device]
fn weighted(items: impl Iterator<Item = (usize, u32)>) -> u32 {
    items.map(|(at, v)| at as u32 * v).sum()
}

#[gpu_device]
fn take_two(items: &mut impl Iterator<Item = u32>) -> u32 {
    items.take(2).sum()
}

#[gpu_device]
fn values(cells: &[DeviceCell<u32>]) -> impl Iterator<Item = u32> {
    cells.iter()
}

#[gpu_device]
fn total<T: Sum>(cells: &[DeviceCell<T>]) -> T {
    cells.iter().sum()
}

#[gpu_kernel]
fn where_no_reference_would_compile(a: &mut [u32], levels: &mut [Level], out: &mut [u32]) {
    let mut items = a.iter();
    out[0] = take_two(&mut items) * 100 + take_two(items.clone().by_ref()) + items.sum::<u32>();
    out[1] = weighted(a.iter().enumerate());
    out[2] = values(a).sum::<u32>() + total(a);
    out[3] = a.iter().fold(4, u32::max) + a.iter().fold(0, |_, v| v);
    out[4] = a.iter().map(|v| v.max(4)).sum::<u32>() + a.get(9).unwrap_or_default();
    let mut rest = a.iter();
    out[4] += rest.try_fold(0, u32::checked_add).unwrap()
        + rest.len() as u32
        + a.get(9).unwrap_or_else(|| 100);
    out[5] = levels.iter().sum::<Level>().0;
    for v in a.iter_mut() {
        *v = v.min(4);
    }
}

#[test]
fn copies_go_where_no_reference_would_compile() {
    let device = Device::best().unwrap();
    let (mut a, mut out) = (device.upload(&[3, 1, 7]).unwrap(), device.zeros(6).unwrap());
    let mut levels = device.upload(&[Level(2), Level(6)]).unwrap();
    launch!(where_no_reference_would_compile, 1, 1, (&mut a, &mut levels, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [414, 15, 22, 14, 126, 8]);
    assert_eq!(a.to_vec().unwrap(), [3, 1, 4]);
}
