use kernel_runtime::prelude::*;

#[gpu_kernel]
fn with_a_value(#[specialize(64)] n: usize, y: &mut [usize]) {
    y[0] = n;
}

#[gpu_kernel]
#[specialise]
fn on_the_function(n: usize, y: &mut [usize]) {
    y[0] = n;
}

#[gpu_kernel(specialize)]
fn as_an_option(n: usize, y: &mut [usize]) {
    y[0] = n;
}

fn main() {}
