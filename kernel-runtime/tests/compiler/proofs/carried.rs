//! What a loop carries from turn to turn: the guesses about it, and its copies when the loop is written twice.

use crate::common::{device, failure};
use kernel_runtime::prelude::*;

/// After a turn, `at` has passed a test that its first value never met.
#[gpu_kernel]
fn wander(first: usize, a: usize, b: usize, seen: &mut [u32]) {
    let (table, mut at) = ([1, 2, 3, 4], first & 7);
    for turn in 0..3 {
        seen[turn] = table[at];
        at = if a > b {
            assert!(a < 4);
            a
        } else {
            assert!(b < 4);
            b
        };
    }
}

/// The same, where the test is on a branch before the loop.
#[gpu_kernel]
fn wander_if_asked(first: usize, a: usize, b: usize, seen: &mut [u32]) {
    let mut next = 0;
    if seen[3] > 0 {
        next = if a > b {
            assert!(a < 4);
            a
        } else {
            assert!(b < 4);
            b
        };
    }
    let (table, mut at) = ([1, 2, 3, 4], first & 7);
    for turn in 0..3 {
        seen[turn] = table[at];
        at = next;
    }
}

#[test]
fn a_test_that_may_not_have_run_proves_nothing() {
    let mut seen = device().zeros(4).unwrap();
    let errors = [
        failure(launch!(wander, 1, 1, (5, 9, 1, &mut seen))),
        failure(launch!(wander_if_asked, 1, 1, (5, 9, 1, &mut seen))),
    ];
    for error in errors {
        let message = &error.panic().unwrap().message;
        assert_eq!(message, "index out of bounds: the len is 4 but the index is 5");
    }
    seen.clear_poison();
    launch!(wander, 1, 1, (1, 3, 2, &mut seen)).unwrap();
    assert_eq!(seen.to_vec().unwrap(), [2, 4, 4, 0]);
}

#[gpu_device]
#[inline(never)]
fn running_xor(mut so_far: u32, from: usize, to: usize, x: &[u32], y: &mut [u32; 4]) {
    for at in from..to {
        so_far ^= x[at];
        y[at] = so_far;
    }
}

#[gpu_device]
#[inline(never)]
fn running_product(mut so_far: usize, sizes: [usize; 3], y: &mut [u32; 4]) {
    for axis in 0..3 {
        so_far *= sizes[axis];
        y[axis] = so_far as u32;
    }
}

#[test]
fn a_parameter_that_only_a_loop_uses_keeps_its_value() {
    #[gpu_kernel]
    fn run(from: usize, to: usize, x: &[u32], y: &mut [[u32; 4]]) {
        let (mut xors, mut products) = ([0; 4], [0; 4]);
        running_xor(64, from, to, x, &mut xors);
        running_product(7, [to, 2, 5], &mut products);
        (y[0], y[1]) = (xors, products);
    }
    let (x, mut y) = (device().upload(&[1_u32, 2, 4, 8]).unwrap(), device().zeros(2).unwrap());
    launch!(run, 1, 1, (1, 3, &x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [[0, 66, 70, 0], [21, 42, 210, 0]]);
}

#[test]
fn a_counter_keeps_its_value_in_a_copy_of_a_copy() {
    #[gpu_kernel]
    fn mark_three(starts: &[u32], y: &mut [u32]) {
        let mut budget = 3_usize;
        'rows: for row in starts[0] as usize..starts[1] as usize {
            for at in starts[row] as usize..starts[row + 1] as usize {
                if budget == 0 {
                    break 'rows;
                }
                budget -= 1;
                y[at] = 1;
            }
        }
    }
    let starts = device().upload(&[2_u32, 4, 1, 3, 6]).unwrap();
    let mut y = device().zeros(6).unwrap();
    launch!(mark_three, 1, 1, (&starts, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [0, 1, 1, 1, 0, 0]);
}
