//! Device-wide sums and scans whose results do not fit, or only just do.

use crate::common::{assert_mentions, device};
use kernel_runtime::{Number, Result, device_wide};
use std::fmt::Debug;

/// This workspace's profiles have overflow checks where they have debug assertions.
const IS_CHECKED: bool = cfg!(debug_assertions);

#[track_caller]
fn assert_outcome<T: Debug + PartialEq>(
    got: Result<Vec<T>>,
    fits: bool,
    wrapped: &[T],
    help: &str,
) {
    // The stream reports a panic once, and the next case must not get this one's.
    let _ = device().synchronize();
    match fits || !IS_CHECKED {
        true => assert!(got.unwrap() == wrapped),
        false => assert_mentions(&got.map(drop).unwrap_err(), &["overflows its type", help]),
    }
}

/// `fit` says so of the sum, of the inclusive scan and of the exclusive one.
#[track_caller]
fn check<T: Number + Debug + PartialEq>(values: &[T], fit: [bool; 3]) {
    let (input, len) = (device().upload(values).unwrap(), values.len());
    let mut sums = vec![T::zero()];
    values.iter().for_each(|&value| sums.push(value.plus(sums[sums.len() - 1])));
    let sum = device_wide::sum(&input).and_then(|sum| sum.to_vec());
    assert_outcome(sum, fit[0], &sums[len..], "wrapping_sum");

    let [mut inclusive, mut exclusive] = [(); 2].map(|()| device().zeros(len).unwrap());
    let got = device_wide::inclusive_scan(&input, &mut inclusive).and_then(|()| inclusive.to_vec());
    assert_outcome(got, fit[1], &sums[1..], "wrapping_inclusive_scan");
    let got = device_wide::exclusive_scan(&input, &mut exclusive).and_then(|()| exclusive.to_vec());
    assert_outcome(got, fit[2], &sums[..len], "wrapping_exclusive_scan");
}

#[test]
fn only_the_results_that_are_written_must_fit() {
    check::<i8>(&[], [true; 3]);
    check(&[i8::MAX, 1, -1], [true, false, false]);
    check(&[i8::MIN, -1, 1], [true, false, false]);
    check(&[i8::MAX, -1, 1], [true; 3]);
    check(&[i8::MAX, 0, 1], [false, false, true]);
    check(&[i8::MIN, -1], [false, false, true]);
    // The wrapped sum is back at zero.
    check(&[i8::MIN, i8::MIN, 0], [false; 3]);
}

#[test]
fn the_widest_numbers_have_nothing_wider_to_add_in() {
    check(&[u128::MAX - 1, 1], [true; 3]);
    check(&[u128::MAX, 1, 0], [false; 3]);
}

#[test]
fn a_part_may_overflow_where_the_whole_does_not() {
    // Every tile's total is far out of range.
    let apart = [[100_i8; 10_000], [-100; 10_000]].concat();
    check(&apart, [true, false, false]);
    check(&[&apart[..], &[100, 28]].concat(), [false; 3]);
    // Every running sum fits, though the sum of a stretch that starts at the lowest does not.
    let swings = [100_i8, 100, -100, -100].repeat(5000);
    check(&[&[-100], &swings[..]].concat(), [true; 3]);
}

#[test]
fn an_overflow_is_found_on_either_side_of_a_tiles_edge() {
    for len in [5888, 5889, 8192, 8193] {
        let mut values = vec![0_i8; len];
        (values[0], values[len - 1]) = (i8::MAX, 1);
        check(&values, [false, false, true]);
        values.push(0);
        check(&values, [false; 3]);
    }
}

#[test]
fn floats_overflow_to_infinity() {
    check(&[f32::MAX, f32::MAX, 1.0], [true; 3]);
}
