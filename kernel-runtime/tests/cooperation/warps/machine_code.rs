//! The instructions that NVRTC makes of warp operations and atomics.

use crate::common::{assert_mentions, disassembly};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn float_sum(x: &mut [f32]) {
    let i = global_idx().x;
    x[i] = warp::sum(x[i]);
}

#[gpu_kernel]
fn integer_sum(x: &mut [u32]) {
    let i = global_idx().x;
    x[i] = warp::sum(x[i]);
}

#[gpu_kernel]
fn running_sum(x: &mut [f32]) {
    let i = global_idx().x;
    x[i] = warp::inclusive_sum(x[i]);
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn a_whole_warp_takes_five_shuffles_or_one_reduction() {
    // After the kernel's own code, ptxas repeats each shuffle for lanes that have drifted apart.
    let count = |kernel, instruction| {
        let code = disassembly(kernel);
        code.split("WARPSYNC.COLLECTIVE").next().unwrap().matches(instruction).count()
    };
    assert_eq!(count(kernel!(float_sum), "SHFL.BFLY"), 5);
    assert_eq!(count(kernel!(running_sum), "SHFL.UP"), 5);
    assert_eq!(["REDUX.SUM", "SHFL"].map(|name| count(kernel!(integer_sum), name)), [1, 0]);
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn atomics_are_single_instructions() {
    let code = disassembly(kernel!(crate::warps::atomics::histogram));
    assert_mentions(&code, &["ATOMS.", "REDG.E.ADD.F32", "REDG.E.ADD.STRONG", "LDS", "STS"]);
    assert!(!code.contains("CAS"), "{code}");
}
