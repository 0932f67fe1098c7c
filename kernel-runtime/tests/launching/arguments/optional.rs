//! Buffers that a launch may leave out.

use super::{upload, zeros};
use crate::common::{assert_mentions, failure};
use kernel_runtime::prelude::*;

#[gpu_kernel]
pub fn add(x: &[u32], bias: Option<&[u32]>, last: u8, out: Option<&mut [u32]>, lens: &mut [usize]) {
    let i = thread_idx().x;
    if let Some(out) = out {
        out[i] += x[i] + if let Some(bias) = bias { bias[i] } else { 1000 };
    }
    lens[0] = match bias {
        Some(bias) => bias.len(),
        None => last as usize,
    };
}

#[test]
fn some_and_none() {
    let (x, bias, mut out, mut lens) = (upload(&[1, 2]), upload(&[10, 20]), zeros(2), zeros(1));
    launch!(add, 1, 2, (&x, Some(&bias), 7, Some(&mut out), &mut lens)).unwrap();
    assert_eq!((out.to_vec().unwrap(), lens.to_vec().unwrap()), (vec![11, 22], vec![2]));
    launch!(add, 1, 2, (&x, None, 7, Some(&mut out), &mut lens)).unwrap();
    assert_eq!((out.to_vec().unwrap(), lens.to_vec().unwrap()), (vec![1012, 1024], vec![7]));
}

#[test]
fn an_empty_buffer_is_not_none() {
    let (empty, mut lens) = (zeros(0), upload(&[5]));
    launch!(add, 1, 1, (&empty, Some(&empty), 7, None, &mut lens)).unwrap();
    assert_eq!(lens.to_vec().unwrap(), [0]);
}

#[gpu_device]
fn bump(out: Option<&[DeviceCell<u32>]>, index: usize) -> Option<u32> {
    out?[index] += 6;
    Some(out?[index])
}

#[gpu_kernel]
fn every_form(mut out: Option<&mut [u32]>, other: Option<&mut [u32]>) {
    out.unwrap()[0] = 1;
    match out {
        Some(cells) if cells[0] == 1 => cells[1] = 2,
        _ => {}
    }
    if let Some(cells) = out.as_deref_mut() {
        cells[2] = 3;
    }
    if let Some(cells) = &mut out {
        cells[3] = 4;
    }
    if let (Some(to), None) = (out, other) {
        to[4] = to[3] + 1;
    }
    let bumped = bump(out, 5);
    let renamed = out;
    let Some(out) = renamed else { return };
    for i in 6..8 {
        out[i] = bumped.expect("an output") + i as u32 - 5;
    }
}

#[test]
fn outputs_are_followed_through_patterns_and_methods() {
    let mut out = zeros(8);
    launch!(every_form, 1, 1, (Some(&mut out), None)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1, 2, 3, 4, 5, 6, 7, 8]);
    let error = failure(launch!(every_form, 1, 1, (None, Some(&mut out))));
    assert_mentions(&error, &["called `Option::unwrap()` on a `None` value"]);
}
