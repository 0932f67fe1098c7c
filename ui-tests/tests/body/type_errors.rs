use kernel_runtime::prelude::*;

#[gpu_device]
fn half(x: f32) -> f32 {
    x / 2.0
}

#[gpu_kernel]
fn mistakes(n: u32, x: &[f32], y: &mut [f32]) {
    let count: usize = n;
    let scaled = half(n);
    y[0] = x[0] * n;
    y[1] = x[n];
    y[2] = x[0].square_root();
    y[3] = missing + scaled + count as f32;
    y[4] = 1;
}

#[gpu_device]
fn generic<T: Copy>(x: T) -> u32 {
    if x { 1 } else { 2.0 }
}

fn main() {}
