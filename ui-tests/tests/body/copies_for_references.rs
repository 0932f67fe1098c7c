use kernel_runtime::prelude::*;

#[gpu_device]
mod rivals {
    use std::iter::Sum;

    pub trait Depth {
        const DEPTH: u32;
    }

    impl Depth for u32 {
        const DEPTH: u32 = 0;
    }

    impl Depth for &u32 {
        const DEPTH: u32 = 1;
    }

    pub fn depth<T: Depth>(_: impl Iterator<Item = (usize, T)>) -> u32 {
        T::DEPTH
    }

    pub fn deeper<T: Depth>(depth: u32, _: T) -> u32 {
        depth + T::DEPTH
    }

    pub trait Pair {
        fn depth(self) -> u32;
    }

    impl<T: Depth> Pair for (usize, T) {
        fn depth(self) -> u32 {
            T::DEPTH
        }
    }

    #[repr(C)]
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    pub struct Level(u32);

    impl Sum<Level> for u32 {
        fn sum<I: Iterator<Item = Level>>(_: I) -> Self {
            0
        }
    }

    impl<'a> Sum<&'a Level> for u32 {
        fn sum<I: Iterator<Item = &'a Level>>(_: I) -> Self {
            1
        }
    }

    impl IntoIterator for Level {
        type Item = u32;
        type IntoIter = std::ops::Range<u32>;

        fn into_iter(self) -> Self::IntoIter {
            0..self.0
        }
    }

    pub struct Total(pub u32);

    impl Total {
        pub fn zip<T: Depth>(self, _: impl Iterator<Item = T>) -> Self {
            Self(T::DEPTH)
        }
    }

    impl Sum<u32> for Total {
        fn sum<I: Iterator<Item = u32>>(_: I) -> Self {
            Self(0)
        }
    }

    impl<'a> Sum<&'a u32> for Total {
        fn sum<I: Iterator<Item = &'a u32>>(_: I) -> Self {
            Self(1)
        }
    }
}
use rivals::*;

#[gpu_kernel]
fn as_an_argument(out: &mut [u32]) {
    out[0] = depth(out.iter().enumerate());
}

#[gpu_kernel]
fn to_a_named_function(out: &mut [u32]) {
    out[0] = out.iter().fold(0, deeper);
}

#[gpu_kernel]
fn into_a_total(out: &mut [u32]) {
    out[0] = out.iter().sum::<Total>().0;
}

#[gpu_kernel]
fn out_of_an_option(out: &mut [u32]) {
    out[0] = deeper(0, out.first().unwrap_or_else(|| panic!()));
}

#[gpu_kernel]
fn into_a_part_that_held_none(out: &mut [u32]) {
    let (mut pair, other) = ((out.first(), None), (out.first(), out.last()));
    pair = other;
    out[0] = pair.1.map_or(0, |v| deeper(0, v));
}

#[gpu_kernel]
fn in_a_tuple(out: &mut [u32]) {
    out[0] = out.iter().enumerate().map(|pair| pair.depth()).sum();
}

#[gpu_kernel]
fn into_a_number(levels: &mut [Level], out: &mut [u32]) {
    out[0] = levels.iter().sum();
}

#[gpu_kernel]
fn flattened(levels: &mut [Level], out: &mut [usize]) {
    out[0] = levels.iter().flatten().count();
}

#[gpu_kernel]
fn to_a_namesake(out: &mut [u32]) {
    out[0] = Total(0).zip(out.iter()).0;
}

fn main() {}
