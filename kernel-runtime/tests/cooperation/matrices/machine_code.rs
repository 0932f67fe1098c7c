//! The instructions that NVRTC makes of fragments.

use crate::common::disassembly;
use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn from_shared(c: &mut [f32]) {
    let near = shared!([f16; 64 * 72]);
    let mut sums = Accumulator::<4, 4>::fill(0.0);
    sums.add_product(&FragmentA::<f16, 4, 1>::load(near, 0, 72), &FragmentB::load(near, 8, 72));
    sums.store(c, 0, 64);
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn fragments_stay_in_registers_and_use_the_tensor_cores() {
    let code = disassembly(kernel!(from_shared));
    let names = ["HMMA.16816.F32 ", "LDSM.16.M88.4", "LDSM.16.MT88.4", "SHFL", "LDL", "STL"];
    assert_eq!(names.map(|name| code.matches(name).count()), [32, 4, 4, 0, 0, 0], "{code}");
    let code = disassembly(kernel!(crate::matrices::products::product::<bf16>));
    assert!(code.contains("HMMA.16816.F32.BF16"), "{code}");
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn copies_are_asynchronous() {
    let code = disassembly(kernel!(crate::matrices::copies::pipeline));
    assert!(code.contains("LDGSTS.E.BYPASS.128") && code.contains("DEPBAR.LE SB0, 0x1"), "{code}");
    assert!(!code.contains(" STS"), "{code}");
}

#[test]
#[ignore = "needs NVRTC"]
fn older_gpus_take_the_portable_path() {
    for kernel in [kernel!(from_shared), kernel!(crate::matrices::copies::pipeline)] {
        kernel.compile("sm_75").unwrap_or_else(|error| panic!("{error}"));
    }
}
