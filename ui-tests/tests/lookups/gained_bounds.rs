use kernel_runtime::prelude::*;
use std::ops::Neg;

#[gpu_device]
mod shapes {
    use std::ops::Neg;

    pub struct Level(pub i32);

    pub struct Wrapper<T>(pub T);

    pub trait Specific: Sized {
        fn rank(self) -> u32 {
            1
        }
    }

    impl<T: Neg> Specific for Wrapper<T> {}

    pub trait Fallback {
        fn rank(&self) -> u32 {
            2
        }
    }

    impl<T> Fallback for Wrapper<T> {}
}
use shapes::*;

impl Neg for Level {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[gpu_kernel]
fn ranks(out: &mut [u32]) {
    out[0] = Wrapper(1_i32).rank() + Wrapper(1_u32).rank();
    out[1] = Wrapper(Level(1)).rank();
}

#[gpu_device]
impl<T: bytemuck::Pod> Wrapper<T> {
    fn size(&self) -> u32 {
        1
    }
}

#[gpu_device]
trait Measured {
    fn size(&self) -> u32 {
        2
    }
}

#[gpu_device]
impl<T> Measured for Wrapper<T> {}

fn main() {
    Wrapper(()).size();
}
