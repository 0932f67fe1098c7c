use kernel_runtime::prelude::*;

#[gpu_kernel]
fn no_array() {
    let _total = shared!(f32);
}

#[gpu_kernel]
fn no_element() {
    let _flags = shared!([bool; 32]);
}

#[gpu_kernel]
fn no_constant(len: usize) {
    let _values = shared!([f32; len]);
}

fn main() {}
