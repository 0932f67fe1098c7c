#![allow(non_snake_case, non_camel_case_types)]

use kernel_runtime::prelude::*;

#[gpu_device]
fn D_GGX(x: f32) -> f32 {
    x
}

#[gpu_device]
enum Axis {
    Across,
    down,
}

#[gpu_device]
trait Sum {}

#[gpu_device]
fn steps(x: u64) -> u64 {
    let step = |x: u64| x / 3;
    let once = step(x);
    {
        fn step(x: u64) -> u64 {
            x / 5
        }
        step(once)
    }
}

fn main() {}
