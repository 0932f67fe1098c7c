use kernel_runtime::prelude::*;

fn square(x: f32) -> f32 {
    x * x
}

mod shapes {
    pub fn area(side: f32) -> f32 {
        side * side
    }
}

#[gpu_kernel]
fn squares(y: &mut [f32]) {
    y[0] = square(y[0]);
    y[1] = shapes::area(y[1]);
}

fn main() {}
