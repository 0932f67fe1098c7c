use kernel_runtime::prelude::*;

#[gpu_kernel]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    y[0] = a * x[0];
}

fn run(x: Buffer<u32>, mut y: Buffer<f32>) -> kernel_runtime::Result<()> {
    launch!(saxpy, 1, 32, (2.0, &x, &mut y))
}

fn main() {}
