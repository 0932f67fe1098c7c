use kernel_runtime::prelude::*;

#[gpu_kernel]
fn first(x: &[f32]) -> f32 {
    x[0]
}

// Its uses add no errors.
fn run(x: Buffer<f32>) -> kernel_runtime::Result<()> {
    println!("{}", kernel!(first));
    launch!(first, 1, 32, (&x,))
}

fn main() {}
