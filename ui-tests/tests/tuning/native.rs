use kernel_runtime::prelude::*;

#[gpu_native(ptx = "mov.u32 {out}, {x};")]
fn safe(x: u32) -> u32;

#[gpu_native(ptx = "mov.u32 {out}, {y};")]
unsafe fn wrong_operand(x: u32) -> u32;

#[gpu_native(rocm = "return x;")]
unsafe fn wrong_language(x: u32) -> u32;

#[gpu_native]
unsafe fn no_form(x: u32) -> u32;

fn main() {}
