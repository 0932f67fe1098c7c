use kernel_runtime::prelude::*;

trait Halve {
    fn sqrt(self) -> Self;
    fn abs(&self) -> Self;
}

impl Halve for f64 {
    fn sqrt(self) -> Self {
        self / 2.0
    }

    fn abs(&self) -> Self {
        self / 2.0
    }
}

#[gpu_device]
fn by_value() -> f64 {
    9.0.sqrt()
}

#[gpu_device]
fn by_reference() -> f64 {
    let x = 9.0;
    x.abs()
}

fn main() {}
