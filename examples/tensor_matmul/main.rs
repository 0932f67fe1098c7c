//! Multiplies `f16` matrices on tensor cores: `cargo run --release --example tensor_matmul [SIDE]`.

mod product;
#[path = "../support/mod.rs"]
mod support;

use kernel_runtime::prelude::*;
use product::HEIGHT;
use support::{Outcome, Sizes};

/// `side` is a multiple of `WIDTH`.
#[gpu_kernel]
pub fn tensor_matmul<const WIDTH: usize, const AHEAD: usize>(
    #[specialize] side: usize,
    a: &[f16],
    b: &[f16],
    c: &mut [f32],
) {
    product::multiply::<WIDTH, AHEAD>(side, side, a, b, c);
}

fn multiply(device: &Device, side: usize) -> Outcome {
    if !side.is_multiple_of(HEIGHT) {
        return Err(format!("the size is {side}; give a multiple of {HEIGHT}").into());
    }
    let (a, b) = (support::random_matrix(side, 1), support::random_matrix(side, 2));
    let narrow = |values: &[f32]| values.iter().copied().map(f16::from_f32).collect::<Vec<_>>();
    let (left, right) = (device.upload(&narrow(&a))?, device.upload(&narrow(&b))?);
    let mut c = device.zeros::<f32>(side * side)?;
    let seconds = support::time(device, || {
        // These take from 192 KiB of shared memory down to 64. Tuning skips those that do not fit.
        let tuned = tune!(device, side,
            const (WIDTH, AHEAD) in [(256, 2), (256, 1), (128, 1), (128, 0)],
            if side.is_multiple_of(WIDTH) => {
                let grid = (side / WIDTH, side / HEIGHT);
                launch!(tensor_matmul::<WIDTH, AHEAD>, grid, WIDTH, (side, &left, &right, &mut c))
            }
        );
        tuned.map(drop)
    })?;
    support::check_product(side, &a, &b, &c.to_vec()?)?;
    let speed = 2.0 * (side as f64).powi(3) / seconds / 1e9;
    println!("multiplied {side} × {side} f16 correctly on {device}: {speed:.3} GFLOP/s");
    Ok(())
}

fn main() -> std::process::ExitCode {
    support::run(Sizes { on_cpu: 512, on_gpu: 4096, most: 32_768 }, multiply)
}
