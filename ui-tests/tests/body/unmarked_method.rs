use kernel_runtime::prelude::*;

#[gpu_device]
struct Point(f32);

impl Point {
    fn origin() -> Self {
        Self(0.0)
    }

    fn length(&self) -> f32 {
        self.0
    }
}

#[gpu_kernel]
fn lengths(y: &mut [f32]) {
    y[0] = Point(1.0).length();
    y[1] = Point::origin().0;
}

fn main() {}
