//! Grids, blocks, buffers and their limits, on any backend.

use crate::common::{assert_both_compile, assert_mentions, device, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};

#[gpu_kernel]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    let i = global_idx().x;
    if i < y.len() {
        y[i] += a * x[i];
    }
}

#[test]
fn saxpy_reaches_every_element_of_any_length() {
    for len in [1, 1003, 200_001] {
        let ramp: Vec<f32> = (0..len).map(|i| i as f32).collect();
        let (x, mut y) = (device().upload(&ramp).unwrap(), device().zeros(len).unwrap());
        launch!(saxpy, len.div_ceil(256), 256, (2.0, &x, &mut y)).unwrap();
        launch!(saxpy, cover(y.len()), 96, (1.0, &x, &mut y)).unwrap();
        assert!(y.to_vec().unwrap().into_iter().eq(ramp.iter().map(|x| 3.0 * x)), "{len}");
    }
}

#[test]
fn nothing_to_do_is_no_error() {
    let (x, mut y) = (device().upload(&[]).unwrap(), device().zeros(0).unwrap());
    launch!(saxpy, cover(0), 256, (2.0, &x, &mut y)).unwrap();
    launch!(saxpy, 1, 32, (2.0, &x, &mut y)).unwrap();
    assert!(y.is_empty() && y.to_vec().unwrap().is_empty());

    // Any thread would index past the end of `x`.
    let mut y = device().zeros(1).unwrap();
    launch!(saxpy, (5, 0), 32, (2.0, &x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [0.0]);
}

#[gpu_kernel]
fn locate(out: &mut [usize]) {
    let (grid, size, at) = (grid_dim(), block_dim(), global_idx());
    let (block, thread) = (block_idx(), thread_idx());
    let i = (at.z * grid.y * size.y + at.y) * grid.x * size.x + at.x;
    out[i] += 1_000_000 + block.x * 100_000 + block.y * 10_000 + block.z * 1000;
    out[i] += thread.x * 100 + thread.y * 10 + thread.z;
}

#[test]
fn each_thread_of_three_dimensions_runs_once_and_knows_its_place() {
    let mut out = device().zeros(12 * 6 * 10).unwrap();
    launch!(locate, cover((9_u8, 6_i64, 6_usize)), (4, 3, 5), (&mut out,)).unwrap();
    for (i, got) in out.to_vec().unwrap().into_iter().enumerate() {
        let (x, y, z) = (i % 12, i / 12 % 6, i / 72);
        let digits = [1, x / 4, y / 3, z / 5, x % 4, y % 3, z % 5];
        assert_eq!(got, digits.into_iter().fold(0, |number, digit| number * 10 + digit));
    }
}

#[gpu_kernel]
fn nothing() {}

#[track_caller]
fn assert_refused(launched: Result<()>, parts: &[&str]) {
    let error = launched.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert_mentions(&error, &["cannot launch kernel"]);
    assert_mentions(&error, parts);
}

#[test]
fn an_impossible_block_is_refused_with_the_limit() {
    assert_refused(launch!(nothing, 1, (64, 32), ()), &["`nothing`", "2048", "1024"]);
    assert_refused(launch!(nothing, 0, 1025, ()), &["1025", "1024"]);
    assert_refused(launch!(nothing, cover(8), 0, ()), &["at least 1"]);
    assert_refused(launch!(nothing, 1, (-4, -4), ()), &["(-4, -4, 1)"]);
    assert_refused(launch!(nothing, 1, (1_u64 << 32) + 1, ()), &["4294967297"]);
    assert_refused(launch!(nothing, 1, (u128::MAX, u128::MAX), ()), &["1024"]);
    launch!(nothing, 1, 1024, ()).and_then(|()| device().synchronize()).unwrap();
}

#[test]
fn an_impossible_grid_is_refused_with_the_limit() {
    assert_refused(launch!(nothing, -1, 1, ()), &["(-1, 1, 1)", "negative"]);
    assert_refused(launch!(nothing, cover((0, -1)), 32, ()), &["negative"]);
    assert_refused(launch!(nothing, 1_u64 << 32, 1, ()), &["4294967296 blocks along x"]);
    assert_refused(launch!(nothing, (1, 1_u64 << 32), 1, ()), &["along y"]);
    assert_refused(launch!(nothing, cover(u128::MAX), 1024, ()), &["along x"]);
    if device().backend() != Backend::Hip {
        assert_refused(launch!(nothing, (1, 1, 65_536), 1, ()), &["along z", "65535"]);
        assert_refused(launch!(nothing, 1, (1, 1, 65), ()), &["(1024, 1024, 64)"]);
    }
}

#[gpu_kernel]
fn last<const N: usize>(lead: u8, values: [u64; N], out: &mut [u64]) {
    out[0] = values[N - 1] + lead as u64;
}

#[test]
fn arguments_can_fill_four_kibibytes_and_no_more() {
    let mut out = device().zeros(1).unwrap();
    launch!(last, 1, 1, (1, [41; 506], &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [42]);
    assert_refused(launch!(last, 1, 1, (1, [0; 507], &mut out)), &["4104", "4096"]);
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn the_largest_arguments_compile() {
    assert_both_compile(&[kernel!(last::<506>)]);
}

#[gpu_kernel]
fn mixed(flag: bool, _none: [u64; 0], small: i8, wide: u128, letter: char, out: &mut [u64]) {
    out[0] = flag as u64;
    out[1] = small as u64;
    out[2] = (wide >> 64) as u64;
    out[3] = letter as u64;
}

#[test]
fn values_of_every_alignment_arrive() {
    let mut out = device().zeros(4).unwrap();
    launch!(mixed, 1, 1, (true, [], -1, 7 << 64, 'é', &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1, u64::MAX, 7, 0xe9]);
}

#[gpu_kernel]
unsafe fn trusting(out: &mut [u32]) {
    out[0] = 3;
}

#[test]
fn an_unsafe_kernel_launches_from_an_unsafe_block() {
    let mut out = device().zeros(1).unwrap();
    // SAFETY: the kernel asks for nothing.
    unsafe { launch!(trusting, 1, 1, (&mut out,), device = out.device()) }.unwrap();
    assert_eq!(out.to_vec().unwrap(), [3]);
}

#[test]
fn a_size_that_does_not_fit_is_an_error_and_the_device_still_works() {
    for (len, bytes) in [(1 << 57, "1152921504606846976"), (usize::MAX, "147573952589676412920")] {
        let error = device().zeros::<u64>(len).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert_mentions(&error, &[bytes, "u64", device().name()]);
    }
    assert_eq!(device().upload(&[1_u8, 2, 3]).unwrap().to_vec().unwrap(), [1, 2, 3]);
}

#[test]
fn elements_can_have_no_size_or_a_large_alignment() {
    #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C, align(128))]
    struct Line([u32; 32]);

    assert_eq!(device().upload(&[(); 3]).unwrap().to_vec().unwrap().len(), 3);
    let lines = [Line([1; 32]), Line([2; 32])];
    assert_eq!(device().upload(&lines).unwrap().to_vec().unwrap(), lines);
}

#[test]
fn handles_to_one_device_are_equal() {
    let again = Device::select(&[device().backend()]).unwrap();
    assert_eq!(again, device());
    assert_eq!(again.backend().devices().unwrap()[0], again);
    assert_eq!(again.zeros::<u8>(1).unwrap().device(), again);
    assert!([32, 64].contains(&again.warp_size()));
    assert_eq!(Device::select(&[]).unwrap_err().kind(), ErrorKind::Unavailable);
}

#[test]
fn a_refused_launch_leaves_nothing_pending() {
    assert_eq!(failure(launch!(nothing, 1, 2048, ())).kind(), ErrorKind::InvalidLaunch);
    device().synchronize().unwrap();
}
