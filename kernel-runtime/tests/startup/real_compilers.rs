//! The cache, exports and reports, with what the vendors ship.

use kernel_runtime::prelude::*;
use kernel_runtime::{Export, Precompile};

use crate::kernels::*;
use crate::machine::Machine;

/// It has more live values than a block of 1,024 threads has registers for.
#[gpu_kernel(max_threads = 1024)]
fn crowded<const N: usize>(values: &mut [f32], rounds: u32) {
    let mut kept = [0.0; N];
    #[unroll]
    for at in 0..N {
        kept[at] = values[at];
    }
    for _ in 0..rounds {
        #[unroll]
        for at in 0..N {
            kept[at] = kept[at] * kept[(at + 37) % N] + 1.0;
        }
    }
    #[unroll]
    for at in 0..N {
        values[at] = kept[at];
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn a_warm_start_loads_neither_compiler() {
    let real = |variable| std::env::var_os(variable).expect("run it with `scripts/toolchains run`");
    let machine = ["GPU_KERNEL_NVRTC", "GPU_KERNEL_HIPRTC"]
        .into_iter()
        .fold(Machine::cuda(), |machine, variable| machine.env(variable, real(variable)));
    for steps in ["compile original sm_90", "compile original gfx90a", "export sm_80 compute_80"] {
        machine.run(steps).assert_cold();
        machine.run(steps).assert_warm();
    }
    machine.run("compile moved sm_90, compile moved gfx90a").assert_cold();
    machine.run("doctor").says(&["NVRTC 13.0 (", "from sm_75 to sm_121", "libhiprtc.so.6.3"]);
}

#[test]
#[ignore = "needs the toolchains"]
fn every_kernel_exports_for_both_vendors() {
    let export = Precompile::all().export(["sm_75 sm_90a compute_90 gfx90a gfx1100"]).unwrap();
    Precompile::all().verify(&Export::from_bytes(&export.to_bytes()).unwrap()).unwrap();
}

#[test]
#[ignore = "needs the toolchains"]
fn both_compilers_report_registers_and_spills() {
    for (arch, registers) in [("sm_90", 64), ("gfx90a", 128)] {
        let light = kernel!(reverse).compile(arch).unwrap().resources().unwrap();
        assert!((2..40).contains(&light.registers), "{light}");
        assert_eq!(
            (light.shared_bytes, light.local_bytes, light.spilled_bytes),
            (16384, 0, Some(0))
        );
        let heavy = kernel!(crowded::<160>).compile(arch).unwrap().resources().unwrap();
        assert!((registers / 2..=registers).contains(&heavy.registers), "{heavy}");
        assert!(heavy.spilled_bytes > Some(0) && heavy.local_bytes > 0, "{heavy}");
    }
}

#[test]
#[ignore = "needs the toolchains"]
fn nvidias_code_has_ptx_and_an_occupancy() {
    let [nvidia, amd] = ["sm_86", "gfx90a"].map(|arch| kernel!(reverse).compile(arch).unwrap());
    assert!(nvidia.ptx().unwrap().contains(".target sm_86"));
    // 100 KiB has room for five blocks of 16 KiB, with the 1 KiB that the system takes for each.
    assert_eq!(nvidia.occupancy(128, 0).unwrap().to_string(), "42% (5 blocks, 20 of 48 warps)");
    assert!(amd.ptx().is_none() && amd.occupancy(128, 0).is_err());
}
