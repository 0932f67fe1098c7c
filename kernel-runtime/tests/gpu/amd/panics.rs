//! A wave runs all the branches that any of its lanes take, in the order of the code. So a lane that
//! panics must warn the others before a loop in which they wait, or within it, and never after it.

use super::disassembly::{Instruction, Listing, listings};
use kernel_runtime::prelude::*;
use std::collections::BTreeSet;

#[gpu_kernel]
fn in_loop_with_barrier(is_well: &[u32]) {
    let mut done = shared!([u32; 1]);
    loop {
        assert!(is_well[thread_idx().x] > 0);
        if thread_idx().x == 0 {
            done[0] = 1;
        }
        sync_threads();
        if done[0] == 1 {
            break;
        }
    }
}

#[gpu_kernel]
fn in_spin(is_well: &[u32], flag: &[Atomic<u32>]) {
    loop {
        assert!(is_well[thread_idx().x] > 0);
        if flag[0].fetch_add(1) > 1000 {
            break;
        }
    }
}

#[gpu_kernel]
fn before_spin(weights: &[u32], total: &[Atomic<u32>]) {
    total[0].fetch_add(1000 / weights[thread_idx().x]);
    while total[0].load() < 1000 {}
}

#[gpu_kernel]
fn in_other_arm(weights: &[u32], total: &[Atomic<u32>]) {
    if let Some(&weight) = weights.get(weights[thread_idx().x] as usize) {
        total[0].fetch_add(weight);
        while total[0].load() < 1000 {}
    } else {
        panic!("no weight");
    }
}

#[gpu_kernel]
fn after_return(weights: &[u32], total: &[Atomic<u32>]) {
    if weights[thread_idx().x] > 0 {
        total[0].fetch_add(1);
        while total[0].load() < 64 {}
        return;
    }
    panic!("no weight");
}

#[gpu_device]
#[inline(never)]
fn give_up(at: usize) -> ! {
    panic!("nothing at {at}")
}

#[gpu_kernel]
fn in_callee(next: &[u32], done: &[Atomic<u32>]) {
    let mut at = thread_idx().x;
    while done[0].load() == 0 {
        at = if at < next.len() { next[at] as usize } else { give_up(at) };
        sync_threads();
    }
}

/// Whether it touches `rs_FaultSink::stopping`. No other word of these kernels is at that offset.
fn touches_flag(it: &Instruction, how: &str) -> bool {
    let mut words = it.text.split(' ');
    let name = words.next().unwrap_or_default();
    let is_word = name.ends_with("_b32") || name.ends_with("_dword");
    name.contains(how) && is_word && words.any(|word| word == "offset:4")
}

fn leads_to_poll(Listing { instructions, .. }: &Listing, start: usize) -> bool {
    let (mut open, mut seen) = (vec![start], BTreeSet::new());
    while let Some(index) = open.pop() {
        let Some(it) = instructions.get(index).filter(|_| seen.insert(index)) else { continue };
        if touches_flag(it, "global_load") || touches_flag(it, "flat_load") {
            return true;
        }
        open.extend(it.target.map(|to| instructions.partition_point(|it| it.address < to)));
        let ends = ["s_branch", "s_endpgm", "s_setpc"].iter().any(|end| it.text.starts_with(end));
        open.extend((!ends).then_some(index + 1));
    }
    false
}

#[test]
#[ignore = "needs hipRTC"]
fn a_lane_that_panics_warns_the_others_before_they_wait_again() {
    let kernels = [
        kernel!(in_loop_with_barrier),
        kernel!(in_spin),
        kernel!(before_spin),
        kernel!(in_other_arm),
        kernel!(after_return),
        kernel!(in_callee),
    ];
    let mut late = Vec::new();
    for listing in kernels.into_iter().flat_map(listings) {
        let warns =
            |it: &Instruction| touches_flag(it, "global_store") || it.text.starts_with("s_swappc");
        let all = listing.instructions.iter().enumerate();
        let warnings: Vec<_> = all.filter(|(_, it)| warns(it)).map(|(index, _)| index).collect();
        assert!(!warnings.is_empty(), "{} never warns", listing.name);
        if !warnings.iter().all(|&index| leads_to_poll(&listing, index)) {
            late.push(listing.name);
        }
    }
    assert!(late.is_empty(), "{late:#?}");
}
