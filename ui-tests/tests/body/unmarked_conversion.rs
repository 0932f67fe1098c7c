use kernel_runtime::prelude::*;

#[gpu_device]
struct Width(u32);

#[gpu_device]
impl From<f32> for Width {
    fn from(_: f32) -> Self {
        Self(32)
    }
}

impl From<f64> for Width {
    fn from(_: f64) -> Self {
        Self(64)
    }
}

// Each literal is an `f64`, though only the impl for `f32` is marked.
#[gpu_device]
fn by_type() -> Width {
    Width::from(2.0)
}

#[gpu_device]
fn by_trait() -> Width {
    From::from(2.0)
}

#[gpu_device]
fn by_method() -> Width {
    2.0.into()
}

#[gpu_device]
fn as_closure() -> Option<Width> {
    Some(2.0).map(Width::from)
}

fn main() {}
