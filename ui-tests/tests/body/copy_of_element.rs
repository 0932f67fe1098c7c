use kernel_runtime::prelude::*;
use std::ops::Add;

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Sum(u32);

#[gpu_device]
impl Sum {
    fn add(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[gpu_device]
impl Add for Sum {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

#[gpu_kernel]
fn assigned(x: &[u32], y: &mut [u32]) {
    for (from, to) in x.iter().zip(y) {
        *to = *from;
    }
}

#[gpu_kernel]
fn borrowed(y: &mut [Sum]) {
    for (mut i, sum) in (0..4).zip(y) {
        std::mem::swap(&mut sum.0, &mut i);
    }
}

#[gpu_kernel]
fn bound(y: &mut [Sum]) {
    for &mut Sum(ref mut total) in y {
        *total = 1;
    }
}

#[gpu_kernel]
fn changed_by_a_method(y: &mut [Sum]) {
    for (i, mut sum) in (0..4).zip(y) {
        sum.0.clone_from(&i);
    }
}

#[gpu_kernel]
fn changed_by_a_method_with_a_rival(y: &mut [Sum]) {
    for sum in y.iter_mut() {
        sum.add(Sum(1));
    }
}

#[gpu_kernel]
fn compared_by_address(y: &mut [u32], count: &mut [usize]) {
    let first = &y[0];
    count[0] = y.iter().filter(|item| std::ptr::eq(*item, first)).count();
}

fn main() {}
