//! Generic helpers whose bounds say nothing of `Element`.

use bytemuck::Pod;
use kernel_runtime::prelude::*;
use std::ops::Add;

#[gpu_device]
fn mirrored<T: Copy, const N: usize>(value: T) -> T {
    let mut staged = shared!([T; N]);
    staged[thread_idx().x] = value;
    sync_threads();
    staged[N - 1 - thread_idx().x]
}

#[gpu_device]
fn first_plus_mirrored<T>(value: T) -> T
where
    T: Pod + Add<Output = T>,
{
    warp::shuffle(value, 0) + mirrored::<T, 4>(value)
}

#[gpu_device]
trait Summand: Pod + Add<Output = Self> {
    fn mixed(self) -> Self;
}

#[gpu_device]
impl<T: Pod + Add<Output = T>> Summand for T {
    fn mixed(self) -> T {
        first_plus_mirrored(self)
    }
}

#[gpu_device]
fn through_a_trait<T: Summand>(value: T) -> T {
    warp::shuffle(value.mixed(), warp::lane())
}

#[gpu_device]
struct Held<T>(T);

#[gpu_device]
impl<T: Copy> Held<T> {
    fn put(&self, cells: &[DeviceCell<T>]) {
        cells[thread_idx().x] = self.0;
    }
}

#[gpu_kernel]
fn mix<T: Pod + Add<Output = T>>(x: &[T], y: &mut [T]) {
    Held(through_a_trait(x[thread_idx().x])).put(y);
}

#[test]
fn pod_is_bound_enough_for_cells_and_shuffles() {
    let device = Device::best().unwrap();
    let x = device.upload(&[10_u32, 2, 3, 4]).unwrap();
    let mut y = device.zeros::<u32>(4).unwrap();
    launch!(mix::<u32>, 1, 4, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [14, 13, 12, 20]);
}
