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

    pub struct Total(pub u32);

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

fn main() {}
