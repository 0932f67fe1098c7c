use kernel_runtime::prelude::*;

fn three(buffer: &Buffer<f32>) {
    let _ = buffer.as_vectors::<3>();
}

#[gpu_device]
fn integers(a: Vector<u32, 4>) -> Vector<u32, 4> {
    a + a
}

fn main() {}
