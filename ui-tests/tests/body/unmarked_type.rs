use kernel_runtime::prelude::*;

struct Point(f32);

#[derive(Clone, Copy)]
enum Side {
    Left,
}

#[gpu_kernel]
fn points(y: &mut [f32]) {
    y[0] = Point(1.0).0;
    y[1] = Side::Left as u8 as f32;
}

fn main() {}
