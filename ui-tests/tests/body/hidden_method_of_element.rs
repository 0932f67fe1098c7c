use kernel_runtime::prelude::*;

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Fixed(u32);

#[gpu_device]
impl Fixed {
    fn get(&self) -> Self {
        Self(self.0 >> 8)
    }

    fn set(&mut self, whole: u32) {
        self.0 = whole << 8;
    }
}

#[gpu_kernel]
fn gets(y: &mut [Fixed]) {
    y[0] = y[1].get();
}

#[gpu_kernel]
fn sets(y: &mut [Fixed]) {
    y[0].set(1);
}

fn main() {}
