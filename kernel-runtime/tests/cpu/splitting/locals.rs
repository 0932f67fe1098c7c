//! Locals that are larger than an OS thread's stack, on each path.

use crate::common::assert_mentions;
use kernel_runtime::prelude::*;
use kernel_runtime::{CpuPath, ErrorKind, Kernel, Result};

/// 4 MiB, which is twice a test's stack.
const LARGE: usize = 1 << 20;

#[gpu_device]
fn marked<const N: usize>(mut marks: [u32; N], at: usize) -> [u32; N] {
    marks[at] += 4;
    marks
}

#[gpu_device]
fn wait() {
    sync_threads();
}

#[gpu_kernel]
fn by_value<const N: usize>(at: usize, out: &mut [u32]) {
    let marks = marked(marked([1; N], at), at + 1);
    let pair = (Option::Some(marks), 1);
    out[thread_idx().x * 2 % 3 + block_idx().x * 3] = pair.0.unwrap()[at] + marks[at + 2] + pair.1;
}

#[gpu_kernel]
fn split<const N: usize>(at: usize, out: &mut [u32]) {
    let marks = [3; N];
    let first = marks[at + thread_idx().x];
    sync_threads();
    let second = marks[at + thread_idx().x];
    sync_threads();
    out[global_idx().x] = first + second + marks[at] / 3;
}

#[gpu_kernel]
fn waiting<const N: usize>(at: usize, out: &mut [u32]) {
    let marks: [u32; N] = std::array::from_fn(|index| index as u32);
    wait();
    out[global_idx().x] = marks[at];
}

type Launch<'a> = &'a dyn Fn(&mut Buffer<u32>) -> Result<()>;

/// Gives the outcome on each CPU backend, and checks that an error has left the output as it was.
fn outcomes(launch: Launch) -> [Result<Vec<u32>>; 2] {
    [Backend::Cpu, Backend::Checked].map(|backend| {
        let mut out = Device::select(&[backend])?.upload(&[9; 6])?;
        launch(&mut out).inspect_err(|_| assert_eq!(out.to_vec().unwrap(), [9; 6]))?;
        out.to_vec()
    })
}

#[test]
fn they_work_on_every_path() {
    let cases: [(Kernel, CpuPath, Launch); 3] = [
        (kernel!(by_value::<LARGE>), CpuPath::Loop, &|out| {
            launch!(by_value::<LARGE>, 2, 3, (7, out))
        }),
        (kernel!(split::<LARGE>), CpuPath::Split, &|out| launch!(split::<LARGE>, 2, 3, (7, out))),
        (kernel!(waiting::<LARGE>), CpuPath::Coroutines, &|out| {
            launch!(waiting::<LARGE>, 2, 3, (7, out))
        }),
    ];
    for (kernel, path, launch) in cases {
        assert_eq!(outcomes(launch).map(Result::unwrap), [[7; 6]; 2], "{kernel:?}");
        assert_eq!(kernel.cpu_path(), Some(path));
    }
}

#[test]
fn one_that_no_thread_can_hold_is_an_error() {
    const HUGE: usize = 1 << 28;
    let launches: [Launch; 3] = [
        &|out| launch!(by_value::<HUGE>, 2, 3, (7, out)),
        &|out| launch!(split::<HUGE>, 2, 3, (7, out)),
        &|out| launch!(waiting::<HUGE>, 2, 3, (7, out)),
    ];
    for error in launches.into_iter().flat_map(outcomes).map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert_mentions(&error, &["a thread's locals take", "keep large arrays in a buffer"]);
    }
}

#[test]
fn a_block_whose_threads_cannot_all_hold_theirs_is_an_error() {
    for outcome in outcomes(&|out| launch!(waiting::<LARGE>, 1, 1024, (7, out))) {
        assert_mentions(&outcome.unwrap_err(), &["1024 threads", "launch smaller blocks"]);
    }
}
