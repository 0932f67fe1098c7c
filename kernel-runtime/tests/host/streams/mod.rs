//! Slices of buffers, copies, streams and events, on whichever device is best.

mod copies;
mod emulator;
mod ordering;
mod panics;
mod random;
mod slices;

use crate::common::device;
use kernel_runtime::prelude::*;

/// Sets each element to `a * element + b`, so that two calls out of order give another result.
#[gpu_kernel]
fn step(a: u32, b: u32, x: &mut [u32]) {
    for i in grid_stride(x.len()) {
        x[i] = a.wrapping_mul(x[i]).wrapping_add(b);
    }
}

#[gpu_kernel]
fn add(from: &[u32], to: &mut [u32]) {
    for i in grid_stride(to.len()) {
        to[i] = to[i].wrapping_add(from[i]);
    }
}

fn step_on(stream: &Stream, a: u32, b: u32, x: &mut DeviceSlice<u32>) {
    launch!(step, 1, 4, (a, b, x), stream = stream).unwrap();
}

fn add_on(stream: &Stream, from: &DeviceSlice<u32>, to: &mut DeviceSlice<u32>) {
    launch!(add, 1, 4, (from, to), stream = stream).unwrap();
}

fn streams<const N: usize>() -> [Stream; N] {
    [(); N].map(|()| device().stream().unwrap())
}

fn counting(len: u32) -> Buffer<u32> {
    device().upload(&Vec::from_iter(0..len)).unwrap()
}

#[test]
fn every_handle_is_send_and_sync() {
    use kernel_runtime::{Arg, Compiled, Error, Kernel, MemoryInfo};
    fn check<T: Send + Sync + ?Sized>() {}
    check::<(Device, Stream, Event, Kernel, Compiled, Error, MemoryInfo, Arg<'_>)>();
    check::<(Buffer<f32>, PinnedBuffer<f32>, Lent<ViewMut2<'_, f32>>)>();
    check::<DeviceSlice<f32>>();
}
