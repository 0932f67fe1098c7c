use kernel_runtime::prelude::*;

#[gpu_device]
fn clear(values: &mut [f32]) {
    values[0] = 0.0;
}

#[gpu_device]
fn head(values: &[f32]) -> f32 {
    values[0]
}

#[gpu_kernel]
fn clears(y: &mut [f32]) {
    clear(y);
}

#[gpu_kernel]
fn reads(y: &mut [f32]) {
    y[0] = head(&y[1..]).sqrt();
}

#[gpu_kernel]
fn searches(y: &mut [u32]) {
    y[0] = y.binary_search(&3).unwrap_or(0) as u32;
}

fn main() {}
