//! Specialisation, `auto_block` and `tune!`.

mod automatic;
mod bounds_on_emulator;
mod constants;
mod data;
mod failures;
mod memory;
mod tuning_on_emulator;

use crate::common;
use kernel_runtime::prelude::*;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

#[gpu_kernel]
fn double(x: &mut [f32]) {
    for i in grid_stride(x.len()) {
        x[i] *= 2.0;
    }
}

/// Adds one to each element, but panics unless `step` divides their number.
#[gpu_kernel]
fn count_in_steps(step: usize, x: &mut [u32]) {
    for first in grid_stride(x.len().div_ceil(step)) {
        for i in first * step..(first + 1) * step {
            x[i] += 1;
        }
    }
}

/// The size, in a class that no earlier run of the tests has left a ranking for on disk.
fn unseen(size: usize) -> (usize, [bool; 64]) {
    static RUN: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
    (size, std::array::from_fn(|bit| *RUN >> bit & 1 == 1))
}

fn is_checked() -> bool {
    common::device().backend() == Backend::Checked
}
