//! Matrix fragments and asynchronous copies. No two elements of a test's matrices are alike by
//! symmetry, and all sums are exact, so a wrong layout cannot pass.

mod copies;
mod layout;
mod machine_code;
mod mistakes;
mod products;
mod swizzles;

use crate::common;
use kernel_runtime::matrix::MatrixElement;
use kernel_runtime::prelude::*;

/// Copies `from` to shared memory, with all the threads of the block.
#[gpu_device]
fn stage<T: MatrixElement>(from: &[T], to: &[DeviceCell<T>]) {
    let threads = block_dim().x * block_dim().y;
    for i in (thread_idx().y * block_dim().x + thread_idx().x..from.len()).step_by(threads) {
        to[i] = from[i];
    }
    sync_threads();
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn generic_kernels_compile() {
    common::assert_both_compile(&[
        kernel!(products::product::<f16>),
        kernel!(products::product::<bf16>),
    ]);
}
