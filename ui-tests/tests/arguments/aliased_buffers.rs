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

fn in_one_literal(mut x: Buffer<f32>) {
    let _ = launch!(blur, 1, 1, (Blur { input: &x, output: &mut x, radius: 1 },));
}

fn dropped(x: Buffer<f32>, mut y: Buffer<f32>) {
    let job = lend!(Blur { input: &x, output: &mut y, radius: 1 });
    drop(x);
    let _ = launch!(blur, 1, 1, (job,));
}

#[gpu_kernel]
fn copy(_from: View2<f32>, _to: Option<&mut [f32]>) {}

fn view_and_output(mut x: Buffer<f32>) {
    let _ = launch!(copy, 1, 1, (x.view((1, 1)).unwrap(), Some(&mut x)));
}

fn main() {}
