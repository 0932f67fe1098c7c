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
fn doubles_all(y: &mut [f32]) {
    for x in y.iter_mut() {
        *x *= 2.0;
    }
}

#[gpu_device]
fn clear(values: &mut [f32]) {
    values[0] = 0.0;
}

#[gpu_kernel]
fn clears(y: &mut [f32]) {
    clear(y);
}

fn main() {}
