//! What slices, streams, events, copies and the pool cost, beside cudarc.

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::sys::CUevent_flags::CU_EVENT_DEFAULT;
use cudarc::driver::{LaunchConfig, PushKernelArg};
use kernel_runtime::prelude::*;

use crate::kernels::{A, SAXPY_CU, check_saxpy, saxpy, saxpy_input};
use crate::session::{Session, Target, time};

const LEN: usize = 256;

pub fn on_null_driver(session: &mut Session) -> Result {
    session.heading("Memory and streams against a do-nothing driver, ns", "cudarc");
    let batch = session.size(1000, 10);
    host_costs(session, &Gpu::open()?, batch)
}

pub fn on_gpu(session: &mut Session) -> Result {
    let gpu = Gpu::open()?;
    session.heading(&format!("The host's time on {}, ns", gpu.device), "cudarc");
    // Few enough that the driver's queue never fills.
    let batch = session.size(100, 2);
    host_costs(session, &gpu, batch)?;
    let len = session.size(1 << 26, 4096);
    bandwidths(session, &gpu, len)?;
    pipeline(session, &gpu.device, len)
}

/// Each call gets its number in the batch. Waiting for the batch is not timed.
fn host_costs(session: &mut Session, gpu: &Gpu, batch: usize) -> Result {
    let finish = || Ok(gpu.device.synchronize().map(|()| gpu.stream.context().synchronize())??);
    let sample = |call: &mut dyn FnMut(usize) -> Result| {
        let seconds = time(|| (0..batch).try_for_each(&mut *call))?;
        (finish() as Result).map(|()| seconds * 1e9 / batch as f64)
    };
    let mut compare =
        |label, ours: &mut dyn FnMut(usize) -> Result, peer: &mut dyn FnMut(usize) -> Result| {
            let times = session.in_turns(201, || sample(ours), || sample(peer));
            times.map(|times| session.row(label, times, None))
        };
    let ours = [gpu.device.stream()?, gpu.device.stream()?, gpu.device.default_stream()];
    let theirs = [gpu.stream.clone(), gpu.stream.context().new_stream()?, gpu.stream.clone()];
    let (x, mut y) = (ours[0].zeros::<f32>(LEN)?, ours[0].zeros(LEN)?);
    let (peer_x, mut peer_y) =
        (theirs[0].alloc_zeros::<f32>(LEN)?, theirs[0].alloc_zeros::<f32>(LEN)?);
    let function = gpu.kernel(SAXPY_CU, "saxpy")?;

    let launches = [
        ("launch on the default stream", [2, 2], LEN),
        ("launch on a stream", [0, 0], LEN),
        ("launch on parts", [0, 0], LEN / 2),
        ("launch on another stream each time", [0, 1], LEN),
    ];
    for (label, turns, len) in launches {
        let launch = &mut |call: usize| {
            Ok(launch!(
                saxpy,
                1,
                LEN,
                (A, &x[..len], &mut y[..len]),
                stream = ours[turns[call % 2]]
            )?)
        };
        compare(label, launch, &mut |call| {
            let (x, mut y, len) = (peer_x.slice(..len), peer_y.slice_mut(..len), len as u32);
            let shape = LaunchConfig {
                grid_dim: (1, 1, 1),
                block_dim: (LEN as u32, 1, 1),
                shared_mem_bytes: 0,
            };
            let mut launch = theirs[turns[call % 2]].launch_builder(&function);
            // SAFETY: these are the kernel's parameters, and it stays within `len`.
            Ok(unsafe { launch.arg(&A).arg(&x).arg(&mut y).arg(&len).launch(shape) }.map(drop)?)
        })?;
    }
    let (ours, theirs) = (&ours[0], &theirs[0]);
    compare(
        "make and drop a temporary",
        &mut |_| Ok(ours.zeros::<f32>(LEN).map(drop)?),
        &mut |_| Ok(theirs.alloc_zeros::<f32>(LEN).map(drop)?),
    )?;
    compare("fill", &mut |_| Ok(ours.fill(&mut y, 0.0)?), &mut |_| {
        Ok(theirs.memset_zeros(&mut peer_y)?)
    })?;
    compare("copy within the device", &mut |_| Ok(ours.copy(&x, &mut y)?), &mut |_| {
        Ok(theirs.memcpy_dtod(&peer_x, &mut peer_y)?)
    })?;
    compare("read one element", &mut |_| Ok(ours.read(&x[..1], &mut [0.0])?), &mut |_| {
        theirs.memcpy_dtoh(&peer_x.slice(..1), &mut [0.0][..])?;
        Ok(theirs.synchronize()?)
    })?;
    compare("record an event", &mut |_| Ok(ours.record().map(drop)?), &mut |_| {
        Ok(theirs.record_event(Some(CU_EVENT_DEFAULT)).map(drop)?)
    })
}

/// The peer is the driver's plain call, which has no pinned memory and fills only with bytes.
fn bandwidths(session: &mut Session, gpu: &Gpu, len: usize) -> Result {
    session.heading(&format!("Moving {len} f32, GB/s"), "cudarc");
    let (stream, theirs) = (gpu.device.stream()?, &gpu.stream);
    let mut compare =
        |label, ours: &mut dyn FnMut() -> Result, peer: &mut dyn FnMut() -> Result| {
            let ours = || time(|| ours().and_then(|()| Ok(stream.synchronize()?)));
            let peer = || time(|| peer().and_then(|()| Ok(theirs.synchronize()?)));
            let times = session.in_turns(11, ours, peer);
            times.map(|times| session.row(label, times.map(|time| 4e-9 * len as f64 / time), None))
        };
    let (mut host, mut pinned) = (saxpy_input(len), gpu.device.pinned(len)?);
    pinned.copy_from_slice(&host)?;
    let (mut x, mut y) = (stream.zeros::<f32>(len)?, stream.zeros(len)?);
    let (mut peer_x, mut peer_y) =
        (theirs.alloc_zeros::<f32>(len)?, theirs.alloc_zeros::<f32>(len)?);

    let zero = &mut || Ok(theirs.memset_zeros(&mut peer_x)?);
    compare("fill with an f32", &mut || Ok(stream.fill(&mut x, 0.1)?), zero)?;
    compare("fill with an f64", &mut || Ok(stream.fill(x.cast_mut()?, 0.1_f64)?), zero)?;
    let upload = &mut || Ok(theirs.memcpy_htod(&host, &mut peer_x)?);
    compare("upload", &mut || Ok(stream.write(&host, &mut x)?), upload)?;
    compare("upload from pinned memory", &mut || Ok(stream.copy(&pinned, &mut x)?), upload)?;
    let copy = &mut || Ok(theirs.memcpy_dtod(&peer_x, &mut peer_y)?);
    compare("copy within the device", &mut || Ok(stream.copy(&x, &mut y)?), copy)?;
    let download = &mut || Ok(theirs.memcpy_dtoh(&peer_y, &mut host)?);
    match Backend::Cuda.devices()?.get(1) {
        Some(second) => {
            let mut far = second.zeros(len)?;
            compare(
                "to a second GPU, over a download",
                &mut || Ok(stream.copy(&y, &mut far)?),
                download,
            )?;
            y = far.to_device(&gpu.device)?;
        }
        None => println!("  to a second GPU: not measured, for want of one"),
    }
    pinned.fill(0.0)?;
    compare("download to pinned memory", &mut || Ok(stream.copy(&y, &mut pinned)?), download)?;
    if pinned.as_slice()? == saxpy_input(len) { Ok(()) } else { Err("a copy is wrong".into()) }
}

/// Uploads, runs and downloads in chunks, which overlap if they have streams of their own.
fn pipeline(session: &mut Session, device: &Device, len: usize) -> Result {
    let streams = [device.stream()?, device.stream()?, device.stream()?];
    let (mut input, mut output) = (device.pinned(len)?, device.pinned(len)?);
    let (mut x, mut y, mut runs) = (device.zeros(len)?, device.zeros(len)?, 0);
    input.copy_from_slice(&saxpy_input(len))?;
    let times = session.in_rounds(11, 2, |side| {
        runs += 1;
        time(|| {
            let (chunk, streams) = (len / 16, &streams[..[3, 1][side]]);
            for (start, stream) in (0..len).step_by(chunk).zip(streams.iter().cycle()) {
                let part = || start..start + chunk;
                stream.copy(&input[part()], &mut x[part()])?;
                launch!(
                    saxpy,
                    cover(chunk),
                    256,
                    (A, &x[part()], &mut y[part()]),
                    stream = stream
                )?;
                stream.copy(&y[part()], &mut output[part()])?;
            }
            Ok(device.synchronize()?)
        })
    })?;
    check_saxpy("the pipeline's", output.as_slice()?, runs)?;
    session.heading("A pipeline on three streams", "on one");
    session.row("time, ms", [times[0] * 1e3, times[1] * 1e3], Some(Target::AtMost(1.0)));
    Ok(())
}
