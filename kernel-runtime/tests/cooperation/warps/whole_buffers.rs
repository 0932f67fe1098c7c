//! Device-wide sums, minima, maxima and scans.

use super::devices;
use crate::common::{assert_mentions, device};
use kernel_runtime::{Buffer, Device, Number, device_wide};
use std::fmt::Debug;

fn scans<T: Number>(input: &Buffer<T>) -> [Vec<T>; 2] {
    [device_wide::wrapping_inclusive_scan, device_wide::wrapping_exclusive_scan].map(|scan| {
        let mut output = input.device().zeros(input.len()).unwrap();
        scan(input, &mut output).unwrap();
        output.to_vec().unwrap()
    })
}

fn reductions<T: Number>(input: &Buffer<T>) -> [Vec<T>; 3] {
    let all = [device_wide::wrapping_sum, device_wide::min, device_wide::max];
    all.map(|reduce| reduce(input).unwrap().to_vec().unwrap())
}

fn check<T: Number + Ord + Debug>(device: &Device, values: &[T], add: fn(T, T) -> T) {
    let input = device.upload(values).unwrap();
    let mut sums = vec![T::zeroed()];
    values.iter().for_each(|&value| sums.push(add(sums[sums.len() - 1], value)));
    let [least, greatest] =
        [values.iter().min(), values.iter().max()].map(|x| Vec::from_iter(x.copied()));
    assert_eq!(reductions(&input), [vec![sums[values.len()]], least, greatest], "{input:?}");
    assert!(scans(&input) == [&sums[1..], &sums[..values.len()]], "{input:?}");
}

fn random(len: usize) -> impl Iterator<Item = u64> {
    (1..=len as u64).map(|i| i.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(17))
}

#[test]
fn every_length_round_the_edge_of_a_tile() {
    for device in devices() {
        for len in [0, 1, 33, 5887, 5888, 5889, 8192, 8193, 20_000] {
            check(&device, &Vec::from_iter(random(len).map(|x| x as i32)), i32::wrapping_add);
        }
    }
}

#[test]
fn the_narrowest_and_the_widest_numbers() {
    check(&device(), &Vec::from_iter(random(9000).map(|x| x as u8 | 1)), u8::wrapping_add);
    check(&device(), &Vec::from_iter(random(9000).map(|x| -i128::from(x))), i128::wrapping_add);
}

#[test]
fn a_scan_carries_from_one_run_of_tiles_to_the_next() {
    let len = 258 * 256 * 11;
    let mut sums = device().zeros(len).unwrap();
    device_wide::inclusive_scan(&device().upload(&vec![1_u128; len]).unwrap(), &mut sums).unwrap();
    assert!(sums.to_vec().unwrap().into_iter().eq(1..=len as u128));
}

#[test]
fn floats_give_the_same_bits_every_time() {
    let values = Vec::from_iter(random(40_000).map(|x| (x % 1_000_003) as f32 / 7.0));
    let input = device().upload(&values).unwrap();
    let run = || (reductions(&input), scans(&input));
    let (first, exact) = (run(), values.iter().map(|&x| f64::from(x)).sum::<f64>());
    assert!(first == run() && first == run());
    for sum in [first.0[0][0], first.1[0][values.len() - 1]] {
        assert!((f64::from(sum) / exact - 1.0).abs() < 1e-6, "{sum} is not {exact}");
    }
}

#[test]
fn a_nan_is_the_minimum_only_of_nans() {
    let [_, least, greatest] = reductions(&device().upload(&[f32::NAN, 2.0, -1.0]).unwrap());
    assert_eq!([least, greatest], [[-1.0], [2.0]]);
    assert!(reductions(&device().upload(&[f32::NAN; 3]).unwrap()).iter().all(|x| x[0].is_nan()));
}

#[test]
fn halves_are_numbers_too() {
    let [one, two, three] = [1.0, 2.0, 3.0].map(kernel_runtime::f16::from_f32);
    let input = device().upload(&[two, one]).unwrap();
    assert_eq!(reductions(&input), [[three], [one], [two]]);
    assert_eq!(scans(&input)[0], [two, three]);
}

#[test]
fn a_scan_needs_an_output_of_the_same_length() {
    let (input, mut output) = (device().zeros::<i32>(5).unwrap(), device().zeros(4).unwrap());
    let error = device_wide::inclusive_scan(&input, &mut output).unwrap_err();
    assert_mentions(&error, &["of 5", "of 4", "same length"]);
}
