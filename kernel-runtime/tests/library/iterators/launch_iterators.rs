//! The iterators that only kernels have.

use crate::common::device;
use kernel_runtime::prelude::*;

#[test]
fn grid_stride_knows_its_length() {
    #[gpu_kernel]
    fn lengths(len: usize, out: &mut [[usize; 2]]) {
        out[global_idx().x] = [grid_stride(len).len(), grid_stride(len).count()];
    }
    for (len, expected) in [(0, [0; 4]), (3, [1, 1, 1, 0]), (9, [3, 2, 2, 2])] {
        let mut out = device().zeros(4).unwrap();
        launch!(lengths, 2, 2, (len, &mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), expected.map(|len| [len; 2]));
    }
}

#[test]
fn an_output_iterates_from_both_ends() {
    #[gpu_kernel]
    fn read_back(values: &mut [usize], out: &mut [usize]) {
        out[0] = values.iter().len();
        out[1] = values.iter().rev().fold(0, |number, digit| number * 10 + digit);
        out[2] = values.iter().step_by(2).sum();
        out[3] = values.iter().rposition(|&digit| digit < 4).unwrap();
    }
    let mut values = device().upload(&[1, 2, 3, 4, 5]).unwrap();
    let mut out = device().zeros(4).unwrap();
    launch!(read_back, 1, 1, (&mut values, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [5, 54321, 9, 2]);
}
