use kernel_runtime::prelude::*;

#[gpu_device]
fn inside_its_block(mut x: u32) -> u32 {
    {
        #![cfg(false)]
        x += 1;
    }
    x
}

fn main() {}
