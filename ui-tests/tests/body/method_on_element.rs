use kernel_runtime::prelude::*;

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Counter(u32);

#[gpu_device]
impl Counter {
    fn bump(&mut self) {
        self.0 += 1;
    }
}

#[gpu_kernel]
fn count(counters: &mut [Counter]) {
    counters[0].bump();
}

fn main() {}
