//! Compiling before the first launch.

use kernel_emulator::{Emulator, Setting, calls_to};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Precompile, kernels};

use crate::kernels::*;
use crate::machine::Machine;

#[test]
fn no_later_launch_compiles() {
    Emulator::cuda().isolate(|| {
        let (device, mut seen) = (Device::best().unwrap(), Vec::new());
        Precompile::all()
            .and([kernel!(fill::<1>), kernel!(fill::<1>), kernel!(reverse)])
            .threads(3)
            .on_progress(|progress| seen.push((progress.done, progress.total, progress.kernel)))
            .load(&device)
            .unwrap();
        // One instance more, and one kernel that is for AMD less.
        let total = kernels().count();
        assert!(
            seen.iter().map(|&(done, total, _)| (done, total)).eq((1..=total).map(|n| (n, total)))
        );
        assert!(seen.iter().all(|&(.., kernel)| kernel != kernel!(amd_only)));

        let compiles = calls_to("nvrtcCompileProgram");
        let mut values = device.upload(&[5_u32, 6, 7]).unwrap();
        launch!(fill::<1>, 1, 1, (&mut values,)).unwrap();
        launch!(reverse, 1, 3, (&mut values,)).unwrap();
        assert_eq!(values.to_vec().unwrap(), [7, 6, 1]);
        let overrun = launch!(fill::<1>, 2, 2, (&mut values,)).and_then(|()| device.synchronize());
        assert_eq!(overrun.unwrap_err().kind(), ErrorKind::Panic);
        assert_eq!(calls_to("nvrtcCompileProgram"), compiles);
    });
}

#[test]
fn each_failure_is_reported_and_stops_no_other_kernel() {
    Emulator::cuda().isolate(|| {
        let (device, mut outcomes) = (Device::best().unwrap(), Vec::new());
        let error = Precompile::of([kernel!(broken::<0>), kernel!(amd_only), kernel!(fill::<1>)])
            .threads(1)
            .on_progress(|progress| outcomes.push(progress.error.map(|error| error.kind())))
            .load(&device)
            .unwrap_err();
        assert_eq!(outcomes, [Some(ErrorKind::Compile), Some(ErrorKind::Unsupported), None]);
        for part in ["2 of 3 kernels failed", "kernels::broken for cuda:0", "nonesuch", "amd_only"]
        {
            assert!(error.to_string().contains(part), "no {part:?} in: {error}");
        }
    });
}

#[test]
fn gpus_of_one_kind_share_a_compile() {
    Emulator::cuda().set(Setting::Devices, 2).isolate(|| {
        let compiles = Backend::Cuda.devices().unwrap().into_iter().map(|device| {
            Precompile::of([kernel!(fill::<1>)]).load(&device).unwrap();
            calls_to("nvrtcCompileProgram")
        });
        let compiles: Vec<_> = compiles.collect();
        assert!(compiles[0] > 0 && compiles == [compiles[0]; 2], "{compiles:?}");
    });
}

#[test]
fn precompiling_again_is_a_warm_start() {
    let (machine, steps) = (Machine::cuda(), "precompile original, launch original");
    machine.run(steps).assert_cold();
    machine.run(steps).assert_warm();
}

/// A source that changed from run to run, as with a hash map's order, would defeat cache and exports.
#[test]
fn larger_kernels_compile_to_the_same_source_every_time() {
    let machine = Machine::cuda();
    machine.run("precompile").says(&["compiled kernel `scan_tiles`"]);
    for _ in 0..3 {
        machine.run("precompile").assert_warm();
    }
}

#[test]
fn the_cpu_has_only_to_support_the_kernels() {
    let (cpu, mut done) = (Device::select(&[Backend::Cpu]).unwrap(), 0);
    Precompile::all().on_progress(|progress| done = progress.done).load(&cpu).unwrap();
    assert_eq!(done, kernels().count() - 1);
    Precompile::of([]).load(&cpu).unwrap();
    let refused = Precompile::all().and([kernel!(amd_only)]).load(&cpu);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Unsupported);
}
