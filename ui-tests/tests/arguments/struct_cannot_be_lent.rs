use kernel_runtime::prelude::*;

#[gpu_device]
struct Exclusive<'a> {
    output: &'a mut [f32],
}

#[gpu_kernel]
fn write(_job: Exclusive<'_>) {}

#[gpu_kernel]
fn optional(_scale: Option<&f32>) {}

fn main() {}
