//! The driver layer on the emulator, which defers work and refuses a wrong context.

use kernel_emulator::{Emulator, Setting, counters, inject};

use super::{DeviceMemory, Gpu, Stream};
use crate::Vendor;

fn on_each_vendor(test: fn(&'static [Gpu])) {
    for (emulator, vendor) in [(Emulator::cuda(), Vendor::Cuda), (Emulator::hip(), Vendor::Hip)] {
        emulator.set(Setting::Devices, 2).isolate(|| test(super::gpus(vendor).unwrap()));
    }
}

fn read(stream: &Stream, memory: &DeviceMemory) -> [u8; 4] {
    let mut bytes = [0; 4];
    // SAFETY: both hold four bytes, and outlive the wait.
    unsafe { stream.copy_to_host(bytes.as_mut_ptr(), memory.address(), 4) }.unwrap();
    stream.synchronize().unwrap();
    bytes
}

#[test]
fn an_event_orders_one_stream_after_another() {
    on_each_vendor(|gpus| {
        let gpu = &gpus[0];
        let [first, second] = [(); 2].map(|()| gpu.create_stream().unwrap());
        let [from, to] = [(); 2].map(|()| gpu.allocate(4).unwrap());
        let event = gpu.create_event().unwrap();
        // SAFETY: it holds four bytes, and outlives the waits below.
        unsafe { first.fill(from.address(), 7, 4) }.unwrap();
        first.record(&event).unwrap();
        second.wait_for(&event).unwrap();
        // SAFETY: as above, for both.
        unsafe { second.copy_on_device(to.address(), from.address(), 4) }.unwrap();
        assert_eq!(read(&second, &to), [7; 4]);
        event.synchronize().unwrap();
        assert!(first.is_idle().unwrap());
    });
}

#[test]
fn two_gpus_alternate_on_any_thread_and_everything_is_freed() {
    on_each_vendor(|gpus| {
        let make = |gpu: &'static Gpu| (gpu.create_stream().unwrap(), gpu.allocate(4).unwrap());
        let owned: Vec<_> = gpus.iter().map(make).collect();
        let work = move || {
            for (byte, (stream, memory)) in (1..).zip(&owned) {
                // SAFETY: it holds four bytes, and outlives the wait in `read`.
                unsafe { stream.fill(memory.address(), byte, 4) }.unwrap();
            }
            owned.iter().map(|(stream, memory)| read(stream, memory)).collect::<Vec<_>>()
        };
        assert_eq!(std::thread::spawn(work).join().unwrap(), [[1; 4], [2; 4]]);
        assert_eq!((counters().allocations, counters().streams), (0, 0));
    });
}

#[test]
fn running_out_of_memory_loses_nothing() {
    on_each_vendor(|gpus| {
        let error = gpus[0].allocate(1 << 60).err().unwrap();
        assert!(error.is_out_of_memory() && !error.is_sticky(), "{error}");
        gpus[0].allocate(4).unwrap();
    });
}

#[test]
fn a_lost_context_is_told_in_the_vendors_words_and_drops_are_quiet() {
    on_each_vendor(|gpus| {
        let (call, name) = match gpus[0].vendor() {
            Vendor::Cuda => ("cuStreamSynchronize", "CUDA_ERROR_ILLEGAL_ADDRESS"),
            Vendor::Hip => ("hipStreamSynchronize", "hipErrorIllegalAddress"),
        };
        let _memory = (gpus[0].allocate(4).unwrap(), gpus[0].allocate_mapped(4).unwrap());
        let stream = gpus[0].create_stream().unwrap();
        inject(&format!("{call}=700"));
        let error = stream.synchronize().unwrap_err();
        assert!(error.is_sticky(), "{error}");
        assert!(error.to_string().starts_with(&format!("{call} failed with {name}")), "{error}");
    });
}
