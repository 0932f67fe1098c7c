use kernel_runtime::prelude::*;

#[gpu_kernel]
fn loops_twice(chunks: OwnedChunks<u32>) {
    let first = chunks.into_iter().next();
    let second = chunks.into_iter().next();
    let _ = (first, second);
}

fn main() {
    let mut buffer = Device::best().unwrap().zeros::<u32>(4).unwrap();
    let chunks = buffer.chunks_mut(2).unwrap();
    buffer.to_vec().unwrap();
    launch!(loops_twice, 1, 1, (chunks,)).unwrap();
}
