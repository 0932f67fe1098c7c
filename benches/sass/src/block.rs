//! Runs a block: its warps take turns, from one barrier to the next.

use crate::memory::{Global, Memory, SHARED_WINDOW, UNWRITTEN};
use crate::thread::Thread;
use crate::warp::{LANES, Warp, lanes};
use crate::{Kernel, Launch, Result, Trace};

/// The system keeps the start of shared memory for itself.
const RESERVED_SHARED_BYTES: u32 = 1024;
const PARAMETERS_AT: usize = 0x210;

/// Bank 0, as the driver fills it.
fn constants(kernel: &Kernel, launch: &Launch) -> Vec<u8> {
    let windows = [0, (SHARED_WINDOW >> 32) as u32, 0, 0];
    let head =
        [&launch.block[..], &launch.grid, &windows, &[kernel.stack_bytes, launch.shared_bytes]];
    let mut bank: Vec<u8> = head.concat().into_iter().flat_map(u32::to_le_bytes).collect();
    bank.resize(PARAMETERS_AT, 0);
    bank.extend(launch.parameters);
    bank.resize(bank.len().next_multiple_of(16), 0);
    bank
}

pub fn run(
    kernel: &Kernel,
    launch: &Launch,
    index: [u32; 3],
    global: &mut Global,
    trace: &mut Trace,
) -> Result {
    let constants = constants(kernel, launch);
    let shared_bytes = kernel.shared_bytes.max(RESERVED_SHARED_BYTES) + launch.shared_bytes;
    let mut memory = Memory { global, shared: vec![UNWRITTEN; shared_bytes as usize] };
    let [columns, rows, layers] = launch.block;
    let thread = |number: u32| {
        let index = [number % columns, number / columns % rows, number / columns / rows];
        Thread::new(index, &constants, kernel.stack_bytes)
    };
    let count = columns * rows * layers;
    let warp = |first| Warp::new((first..count).take(LANES).map(thread).collect(), index);
    let mut warps: Vec<Warp> = (0..count).step_by(LANES).map(warp).collect();
    while warps.iter().any(|warp| warp.alive != 0) {
        warps.iter_mut().try_for_each(|warp| warp.run(kernel, &mut memory, trace))?;
        let ayes = warps.iter().map(|warp| warp.votes.count_ones()).sum();
        let is_unanimous = warps.iter().all(|warp| warp.votes == warp.waiting);
        for warp in &mut warps {
            for lane in lanes(warp.waiting) {
                let thread = &mut warp.threads[lane];
                let needs_all = kernel.code[thread.next - 1].has("AND");
                thread.votes = if needs_all { is_unanimous.into() } else { ayes };
            }
            (warp.waiting, warp.votes) = (0, 0);
        }
    }
    Ok(())
}
