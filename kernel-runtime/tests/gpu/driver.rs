//! What the GPU backend asks of a driver, and what it does when the driver fails. Each test runs
//! on the emulator, in a process of its own for each vendor.

use crate::allocator::ALLOCATIONS;
use crate::common::{assert_mentions, cpu, device, on_both, on_both_with};
use kernel_emulator::{Emulator, Setting, Vendor, counters, inject};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};
use std::cell::RefCell;
use std::sync::Barrier;
use std::thread;

#[gpu_kernel]
fn add(amounts: &[u32], totals: &mut [u32]) {
    totals[0] += amounts[0];
}

#[gpu_kernel]
fn nothing() {}

fn add_once(device: &Device) -> Result<Vec<u32>> {
    let (amounts, mut totals) = (device.upload(&[3])?, device.zeros(1)?);
    launch!(add, 1, 1, (&amounts, &mut totals))?;
    totals.to_vec()
}

#[test]
fn a_kernel_is_compiled_on_its_first_launch_and_once_however_many_threads_race() {
    on_both(|| {
        let (device, start) = (device(), Barrier::new(8));
        assert_eq!(counters().compiles, 0);
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    start.wait();
                    assert_eq!(add_once(&device).unwrap(), [3]);
                });
            }
        });
        assert_eq!((counters().compiles, counters().modules), (1, 1));
    });
}

#[test]
fn a_launch_makes_two_driver_calls_and_no_allocation_even_with_another_threads_input() {
    on_both(|| {
        let mut totals = device().zeros(1).unwrap();
        let amounts = thread::spawn(|| device().upload(&[1]).unwrap()).join().unwrap();
        launch!(add, 1, 1, (&amounts, &mut totals)).unwrap();
        let (calls, allocations) = (counters().calls, ALLOCATIONS.get());
        for _ in 0..100 {
            launch!(add, cover(1), 1, (&amounts, &mut totals)).unwrap();
        }
        assert_eq!(ALLOCATIONS.get(), allocations);
        assert_eq!(counters().calls - calls, 200);
        assert_eq!(totals.to_vec().unwrap(), [101]);
    });
}

#[test]
fn launches_that_nothing_waits_for_allocate_nothing_and_keep_a_thousand_ahead() {
    on_both(|| {
        let (amounts, mut totals) = (device().upload(&[1]).unwrap(), device().zeros(1).unwrap());
        launch!(add, 1, 1, (&amounts, &mut totals)).unwrap();
        let mut run = |launches| {
            let allocations = ALLOCATIONS.get();
            (0..launches).for_each(|_| launch!(add, 1, 1, (&amounts, &mut totals)).unwrap());
            assert_eq!(ALLOCATIONS.get(), allocations);
            let waits = ["cuEventSynchronize", "hipEventSynchronize"];
            waits.map(kernel_emulator::calls_to).iter().sum::<u64>()
        };
        let calls = counters().calls;
        assert_eq!([run(2000), run(8000)], [0, 8]);
        assert!(counters().calls - calls < 20_100, "{:?}", counters());
        assert_eq!(totals.to_vec().unwrap(), [10_001]);
    });
}

#[test]
fn threads_that_come_and_go_share_one_stream_and_leak_no_memory() {
    on_both(|| {
        let on_a_new_thread = || thread::spawn(|| add_once(&device())).join().unwrap().unwrap();
        on_a_new_thread();
        let allocations = counters().allocations;
        (0..20).for_each(|_| assert_eq!(on_a_new_thread(), [3]));
        assert_eq!((counters().streams, counters().allocations), (1, allocations));
    });
}

#[test]
fn two_devices_alternate_but_cannot_share_a_launch() {
    on_both_with(Setting::Devices, 2, || {
        let [first, second] = &device().backend().devices().unwrap()[..] else { panic!() };
        for device in [first, second, first, second] {
            assert_eq!(add_once(device).unwrap(), [3]);
        }
        assert_eq!((counters().compiles, counters().modules), (1, 2));

        let mut totals = first.zeros(1).unwrap();
        for other in [second, &cpu()] {
            let names = [&*first.to_string(), &*other.to_string()];
            let (there, here) = (other.zeros(1).unwrap(), first.zeros(1).unwrap());
            assert_mentions(&launch!(add, 1, 1, (&there, &mut totals)).unwrap_err(), &names);
            let launched = launch!(add, 1, 1, (&here, &mut totals), device = other);
            assert_mentions(&launched.unwrap_err(), &names);
        }
    });
}

#[test]
fn a_block_too_large_for_a_kernels_registers_is_refused_with_the_largest_that_fits() {
    on_both_with(Setting::KernelMaxThreads, 384, || {
        assert_mentions(&launch!(nothing, 1, 1024, ()).unwrap_err(), &["1024", "registers", "384"]);
        launch!(nothing, 1, 384, ()).and_then(|()| device().synchronize()).unwrap();
    });
}

#[test]
fn hip_refuses_a_grid_of_more_threads_than_it_can_count() {
    Emulator::hip().isolate(|| {
        let error = launch!(nothing, cover(1_u64 << 32), 256, ()).unwrap_err();
        assert_mentions(&error, &["16777216 blocks", "limit is 16777215", "grid_stride"]);
    });
}

#[test]
fn running_out_of_memory_names_the_size_and_freeing_makes_room() {
    on_both_with(Setting::Memory, 1 << 20, || {
        let first = device().zeros::<u8>(700_000).unwrap();
        let error = device().upload(&vec![0_u32; 150_000]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert_mentions(&error, &["600000 bytes"]);
        assert_eq!(add_once(&device()).unwrap(), [3]);
        drop(first);
        device().zeros::<u32>(150_000).unwrap();
    });
}

#[test]
fn after_the_context_is_lost_every_call_cites_the_first_fault() {
    on_both(|| {
        let (amounts, mut totals) = (device().upload(&[1]).unwrap(), device().zeros(1).unwrap());
        let empty = device().zeros::<u32>(0).unwrap();
        launch!(add, 1, 1, (&amounts, &mut totals)).unwrap();
        let is_cuda = device().backend() == Backend::Cuda;
        inject(if is_cuda { "cuStreamSynchronize=700" } else { "hipStreamSynchronize=700" });
        let first = device().synchronize().unwrap_err();
        assert_eq!(first.kind(), ErrorKind::DeviceLost);
        assert_mentions(&first, &["StreamSynchronize", device().name()]);

        let later = [
            launch!(add, 1, 1, (&amounts, &mut totals)),
            launch!(nothing, 0, 1, ()),
            totals.to_vec().map(drop),
            empty.to_vec().map(drop),
            device().zeros::<u8>(0).map(drop),
            thread::spawn(|| device().synchronize()).join().unwrap(),
        ];
        assert!(later.into_iter().all(|error| error.unwrap_err().to_string() == first.to_string()));
        // A second panic, from a buffer's destructor, would abort.
        let unwind = thread::spawn(move || {
            let _buffers = (amounts, totals);
            std::panic::resume_unwind(Box::new(()));
        });
        unwind.join().unwrap_err();
    });
}

#[test]
fn a_failure_of_any_one_driver_call_gives_no_wrong_result_and_passes() {
    on_both(|| {
        add_once(&device()).unwrap();
        let before = counters().calls;
        add_once(&device()).unwrap();
        let mut errors = 0;
        for call in 1..=counters().calls - before {
            inject(&call.to_string());
            match add_once(&device()) {
                Ok(totals) => assert_eq!(totals, [3], "call {call}"),
                Err(_) => errors += 1,
            }
            assert_eq!(counters().injected, call);
            assert_eq!(add_once(&device()).unwrap(), [3], "after call {call}");
        }
        assert!(errors >= 8, "only {errors} failures were reported");
    });
}

#[test]
fn a_buffer_in_a_thread_local_with_work_in_flight_exits_in_silence() {
    thread_local!(static KEPT: RefCell<Vec<Buffer<u32>>> = const { RefCell::new(Vec::new()) });
    for vendor in [Vendor::Cuda, Vendor::Hip] {
        let output = Emulator::new(vendor).isolate(|| {
            let (amounts, mut totals) = (device().zeros(1).unwrap(), device().zeros(1).unwrap());
            launch!(add, 1, 1, (&amounts, &mut totals)).unwrap();
            KEPT.set(vec![amounts, totals]);
        });
        output.inspect(|output| assert_eq!(String::from_utf8_lossy(&output.stderr), ""));
    }
}

#[test]
fn a_gpu_without_its_compiler_gives_one_warning_and_then_the_cpu() {
    let no_compiler = Emulator::cuda().env("GPU_KERNEL_NVRTC", "no-such-library.so");
    let output = no_compiler.env("GPU_KERNEL_BACKENDS", "cuda,cpu").isolate(|| {
        assert_eq!(device().backend(), Backend::Cpu);
        assert_eq!(Device::select(&[Backend::Cuda, Backend::Cpu]).unwrap(), device());
        assert!(Backend::Cuda.devices().unwrap_err().found_gpu());
        assert_eq!(Device::select(&[Backend::Cuda]).unwrap_err().kind(), ErrorKind::Unavailable);
    });
    if let Some(output) = output {
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(stderr.matches("warning:").count(), 1, "{stderr}");
        assert_mentions(&stderr, &["NVRTC", "help:"]);
    }
}

/// Each of its `ARRAYS` locals has `WORDS` words.
#[gpu_kernel]
fn hoard<const WORDS: usize, const ARRAYS: usize>(picks: &[usize], totals: &mut [u32]) {
    let mut first = [1; WORDS];
    first[picks[0]] = 10;
    totals[0] = first[picks[1]];
    if ARRAYS == 2 {
        let mut second = [2; WORDS];
        second[picks[1]] = 20;
        totals[0] += second[picks[0]] + first[picks[0]];
    }
}

/// Launches it, and checks that `supports` agrees and that a refusal loses nothing.
fn hoarded<const WORDS: usize, const ARRAYS: usize>() -> Result<u32> {
    let supported = device().supports(kernel!(hoard::<WORDS, ARRAYS>));
    let (picks, mut totals) = (device().upload(&[WORDS - 1, 0])?, device().upload(&[7])?);
    let launched = launch!(hoard::<WORDS, ARRAYS>, 1, 1, (&picks, &mut totals));
    assert_eq!(format!("{supported:?}"), format!("{launched:?}"));
    let total = totals.to_vec().unwrap()[0];
    assert!(launched.is_ok() || total == 7);
    launched.map(|()| total)
}

#[test]
fn a_local_that_no_gpu_can_hold_is_refused_before_any_compile() {
    #[gpu_kernel]
    fn unnamed<const WORDS: usize>(at: usize, y: &mut [usize]) {
        y[0] = [at; WORDS][at];
    }
    #[gpu_kernel]
    fn made_by_core<const WORDS: usize>(at: usize, y: &mut [usize]) {
        y[0] = std::array::from_fn::<_, WORDS, _>(|it| it)[at];
    }
    on_both(|| {
        for kernel in [kernel!(unnamed::<65_537>), kernel!(made_by_core::<65_537>)] {
            assert_mentions(&device().supports(kernel).unwrap_err(), &[file!(), "524296 bytes"]);
        }
        let error = hoarded::<{ 1 << 28 }, 1>().unwrap_err();
        assert_mentions(&error, &[file!(), "takes 1073741824 bytes", "in a buffer"]);
        assert_eq!((error.kind(), counters().compiles), (ErrorKind::Compile, 0));
    });
}

#[test]
fn locals_count_together_against_the_vendors_limit() {
    on_both(|| {
        assert_eq!(hoarded::<16_000, 2>().unwrap(), 13);
        let is_cuda = device().backend() == Backend::Cuda;
        assert_eq!(hoarded::<130_000, 1>().ok(), is_cuda.then_some(1));
        let limit = if is_cuda { "the limit is 524288" } else { "exceeds limit (131056)" };
        assert_mentions(&hoarded::<70_000, 2>().unwrap_err(), &[limit]);
    });
}

#[test]
fn cuda_reserves_locals_for_every_thread_that_could_be_resident() {
    Emulator::cuda().set(Setting::Memory, 1 << 30).isolate(|| {
        assert_eq!(hoarded::<16_000, 1>().unwrap(), 1);
        let error = hoarded::<40_000, 1>().unwrap_err();
        assert_mentions(&error, &["reserves for 8192 threads", "has 1073741824"]);
    });
}

#[test]
fn supports_gives_the_errors_of_both_compilers_and_the_loader() {
    #[gpu_device]
    fn endless(n: u32) -> u32 {
        if n == 0 { 0 } else { again(n - 1) }
    }
    #[gpu_device]
    fn again(n: u32) -> u32 {
        endless(n)
    }
    #[gpu_native(cuda = "return nonsense;", hip = "return nonsense;")]
    unsafe fn misspelt() -> u32;
    #[gpu_kernel]
    fn recursive<T>() {
        endless(3);
    }
    #[gpu_kernel]
    fn uncompiled<T>() {
        // SAFETY: it never runs.
        unsafe { misspelt() };
    }
    on_both(|| {
        for (kernel, launched, why) in [
            (kernel!(recursive::<u8>), launch!(recursive::<u8>, 1, 1, ()), "cannot recurse"),
            (kernel!(uncompiled::<u8>), launch!(uncompiled::<u8>, 1, 1, ()), "nonsense"),
        ] {
            for error in [device().supports(kernel).unwrap_err(), launched.unwrap_err()] {
                assert_eq!(error.kind(), ErrorKind::Compile);
                assert_mentions(&error, &[why]);
            }
        }
        let is_cuda = device().backend() == Backend::Cuda;
        inject(if is_cuda { "cuModuleLoadData" } else { "hipModuleLoadData" });
        assert_mentions(&device().supports(kernel!(nothing)).unwrap_err(), &["load kernel"]);
        device().supports(kernel!(nothing)).unwrap();
    });
}
