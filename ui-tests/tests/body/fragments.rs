use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn inner_sizes_differ(a: &[f16], b: &[f16]) {
    let (a, b) = (FragmentA::<f16, 1, 2>::load(a, 0, 32), FragmentB::<f16>::load(b, 0, 16));
    Accumulator::<1, 1>::fill(0.0).add_product(&a, &b);
}

#[gpu_kernel]
fn wrong_element(a: &[f32]) {
    let _ = FragmentA::<f16>::load(a, 0, 16);
}

fn main() {}
