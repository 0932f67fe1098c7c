//! Which thread holds which element.

use super::stage;
use crate::common::devices;
use kernel_runtime::matrix::{Accumulator, FragmentA, FragmentB};
use kernel_runtime::prelude::*;

/// Notes the holder and the value of each element, for the three kinds of fragment in turn.
#[gpu_kernel]
fn holders(values: &[f16], seen: ViewMut3<[u32; 2]>) {
    let near = shared!([f16; 256]);
    stage(values, near);
    let note = |kind, row, column, value: f32| {
        seen[(kind, row, column)] = [thread_idx().x as u32, value as u32];
    };
    FragmentA::<f16>::load(near, 0, 16).for_each(|r, c, value| note(0, r, c, value.to_f32()));
    FragmentB::<f16>::load(near, 0, 16).for_each(|r, c, value| note(1, r, c, value.to_f32()));
    let sums = Accumulator::<1, 1>::from_fn(|row, column| (16 * row + column) as f32);
    sums.for_each(|row, column, value| note(2, row, column, value));
}

#[test]
fn it_is_that_of_ptx_on_every_backend() {
    let values: Vec<_> = (0..=255_u8).map(f16::from).collect();
    let expected = (0..3 * 256).map(|i| {
        let (kind, row, column) = (i / 256, i / 16 % 16, i % 16);
        let (group, pair) = if kind == 1 { (column, row) } else { (row, column) };
        [group % 8 * 4 + pair % 8 / 2, i % 256]
    });
    let expected: Vec<[u32; 2]> = expected.collect();
    for device in devices() {
        let (values, mut seen) = (device.upload(&values).unwrap(), device.zeros(3 * 256).unwrap());
        launch!(holders, 1, 32, (&values, seen.view_mut((3, 16, 16)).unwrap())).unwrap();
        assert_eq!(seen.to_vec().unwrap(), expected);
    }
}
