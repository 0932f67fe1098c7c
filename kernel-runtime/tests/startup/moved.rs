//! The original kernel, in another file and on other lines.

use core::f32::consts::PI;
use kernel_runtime::prelude::*;

#[gpu_kernel]
pub fn scale(values: &mut [f32]) {
    let i = global_idx().x;

    values[i] = shifted(values[i]) * PI;
}

#[gpu_device]
fn shifted(x: f32) -> f32 {
    x + 1.0
}
