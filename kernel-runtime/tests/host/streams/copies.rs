//! Fills, copies, pinned memory and loans.

use super::{add_on, counting, step_on, streams};
use crate::common::device;
use bytemuck::Pod;
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;
use std::fmt::Debug;
use std::sync::Arc;

fn check_fill<T: Pod + PartialEq + Debug>(value: T) {
    // Bytes first, so that a type of bytes starts at an odd address.
    let (skip, len) = (align_of::<T>(), 1237);
    let mut bytes = device().zeros::<u8>(skip + len * size_of::<T>() + 1).unwrap();
    let end = bytes.len() - 1;
    let elements = bytes[skip..end].cast_mut().unwrap();
    elements.fill(value).unwrap();
    assert_eq!(elements.to_vec().unwrap(), vec![value; len]);
    assert_eq!([skip - 1, end].map(|at| bytes.get(at).unwrap()), [0, 0]);
    assert_eq!(device().filled(1, value).unwrap().to_vec().unwrap(), [value]);
}

#[test]
fn a_fill_takes_any_value_and_stays_within_its_part() {
    check_fill(7_u8);
    check_fill(0x0102_u16);
    check_fill(-1.5_f32);
    check_fill(u64::MAX);
    check_fill(0x0102_0304_0102_0304_u64);
    check_fill(std::f64::consts::PI);
    check_fill([1_u8, 2, 3]);
    check_fill([1_u8, 2, 1, 2]);
    check_fill([1_u16, 2, 3]);
    check_fill::<[u32; 100]>(std::array::from_fn(|at| at as u32));
}

#[test]
fn parts_are_copied_to_and_from_the_host_and_each_other() {
    let mut x = counting(8);
    x[1..3].copy_from_slice(&[10, 20]).unwrap();
    let (front, back) = x.split_at_mut(4).unwrap();
    back[1..].copy_from(&front[..3]).unwrap();
    let copy = x[3..].to_device(&device()).unwrap();
    x.fill(0).unwrap();
    let mut host = [99; 6];
    copy.copy_to_slice(&mut host[1..]).unwrap();
    assert_eq!(host, [99, 3, 4, 0, 10, 20]);
}

#[test]
fn a_pipeline_through_pinned_memory_needs_no_explicit_wait() {
    let (mut host, mut x) = (device().pinned(100).unwrap(), device().zeros(100).unwrap());
    let [up, work, down] = streams();
    for round in 0..2 {
        host.as_mut_slice().unwrap().copy_from_slice(&Vec::from_iter(round..round + 100));
        let parts = host.split_chunks_mut(2).unwrap().zip(x.split_chunks_mut(2).unwrap());
        for (host, x) in parts {
            up.copy(host, x).unwrap();
            step_on(&work, 3, 1, x);
            down.copy(x, host).unwrap();
        }
        assert_eq!(host.host_slice(..1).unwrap(), [3 * round + 1]);
        assert!(
            host.as_slice().unwrap().iter().copied().eq((round..round + 100).map(|n| 3 * n + 1))
        );
    }
}

#[test]
fn the_host_cannot_change_or_free_pinned_memory_under_a_copy() {
    let ([stream], mut x) = (streams(), device().zeros::<u32>(3).unwrap());
    let mut host = device().pinned(1).unwrap();
    host.fill(1).unwrap();
    stream.copy(&host, &mut x[0..1]).unwrap();
    host.host_slice_mut(..).unwrap()[0] = 2;
    stream.copy(&host, &mut x[1..2]).unwrap();
    host.copy_from_slice(&[3]).unwrap();
    add_on(&stream, &host, &mut x[2..]);
    drop(host);
    std::mem::forget(stream);
    assert_eq!(x.to_vec().unwrap(), [1, 2, 3]);
}

#[test]
fn a_buffer_of_lent_memory_shares_it_and_drops_its_owner_last() {
    let ([stream, other], mut x, owner) = (streams(), counting(4), Arc::new(()));
    step_on(&other, 2, 0, &mut x);
    let loan = stream.lend_mut(&mut x[1..3]).unwrap();
    // SAFETY: the loan is of two elements and outlives the buffer, and nothing else uses it.
    let mut middle =
        unsafe { Buffer::from_raw(&stream, loan.address(), 2, owner.clone()) }.unwrap();
    step_on(&device().default_stream(), 1, 1, &mut middle);
    assert_eq!(Arc::strong_count(&owner), 2);
    drop(middle);
    assert_eq!(Arc::strong_count(&owner), 1);
    for address in [0, loan.address() + 1] {
        // SAFETY: it is refused.
        let error = unsafe { Buffer::<u32>::from_raw(&stream, address, 1, ()) }.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidShape);
    }
    drop(loan);
    assert_eq!(other.download(&x).unwrap(), [0, 3, 5, 6]);
}
