//! Kernels whose types have no name, whose names are taken, or whose helpers are inside them.

use super::{upload, zeros};
use kernel_runtime::Kernel;
use kernel_runtime::prelude::*;

#[gpu_device]
trait Step: Copy {
    fn after(self, value: u32) -> u32;
}

#[gpu_device]
impl Step for u32 {
    fn after(self, value: u32) -> u32 {
        value + self
    }
}

#[gpu_device]
impl Step for bool {
    fn after(self, value: u32) -> u32 {
        if self { value * 2 } else { value }
    }
}

#[gpu_kernel]
fn advance<const TIMES: usize>(step: impl Step, from: &[impl Into<u32> + Copy], to: &mut [u32]) {
    to[0] = (0..TIMES).fold(from[0].into(), |value, _| step.after(value));
}

#[test]
fn impl_trait_is_a_type_parameter() {
    let mut out = zeros(2);
    launch!(advance::<2, _, _>, 1, 1, (10_u32, &upload(&[1_u8]), &mut out)).unwrap();
    launch!(advance::<3, _, _>, 1, 1, (true, &upload(&[5_u16]), &mut out[1..])).unwrap();
    assert_eq!(out.to_vec().unwrap(), [21, 40]);
    assert_eq!(kernel!(advance<3, bool, u16>).params().len(), 3);
}

mod mark {
    #[kernel_runtime::gpu_kernel]
    pub fn mark(values: &mut [u32]) {
        values[0] = 1;
    }
}
use mark::mark;

mod trust {
    /// # Safety
    /// There are two values.
    #[kernel_runtime::gpu_kernel]
    pub unsafe fn trust(values: &mut [u32]) {
        // SAFETY: the caller's promise.
        unsafe { *values.get_unchecked_mut(1) = 2 };
    }
}
use trust::trust;

#[test]
fn a_kernel_may_have_its_modules_name() {
    const BOTH: [Kernel; 2] = [kernel!(mark), kernel!(trust)];

    let mut values = zeros(2);
    launch!(mark, 1, 1, (&mut values,)).unwrap();
    // SAFETY: there are two.
    unsafe { launch!(trust, 1, 1, (&mut values,)) }.unwrap();
    assert_eq!(values.to_vec().unwrap(), [1, 2]);
    assert_eq!(BOTH.map(|it| (it.name(), it.is_unsafe())), [("mark", false), ("trust", true)]);
}

#[test]
fn a_helper_inside_a_kernel_writes_its_output() {
    #[gpu_kernel]
    fn outer(values: &mut [u32]) {
        fn two() -> u32 {
            let mut sum = 0;
            #[unroll]
            for _ in 0..2 {
                sum += 1;
            }
            sum
        }
        fn inner(values: &[DeviceCell<u32>]) {
            values[0] += two();
        }
        inner(values);
        inner(values);
    }

    let mut values = zeros(1);
    launch!(outer, 1, 1, (&mut values,)).unwrap();
    assert_eq!(values.to_vec().unwrap(), [4]);
}
