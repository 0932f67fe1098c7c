//! Multiplies `f16` matrices on tensor cores: `cargo run --release --example tensor_matmul [SIDE]`.

mod product;
#[path = "../support/mod.rs"]
mod support;

use kernel_runtime::prelude::*;
use product::{BLOCK, THREADS};
use support::{Outcome, Sizes};

#[gpu_kernel(max_threads = THREADS, min_blocks = 2)]
fn tensor_matmul(#[specialize] side: usize, a: &[f16], b: &[f16], c: &mut [f32]) {
    product::multiply(side, side, a, b, c);
}

fn multiply(device: &Device, side: usize) -> Outcome {
    if !side.is_multiple_of(BLOCK) {
        return Err(format!("the size is {side}; give a multiple of {BLOCK}").into());
    }
    let (a, b) = (support::random_matrix(side, 1), support::random_matrix(side, 2));
    let narrow = |values: &[f32]| values.iter().copied().map(f16::from_f32).collect::<Vec<_>>();
    let (left, right) = (device.upload(&narrow(&a))?, device.upload(&narrow(&b))?);
    let (mut c, blocks) = (device.zeros::<f32>(side * side)?, side / BLOCK);
    let seconds = support::time(device, || {
        launch!(tensor_matmul, (blocks, blocks), THREADS, (side, &left, &right, &mut c))
    })?;
    support::check_product(side, &a, &b, &c.to_vec()?)?;
    let speed = 2.0 * (side as f64).powi(3) / seconds / 1e9;
    println!("multiplied {side} × {side} f16 correctly on {device}: {speed:.3} GFLOP/s");
    Ok(())
}

fn main() -> std::process::ExitCode {
    support::run(Sizes { on_cpu: 512, on_gpu: 4096, most: 32_768 }, multiply)
}
