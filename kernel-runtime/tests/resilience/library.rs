//! A user's library crate, for `plugin`.

use kernel_runtime::prelude::*;

#[gpu_kernel]
fn count(values: &mut [u64]) {
    values[global_idx().x] = global_idx().x as u64 + 1;
}

#[gpu_kernel]
pub fn fill<T: Copy>(value: T, values: &mut [T]) {
    values[global_idx().x] = value;
}
