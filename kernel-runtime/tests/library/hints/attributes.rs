//! `#[unroll]` and `#[inline]` change the machine code, and no result.

use crate::common::disassembly;
use kernel_runtime::prelude::*;

#[gpu_device]
#[inline(never)]
fn apart(word: u64) -> u64 {
    1000 / (word % 7)
}

#[gpu_device]
#[inline(always)]
fn within(word: u64) -> u64 {
    let mut total = 0;
    #[unroll(2)]
    'rows: for row in 0..word % 9 {
        let mut column = 0;
        #[unroll(1)]
        while column < row {
            column += 1;
            if column == 5 {
                continue 'rows;
            }
            total += apart(word ^ column);
        }
        #[unroll]
        for step in [1, 2, 3] {
            total += step;
        }
    }
    total
}
agrees_with_rustc!(hints_change_no_result: within);

#[gpu_kernel]
fn powers<const TIMES: usize>(y: &mut [f32]) {
    let mut x = y[0];
    #[unroll(TIMES)]
    for _ in 0..600 {
        x = x.fast_exp2();
    }
    y[0] = x;
}

#[gpu_kernel]
fn all_powers(y: &mut [f32]) {
    let mut x = y[0];
    #[unroll]
    for _ in 0..600 {
        x = x.fast_exp2();
    }
    y[0] = x;
}

#[gpu_kernel]
fn calls(y: &mut [u64]) {
    y[0] = within(y[1]);
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn hints_reach_the_machine_code() {
    let copies = |kernel| disassembly(kernel).matches("MUFU.EX2").count();
    let kernels = [kernel!(powers::<1>), kernel!(powers::<3>), kernel!(all_powers)];
    assert_eq!(kernels.map(copies), [1, 3, 600]);
    let code = disassembly(kernel!(calls));
    assert!(code.contains("apart_f") && !code.contains("within_f"), "{code}");
    let source = kernel!(calls).source(Backend::Cuda).unwrap();
    assert!(!source.contains("within_f"), "the compiler should have inlined it: {source}");
}
