use kernel_runtime::prelude::*;

#[gpu_device]
fn dynamic(action: &dyn Fn(u32) -> u32, pointer: fn(u32) -> u32) -> u32 {
    action(pointer(1))
}

#[gpu_device]
async fn later() {}

#[gpu_device]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

macro_rules! twice {
    ($x:expr) => {
        $x * 2
    };
}

#[gpu_device]
fn with_macro(n: u32) -> u32 {
    twice!(n)
}

#[gpu_device]
struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {}
}

static mut COUNT: u32 = 0;

#[gpu_device]
fn count() -> u32 {
    unsafe { COUNT }
}

fn main() {}
