use kernel_runtime::prelude::*;

#[gpu_kernel]
fn collect(x: &[f32], y: &mut [f32]) {
    let mut seen = Vec::new();
    seen.push(x[0]);
    let name = String::from("kernel");
    let copies = vec![x[0]; 4];
    let boxed: Box<f32> = Box::new(1.0);
    y[0] = seen[0] + name.len() as f32 + copies[0] + *boxed;
}

// The kernel still exists, so its uses add no errors.
fn launches(x: &Buffer<f32>, y: &mut Buffer<f32>) -> kernel_runtime::Result<()> {
    launch!(collect, 1, 1, (x, y))
}

fn main() {}
