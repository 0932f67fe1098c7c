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
    launch!(wander, 1, 1, (1, 3, 2, &mut seen)).unwrap();
    assert_eq!(seen.to_vec().unwrap(), [2, 4, 4, 0]);
}
