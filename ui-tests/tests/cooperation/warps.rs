use kernel_runtime::prelude::*;

#[gpu_kernel]
fn sum_of_pairs(out: &mut [u32]) {
    out[0] = warp::sum((1_u32, 2_u32)).0;
}

#[gpu_kernel]
fn shuffled_reference(x: &[u32], out: &mut [u32]) {
    out[0] = warp::shuffle(x, 0)[0];
}

fn main() {}
