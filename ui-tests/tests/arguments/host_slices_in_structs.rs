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

fn in_a_literal(x: &[f32], mut y: Buffer<f32>) {
    let _ = launch!(blur, 1, 1, (Blur { input: x, output: &mut y, radius: 1 },));
}

fn made_on_the_host(job: Blur) {
    let _ = launch!(blur, 1, 1, (job,));
}

fn main() {}
