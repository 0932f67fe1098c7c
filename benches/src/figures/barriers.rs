//! Kernels with barriers on the CPU backend, beside rayon loops that need none.

use benches::Result;
use kernel_runtime::prelude::*;
use rayon::prelude::*;

use crate::session::{Session, time};

pub const BLOCK: usize = 256;
pub const TILE: usize = 16;

#[gpu_kernel]
pub fn tree_sum(values: &[f32], sums: &mut [f32]) {
    let mut partial = shared!([f32; BLOCK]);
    let (me, i) = (thread_idx().x, global_idx().x);
    partial[me] = if i < values.len() { values[i] } else { 0.0 };
    let mut stride = BLOCK / 2;
    while stride > 0 {
        sync_threads();
        if me < stride {
            partial[me] += partial[me + stride];
        }
        stride /= 2;
    }
    if me == 0 {
        sums[block_idx().x] = partial[0];
    }
}

#[gpu_kernel]
pub fn tiled_matmul(side: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    let mut left = shared!([[f32; TILE]; TILE]);
    let mut right = shared!([[f32; TILE]; TILE]);
    let (x, y, column, row) = (thread_idx().x, thread_idx().y, global_idx().x, global_idx().y);
    let mut sum = 0.0;
    for start in (0..side).step_by(TILE) {
        left[y][x] = if row < side && start + x < side { a[row * side + start + x] } else { 0.0 };
        right[y][x] =
            if start + y < side && column < side { b[(start + y) * side + column] } else { 0.0 };
        sync_threads();
        for k in 0..TILE {
            sum += left[y][k] * right[k][x];
        }
        sync_threads();
    }
    if row < side && column < side {
        c[row * side + column] = sum;
    }
}

pub fn run(session: &mut Session) -> Result {
    let device = Device::select(&[Backend::Cpu])?;
    let threads = rayon::current_num_threads();
    session.heading(&format!("Barriers on the CPU, {threads} threads"), "rayon");
    let len = session.size(1 << 24, 4 * BLOCK);
    let seconds = time_tree_sum(session, &device, len)?;
    session.row(&format!("tree sum, {len} elements, ms"), seconds.map(|time| time * 1e3), None);
    let side = session.size(512, 2 * TILE);
    let seconds = time_matmul(session, &device, side)?;
    session.row(&format!("tiled matmul, {side}x{side}, ms"), seconds.map(|time| time * 1e3), None);
    Ok(())
}

/// Small integers, so that sums are exact in any order.
pub fn input(len: usize, period: usize) -> Vec<f32> {
    (0..len).map(|index| (index % period) as f32).collect()
}

fn time_tree_sum(session: &Session, device: &Device, len: usize) -> Result<[f64; 2]> {
    let values = input(len, 7);
    let on_device = device.upload(&values)?;
    let (mut ours, mut peer) = (device.zeros(len / BLOCK)?, vec![0.0; len / BLOCK]);
    let mut launch = || Ok(launch!(tree_sum, len / BLOCK, BLOCK, (&on_device, &mut ours))?);
    let mut rayon = || {
        peer.par_iter_mut().zip(values.as_chunks::<BLOCK>().0).for_each(|(sum, values)| {
            let mut partial = *values;
            for level in (0..BLOCK.ilog2()).rev() {
                let (low, high) = partial.split_at_mut(1 << level);
                low.iter_mut().zip(high).for_each(|(low, high)| *low += *high);
            }
            *sum = partial[0];
        });
        Ok(())
    };
    let seconds = session.in_turns(5, || time(&mut launch), || time(&mut rayon))?;
    if ours.to_vec()? == peer { Ok(seconds) } else { Err("the two sums differ".into()) }
}

fn time_matmul(session: &Session, device: &Device, side: usize) -> Result<[f64; 2]> {
    let (a, b) = (input(side * side, 7), input(side * side, 5));
    let (left, right) = (device.upload(&a)?, device.upload(&b)?);
    let (mut ours, mut peer) = (device.zeros(side * side)?, vec![0.0; side * side]);
    let (grid, block) = (cover((side, side)), (TILE, TILE));
    let mut launch = || Ok(launch!(tiled_matmul, grid, block, (side, &left, &right, &mut ours))?);
    let mut rayon = || {
        peer.par_chunks_mut(side).zip(a.par_chunks(side)).for_each(|(sums, a_row)| {
            sums.fill(0.0);
            for (factor, b_row) in a_row.iter().zip(b.chunks(side)) {
                sums.iter_mut().zip(b_row).for_each(|(sum, other)| *sum += factor * other);
            }
        });
        Ok(())
    };
    let seconds = session.in_turns(5, || time(&mut launch), || time(&mut rayon))?;
    if ours.to_vec()? == peer { Ok(seconds) } else { Err("the two products differ".into()) }
}
