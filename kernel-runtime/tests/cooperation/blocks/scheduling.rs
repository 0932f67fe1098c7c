//! What the CPU promises beyond a GPU. Some of these kernels would hang one.

use crate::common::{assert_mentions, cpu};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;
use std::process::Command;
use std::thread;

#[gpu_kernel]
fn diverge(out: &mut [u32]) {
    let me = thread_idx().x;
    match me % 4 {
        0 => sync_threads(),
        1 => (0..3).for_each(|_| sync_threads()),
        2 => _ = warp::sum(1_u32),
        _ => _ = block::sum(1_u32),
    }
    out[me] = 1;
}

#[test]
fn threads_at_different_barriers_never_hang() {
    let mut out = cpu().zeros::<u32>(100).unwrap();
    launch!(diverge, 1, 100, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1; 100]);
}

/// Each block waits for the one after it, with a barrier in the loop or after it.
#[gpu_kernel]
fn relay(vote: bool, failing: usize, batons: &[Atomic<u32>]) {
    let (me, is_first) = (block_idx().x, thread_idx().x == 0);
    let is_waiting = || is_first && batons[me + 1].load() == 0;
    while if vote { sync_threads_any(is_waiting()) } else { is_waiting() } {}
    sync_threads();
    assert!(me != failing, "dropped the baton");
    if is_first {
        batons[me].store(batons[me + 1].load() + 1);
    }
}

fn run_relay(vote: bool, failing: usize) -> kernel_runtime::Result<Vec<u32>> {
    let blocks = 2 * std::thread::available_parallelism().unwrap().get() + 5;
    let mut batons = cpu().upload(&[vec![0_u32; blocks], vec![1]].concat())?;
    launch!(relay, blocks, 33, (vote, failing, &mut batons))?;
    batons.to_vec()
}

#[test]
fn a_block_can_wait_for_a_later_one() {
    for vote in [false, true] {
        let batons = run_relay(vote, usize::MAX).unwrap();
        assert_eq!(batons, Vec::from_iter((1..=batons.len() as u32).rev()));
    }
}

#[test]
fn a_panic_ends_the_blocks_that_wait_for_it() {
    for vote in [false, true] {
        assert_mentions(
            &run_relay(vote, 4).unwrap_err(),
            &["dropped the baton", "block (4, 0, 0)"],
        );
    }
}

#[gpu_kernel]
fn tickets(out: &mut [u32]) {
    let next = shared!([Atomic<u32>; 1]);
    if thread_idx().x == 0 {
        next[0].store(0);
    }
    sync_threads();
    for _ in 0..thread_idx().x * 7 % 150 {
        next[0].load();
    }
    out[global_idx().x] = next[0].fetch_add(1);
}

#[test]
fn every_block_runs_in_the_same_order() {
    let mut out = cpu().zeros::<u32>(40 * 70).unwrap();
    launch!(tickets, 40, 70, (&mut out,)).unwrap();
    let out = out.to_vec().unwrap();
    assert_eq!(out, out[..70].repeat(40));
}

#[gpu_kernel]
fn large_local(out: &mut [u32]) {
    let mut local = [0_u32; 16 * 1024];
    local[thread_idx().x] = 5;
    sync_threads();
    out[thread_idx().x] = local[thread_idx().x];
}

#[test]
fn a_thread_has_room_for_large_locals() {
    let mut out = cpu().zeros::<u32>(4).unwrap();
    launch!(large_local, 1, 4, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [5; 4]);
}

#[test]
fn the_cpu_has_two_widths_of_warp() {
    assert_eq!([32, 64].map(|width| cpu().with_warp_size(width).unwrap().warp_size()), [32, 64]);
    let error = cpu().with_warp_size(48).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidSetting);
    assert_mentions(&error, &["48", "32 or 64"]);
}

#[test]
fn the_environment_picks_the_default_width() {
    if std::env::var_os("PRINT_WARP_SIZE").is_some() {
        return println!("{:?}", Device::select(&[Backend::Cpu]).map(|cpu| cpu.warp_size()));
    }
    for (setting, says) in [("", "Ok(32)"), (" 64 ", "Ok(64)"), ("wide", "set it to 32 or 64")] {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
            .envs([("PRINT_WARP_SIZE", "1"), ("GPU_KERNEL_CPU_WARP_SIZE", setting)])
            .output()
            .unwrap();
        assert_mentions(&String::from_utf8_lossy(&output.stdout), &[says]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn having_no_room_for_stacks_is_an_error() {
    if std::env::var_os("MEMORY_IS_LIMITED").is_some() {
        let mut out = cpu().zeros::<u32>(1024).unwrap();
        let error = launch!(diverge, 1, 1024, (&mut out,)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        launch!(diverge, 1, 64, (&mut out,)).unwrap();
        return println!("{error}");
    }
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -v 800000 && exec "$0" --exact "$1" --nocapture"#])
        .arg(std::env::current_exe().unwrap())
        .arg(thread::current().name().unwrap())
        .env("MEMORY_IS_LIMITED", "1")
        .output()
        .unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stdout), &["cannot map a stack", "1 passed"]);
}
