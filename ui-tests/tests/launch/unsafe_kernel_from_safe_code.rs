use kernel_runtime::prelude::*;

#[gpu_kernel]
unsafe fn trusting(out: &mut [f32]) {
    out[0] = 1.0;
}

fn run(mut y: Buffer<f32>) -> kernel_runtime::Result<()> {
    launch!(trusting, 1, 32, (&mut y,))
}

fn main() {}
