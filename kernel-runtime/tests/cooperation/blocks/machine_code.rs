//! The instructions that NVRTC makes of shared memory and barriers.

use super::shared::{index_by_unwritten, matmul};
use crate::common::{assert_mentions, disassembly};
use kernel_runtime::prelude::*;

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn tiles_are_read_with_wide_shared_loads() {
    let code = disassembly(kernel!(matmul::<16>));
    assert_mentions(&code, &["LDS.128", "STS", "BAR.SYNC"]);
    assert!(!code.contains(" LD.E"), "a load lost its address space in {code}");
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn a_load_of_what_nothing_wrote_is_kept() {
    let code = disassembly(kernel!(index_by_unwritten));
    assert!(code.contains("LDS"), "{code}");
}

#[gpu_kernel]
fn block_sum(values: &mut [f32]) {
    let i = global_idx().x;
    values[i] = block::sum(values[i]);
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn a_reduction_stays_in_registers_and_shared_memory() {
    let code = disassembly(kernel!(block_sum));
    assert!(code.contains("BAR.RED") && !code.contains("STL"), "{code}");
}
