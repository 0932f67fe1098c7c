use kernel_runtime::prelude::*;

#[derive(Clone, Copy)]
struct Unmarked(f32);

#[gpu_kernel]
fn value(_settings: Unmarked) {}

#[gpu_kernel]
fn input(_flags: &[bool]) {}

#[gpu_kernel]
fn output(_flags: &mut [bool]) {}

fn main() {
    let _ = launch!(value, 1, 32, (Unmarked(1.0),));
}
