use kernel_runtime::prelude::*;

#[gpu_kernel]
fn too_narrow(_flags: &[Atomic<u8>]) {}

#[gpu_kernel]
fn count(counts: &[Atomic<u32>]) {
    counts[0].fetch_add(1);
}

fn main() {
    let counts = Device::best().unwrap().zeros::<u32>(1).unwrap();
    launch!(count, 1, 1, (&counts,)).unwrap();
}
