//! The smallest whole program: `y += a * x` on the best device there is.

use kernel_runtime::prelude::*;

#[gpu_kernel]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    let i = global_idx().x;
    if i < y.len() {
        y[i] += a * x[i];
    }
}

fn main() -> kernel_runtime::Result<()> {
    let device = Device::best()?;
    let x = device.upload(&[1.0_f32; 1000])?;
    let mut y = device.zeros::<f32>(1000)?;
    launch!(saxpy, cover(1000), 256, (2.0, &x, &mut y))?;
    assert_eq!(y.to_vec()?, [2.0; 1000]);
    println!("saxpy gave the right result on {device}");
    Ok(())
}
