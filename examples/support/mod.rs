//! What the examples that measure themselves share: a size to read, a clock, and data.
#![allow(dead_code, reason = "no example needs all of it")]

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use kernel_runtime::prelude::*;

pub type Outcome = Result<(), Box<dyn Error>>;

/// The sizes that an example takes if it is given none, and the most that it accepts.
pub struct Sizes {
    pub on_cpu: usize,
    pub on_gpu: usize,
    pub most: usize,
}

/// Runs `example` on the best device, at the size that the command line gives.
pub fn run(sizes: Sizes, example: fn(&Device, usize) -> Outcome) -> ExitCode {
    let outcome = Device::best().map_err(Into::into).and_then(|device| {
        let default = if is_gpu(&device) { sizes.on_gpu } else { sizes.on_cpu };
        let size = std::env::args().nth(1).map_or(Ok(default), |text| parse(&text, sizes.most))?;
        example(&device, size)
    });
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn parse(text: &str, most: usize) -> Result<usize, String> {
    let size = text.trim().replace(['_', ','], "").parse().ok();
    size.filter(|size| (1..=most).contains(size))
        .ok_or(format!("the size is `{text}`; give a whole number from 1 to {most}"))
}

fn is_gpu(device: &Device) -> bool {
    matches!(device.backend(), Backend::Cuda | Backend::Hip)
}

/// The seconds that one `launch` takes, leaving out the first, which compiles the kernel.
pub fn time(
    device: &Device,
    mut launch: impl FnMut() -> kernel_runtime::Result<()>,
) -> kernel_runtime::Result<f64> {
    launch()?;
    device.synchronize()?;
    let (start, mut launches) = (Instant::now(), 0);
    // Each batch is as long as all before it, so that waiting for the device counts for little.
    while start.elapsed().as_millis() < 200 {
        let batch = launches.max(1);
        (0..batch).try_for_each(|_| launch())?;
        device.synchronize()?;
        launches += batch;
    }
    Ok(start.elapsed().as_secs_f64() / f64::from(launches))
}

/// The same bytes in every run, in no pattern.
pub fn random_bytes(len: usize, mut state: u64) -> Vec<u8> {
    let next = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    (0..len).map(next).collect()
}

/// A square matrix of whole numbers from -4 to 3, whose products are exact in any order.
pub fn random_matrix(side: usize, seed: u64) -> Vec<f32> {
    random_bytes(side * side, seed).into_iter().map(|byte| f32::from(byte % 8) - 4.0).collect()
}

/// Checks all of `c = a × b` in quadratic time: `c × v` must be `a × (b × v)`, for a `v` with no zero.
pub fn check_product(side: usize, a: &[f32], b: &[f32], c: &[f32]) -> Outcome {
    let apply = |matrix: &[f32], vector: &[f64]| -> Vec<f64> {
        let dot = |row: &[f32]| row.iter().zip(vector).map(|(&x, y)| f64::from(x) * y).sum();
        matrix.chunks(side).map(dot).collect()
    };
    let v: Vec<f64> = random_bytes(side, 3).into_iter().map(|x| f64::from(x) + 1.0).collect();
    let (found, expected) = (apply(c, &v), apply(a, &apply(b, &v)));
    match found.iter().zip(&expected).position(|(found, expected)| found != expected) {
        Some(row) => Err(format!("row {row} of the product is wrong").into()),
        None => Ok(()),
    }
}
