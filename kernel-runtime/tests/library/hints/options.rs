//! The options of `#[gpu_kernel(…)]`.

use crate::common::{assert_mentions, device, disassembly};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;

#[gpu_device]
fn formulas(y: &[DeviceCell<f32>]) {
    y[0] = y[1] * y[2] + y[3];
    y[4] /= y[5];
}

#[gpu_kernel(fuse = false)]
fn strict(y: &mut [f32]) {
    y[0] = y[1] * y[2] + y[3];
}

#[gpu_kernel(fuse)]
fn fused(y: &mut [f32]) {
    y[0] = y[1] * y[2] + y[3];
}

#[gpu_kernel(fast_math)]
fn fast(y: &mut [f32]) {
    formulas(y);
}

#[test]
fn only_a_kernel_that_asks_may_fuse() {
    let (a, c) = (1.0 + f32::EPSILON, -1.0 - 2.0 * f32::EPSILON);
    let upload = || device().upload(&[9.0, a, a, c, 3.0, 4.0]).unwrap();
    let mut y = [upload(), upload(), upload()];
    launch!(strict, 1, 1, (&mut y[0],)).unwrap();
    launch!(fused, 1, 1, (&mut y[1],)).unwrap();
    launch!(fast, 1, 1, (&mut y[2],)).unwrap();
    let [strict, fused, fast] = y.map(|y| y.to_vec().unwrap());
    assert_eq!(strict[0], 0.0);
    assert!([fused[0], fast[0]].iter().all(|got| [0.0, a.mul_add(a, c)].contains(got)));
    assert!((fast[4] - 0.75).abs() < 1e-6);
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn float_options_reach_the_machine_code() {
    let [strict, fused, fast] = [kernel!(strict), kernel!(fused), kernel!(fast)].map(disassembly);
    assert!(strict.contains("FMUL") && !strict.contains("FFMA"), "{strict}");
    assert!(fused.contains("FFMA") && !fused.contains("FFMA.FTZ"), "{fused}");
    assert!(fast.contains("FFMA.FTZ") && !fast.contains("FCHK"), "{fast}");
}

#[gpu_kernel(max_threads = 2 * HALF, min_blocks = 2)]
fn bounded<const HALF: usize>(y: &mut [u32]) {
    y[0] = 1;
}

#[test]
fn a_launch_past_the_bound_is_refused() {
    let mut y = device().zeros::<u32>(1).unwrap();
    let error = launch!(bounded::<32>, 1, (13, 5), (&mut y,)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
    assert_mentions(&error, &["`bounded`", "65 threads", "max_threads = 64"]);
    assert_eq!(y.to_vec().unwrap(), [0]);
    launch!(bounded::<32>, 1, (8, 8), (&mut y,)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [1]);
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn the_bound_reaches_both_compilers() {
    let holds = |arch, part: &[u8]| {
        let code = kernel!(bounded::<48>).compile(arch).unwrap();
        code.binary().windows(part.len()).any(|window| window == part)
    };
    // The attribute `EIATTR_MAX_THREADS` with its three sizes, and AMD's metadata in MessagePack.
    assert!(holds("sm_90", &[4, 5, 12, 0, 96, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]));
    assert!(holds("gfx90a", b".max_flat_workgroup_size\x60"));
}
