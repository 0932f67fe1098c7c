//! A graph does what its closure would, whatever changes between its runs.

mod emulator;
mod mistakes;
mod running;
mod sharing;

use crate::common::{device, elsewhere};
use kernel_runtime::prelude::*;

/// `to = from * factor + term`, so that every order of launches gives its own result.
#[gpu_kernel]
fn affine(factor: u32, term: u32, from: &[u32], to: &mut [u32]) {
    let i = global_idx().x;
    to[i] = from[i].wrapping_mul(factor).wrapping_add(term);
}

#[gpu_kernel]
fn add(amount: u32, totals: &mut [u32]) {
    totals[global_idx().x] += amount;
}

#[gpu_kernel]
fn divide(by: u32, out: &mut [u32]) {
    out[0] = 42 / by;
}

fn step(
    term: u32,
    from: &DeviceSlice<u32>,
    to: &mut DeviceSlice<u32>,
) -> kernel_runtime::Result<()> {
    launch!(affine, to.len(), 1, (3, term, from, to))
}

fn bump(amount: u32, totals: &mut DeviceSlice<u32>) -> kernel_runtime::Result<()> {
    launch!(add, totals.len(), 1, (amount, totals))
}

fn zeros(len: usize) -> Buffer<u32> {
    device().zeros(len).unwrap()
}

fn graph() -> Graph {
    Graph::new(&device())
}
