//! Streams, their capture, and events.

use super::{Out, check_flags, exports};
use crate::driver::Mode;
use crate::error::*;
use crate::handle::Handle;

const NON_BLOCKING: u32 = 1;
const NO_TIMING: u32 = 2;

exports! { driver;
    Cuda cuStreamCreate, Hip hipStreamCreateWithFlags: fn(stream: Out<Handle>, flags: u32) |driver| {
        check_flags(flags, NON_BLOCKING)?;
        stream.set(driver.context()?.create_stream(flags != NON_BLOCKING))
    }
    Cuda cuStreamDestroy_v2, Hip hipStreamDestroy: fn(stream: Handle) |driver| {
        driver.context()?.destroy_stream(stream)
    }
    Cuda cuStreamSynchronize, Hip hipStreamSynchronize: fn(stream: Handle) |driver| {
        driver.context_outside_capture()?.synchronize_stream(stream)
    }
    Cuda cuStreamQuery, Hip hipStreamQuery: fn(stream: Handle) |driver| {
        driver.context_outside_capture()?.query_stream(stream)
    }
    Cuda cuStreamWaitEvent, Hip hipStreamWaitEvent:
    fn(stream: Handle, event: Handle, flags: u32) |driver| {
        check_flags(flags, 0)?;
        driver.wait_for(event, stream)
    }

    Cuda cuStreamBeginCapture_v2, Hip hipStreamBeginCapture: fn(stream: Handle, mode: i32) |driver| {
        driver.context()?.begin_capture(stream, Mode::new(mode)?)
    }
    Cuda cuStreamEndCapture, Hip hipStreamEndCapture: fn(stream: Handle, graph: Out<Handle>) |driver| {
        graph.set(driver.context()?.end_capture(stream)?)
    }
    Cuda cuStreamIsCapturing, Hip hipStreamIsCapturing: fn(stream: Handle, status: Out<i32>) |driver| {
        status.set(driver.context()?.capture_status(stream)?)
    }
    Cuda cuThreadExchangeStreamCaptureMode, Hip hipThreadExchangeStreamCaptureMode:
    fn(mode: *mut i32) |driver| {
        // SAFETY: the C caller promises that it is null, or readable and writable.
        let mode = unsafe { mode.as_mut() }.ok_or_else(|| misuse(INVALID_VALUE, "it is null"))?;
        *mode = driver.exchange_mode(Mode::new(*mode)?) as i32;
        Ok(())
    }

    Cuda cuEventCreate, Hip hipEventCreateWithFlags: fn(event: Out<Handle>, flags: u32) |driver| {
        check_flags(flags, 0x7)?;
        event.set(driver.context()?.create_event(flags & NO_TIMING == 0))
    }
    Cuda cuEventDestroy_v2, Hip hipEventDestroy: fn(event: Handle) |driver| {
        driver.context()?.destroy_event(event)
    }
    Cuda cuEventRecord, Hip hipEventRecord: fn(event: Handle, stream: Handle) |driver| {
        driver.context()?.record(event, stream)
    }
    Cuda cuEventSynchronize, Hip hipEventSynchronize: fn(event: Handle) |driver| {
        driver.context_for_event()?.synchronize_event(event)
    }
    Cuda cuEventQuery, Hip hipEventQuery: fn(event: Handle) |driver| {
        driver.context_for_event()?.query_event(event)
    }
    Cuda cuEventElapsedTime, Cuda cuEventElapsedTime_v2, Hip hipEventElapsedTime:
    fn(milliseconds: Out<f32>, start: Handle, end: Handle) |driver| {
        milliseconds.set(driver.context()?.milliseconds_between(start, end)?)
    }
}
