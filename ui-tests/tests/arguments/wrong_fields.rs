use kernel_runtime::prelude::*;

#[gpu_device]
struct Blur<'a> {
    input: &'a [f32],
    output: &'a [DeviceCell<f32>],
    radius: u32,
}

#[gpu_kernel]
fn blur(job: Blur) {
    job.output[0] = job.input[job.radius as usize];
}

fn missing(x: Buffer<f32>) {
    let _ = launch!(blur, 1, 1, (Blur { input: &x, radius: 1 },));
}

fn unknown(x: Buffer<f32>, mut y: Buffer<f32>) {
    let _ = launch!(blur, 1, 1, (Blur { input: &x, output: &mut y, radius: 1, sigma: 2.0 },));
}

fn wrong(x: Buffer<u8>, y: Buffer<f32>) {
    let _ = launch!(blur, 1, 1, (Blur { input: &x, output: &y, radius: 1.0 },));
}

fn main() {}
