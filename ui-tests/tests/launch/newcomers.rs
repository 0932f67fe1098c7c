use kernel_runtime::prelude::*;

#[derive(Default)]
#[gpu_device]
struct Late(f32);

#[gpu_kernel]
fn start(y: &mut [f32]) {
    y[0] = Late::default().0;
}

#[gpu_kernel]
fn as_in_c(x: *const f32, pairs: &mut [(f32, u32)], counts: &[std::sync::atomic::AtomicU32]) {
    pairs[0].0 = 1.0;
}

fn run(mut y: Buffer<f32>) {
    let _ = launch!(start<<<1, 32>>>(&mut y));
    let _ = &y[0];
}

fn main() {}
