use kernel_runtime::prelude::*;

#[gpu_kernel]
fn ignore<T>(_value: T) {}

fn main() {
    let _ = launch!(ignore, 1, 32, (&7,));
}
