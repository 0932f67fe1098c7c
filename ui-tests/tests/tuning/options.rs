use kernel_runtime::prelude::*;

#[gpu_kernel(fastmath)]
fn misspelt() {}

#[gpu_kernel(launch_bounds(256))]
fn as_in_cuda() {}

#[gpu_kernel(max_threads, fuse, fuse)]
fn no_value_and_twice() {}

#[gpu_kernel(min_blocks = 2)]
fn no_size() {}

#[gpu_kernel(max_threads = 2048)]
fn too_large() {}

#[gpu_kernel]
fn hints(y: &mut [u32]) {
    #[unroll = 4]
    for i in 0..4 {
        #[unroll]
        let value = i as u32;
        y[i] = value;
    }
}

fn main() {}
