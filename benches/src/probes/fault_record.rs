//! Assumption: of a million failing threads one writes a whole record to mapped host memory, the
//! host sees it after synchronising with no copy, and the context stays healthy.

use std::time::Instant;

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::{LaunchConfig, PushKernelArg, result, sys};

pub const SOURCE: &str = include_str!("../../cuda/fault_record.cu");

const THREADS: u32 = 1 << 20;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Record {
    sequence: u64,
    thread: u64,
    payload: [u64; 32],
    ready: u64,
}

pub fn run(gpu: &Gpu) -> Result<String> {
    let (stream, function) = (&gpu.stream, gpu.kernel(SOURCE, "fail")?);
    let mut mapped = 0;
    // SAFETY: the context is current. The memory is never freed, since a kernel might still use it.
    let host = unsafe {
        let host = result::malloc_host(size_of::<Record>(), sys::CU_MEMHOSTALLOC_DEVICEMAP)?;
        sys::cuMemHostGetDevicePointer_v2(&mut mapped, host, 0).result()?;
        host.cast::<Record>()
    };
    let mut passes = stream.alloc_zeros::<u32>(THREADS as usize)?;

    // Threads from this one on fail: none, all, only the last, and none again.
    let plan = [THREADS, 0, THREADS - 1, THREADS];
    let mut times = Vec::new();
    for (sequence, first_to_fail) in (1_u64..).zip(plan) {
        let mut sink = stream.alloc_zeros::<u64>(2)?;
        stream.synchronize()?;
        // SAFETY: it has room for a record, and the GPU is idle.
        unsafe { host.write_volatile(Record::default()) };
        let start = Instant::now();
        let mut launch = stream.launch_builder(&function);
        launch.arg(&mut sink).arg(&mapped).arg(&sequence).arg(&first_to_fail).arg(&mut passes);
        // SAFETY: these are the kernel's parameters, with an element for each thread.
        unsafe { launch.launch(LaunchConfig::for_num_elems(THREADS)) }?;
        stream.synchronize()?;
        times.push(start.elapsed());
        // SAFETY: as for the write.
        let record = unsafe { host.read_volatile() };
        let sink = stream.clone_dtoh(&sink)?;
        stream.synchronize()?;

        let fails = first_to_fail < THREADS;
        let thread = record.thread.clamp(first_to_fail.into(), THREADS.into());
        let payload = std::array::from_fn(|word| thread * 32 + word as u64);
        let expected = fails.then_some(Record { sequence, thread, payload, ready: 1 });
        if record != expected.unwrap_or_default() || sink != [u64::from(fails); 2] {
            return Err(format!("launch {sequence} left {sink:?} and {record:?}").into());
        }
    }

    let passes = stream.clone_dtoh(&passes)?;
    stream.synchronize()?;
    let expected = (0..THREADS).map(|thread| plan.iter().filter(|&&first| thread < first).count());
    if !passes.iter().map(|&count| count as usize).eq(expected) {
        return Err("the threads that did not fail lost their results".into());
    }
    Ok(format!("{THREADS} threads fail in {:.1?}, and pass in {:.1?}", times[1], times[3]))
}
