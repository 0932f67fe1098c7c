//! Streams and events.

use super::{Out, check_flags, exports};
use crate::driver::Handle;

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
        driver.context()?.synchronize_stream(stream)
    }
    Cuda cuStreamQuery, Hip hipStreamQuery: fn(stream: Handle) |driver| {
        driver.context()?.query_stream(stream)
    }
    Cuda cuStreamWaitEvent, Hip hipStreamWaitEvent:
    fn(stream: Handle, event: Handle, flags: u32) |driver| {
        check_flags(flags, 0)?;
        driver.wait_for(event, stream)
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
        driver.context()?.synchronize_event(event)
    }
    Cuda cuEventQuery, Hip hipEventQuery: fn(event: Handle) |driver| {
        driver.context()?.query_event(event)
    }
    Cuda cuEventElapsedTime, Cuda cuEventElapsedTime_v2, Hip hipEventElapsedTime:
    fn(milliseconds: Out<f32>, start: Handle, end: Handle) |driver| {
        milliseconds.set(driver.context()?.milliseconds_between(start, end)?)
    }
}
