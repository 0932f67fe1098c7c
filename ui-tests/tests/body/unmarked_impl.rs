use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
struct Scaled(f32);

#[gpu_device]
impl std::ops::Mul<f32> for Scaled {
    type Output = f32;
    fn mul(self, by: f32) -> f32 {
        self.0 * by
    }
}

// rustc takes this one for `* 2.0`, so the GPU must not settle for the other.
impl std::ops::Mul<f64> for Scaled {
    type Output = f32;
    fn mul(self, _: f64) -> f32 {
        0.0
    }
}

#[gpu_kernel]
fn scale(y: &mut [f32]) {
    y[0] = Scaled(1.0) * 2.0;
}

#[gpu_device]
trait Weight {
    fn weight(&self) -> f32 {
        1.0
    }
}

// The GPU must not run the default in place of this.
impl Weight for Scaled {
    fn weight(&self) -> f32 {
        2.0
    }
}

fn main() {}

#[gpu_device]
struct Crate;

// Rust calls this for `Crate.weight()`, so the GPU must not call the trait's.
impl Crate {
    fn weight(&self) -> f32 {
        3.0
    }
}

#[gpu_device]
impl Weight for Crate {
    fn weight(&self) -> f32 {
        4.0
    }
}

#[gpu_device]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Corner(u32, u32);

// Nor may it call `Ord::max` in place of this.
impl Corner {
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }
}
