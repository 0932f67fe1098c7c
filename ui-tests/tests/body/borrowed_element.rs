use kernel_runtime::prelude::*;

#[gpu_device]
fn double(x: &mut f32) {
    *x *= 2.0;
}

#[gpu_kernel]
fn doubles(y: &mut [f32]) {
    double(&mut y[0]);
}

#[gpu_kernel]
fn doubles_through_a_name(y: &mut [f32]) {
    let x = &mut y[0];
    *x *= 2.0;
}

#[gpu_kernel]
fn doubles_all(y: &mut [f32]) {
    for x in y.iter_mut() {
        double(x);
    }
}

fn main() {}
