//! Kernels in which a value is used twice at each of many levels. To follow each use would never end.

use crate::common::device;
use kernel_runtime::prelude::*;

#[gpu_device]
fn four_times<T>(value: T, step: impl Fn(T) -> T) -> T {
    step(step(step(step(value))))
}

#[gpu_device]
fn sixty_four_times<T>(value: T, step: impl Fn(T) -> T) -> T {
    four_times(value, |it| four_times(it, |it| four_times(it, &step)))
}

#[test]
fn a_step_is_a_long_hash_of_an_argument() {
    #[gpu_kernel]
    fn hop(seed: usize, y: &mut [u32]) {
        let mut at = 0;
        while at < y.len() {
            y[at] = 1;
            at += sixty_four_times(seed, |it| it ^ (it >> 3));
        }
    }
    let mut y = device().zeros(5).unwrap();
    launch!(hop, 1, 1, (2, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [1, 0, 1, 0, 1]);
}

#[test]
fn a_condition_is_built_of_earlier_ones() {
    #[gpu_kernel]
    fn mark(x: &[u32], y: &mut [u32]) {
        for at in 0..x.len() {
            let it = x[at];
            assert!(sixty_four_times(it != 7, |ok| (ok & (it < 90)) & (ok & (it > 3))));
            y[at] = it;
        }
    }
    let (x, mut y) = (device().upload(&[4_u32, 89]).unwrap(), device().zeros(2).unwrap());
    launch!(mark, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [4, 89]);
}
