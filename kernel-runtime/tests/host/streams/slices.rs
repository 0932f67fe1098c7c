//! A part of a buffer goes wherever a whole one does.

use super::{add, counting, step};
use crate::common::{assert_mentions, cpu, device, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{Arg, ErrorKind, Result};

#[track_caller]
fn refused<T>(outcome: Result<T>, parts: &[&str]) {
    let error = outcome.err().expect("it should be refused");
    assert_eq!(error.kind(), ErrorKind::InvalidShape);
    assert_mentions(&error, parts);
}

#[test]
fn a_kernel_sees_only_its_part() {
    let mut x = counting(8);
    launch!(step, 1, 4, (1, 10, &mut x[1..7][2..=3])).unwrap();
    assert_eq!(x.to_vec().unwrap(), [0, 1, 2, 13, 14, 5, 6, 7]);
    let (front, back) = x.split_at_mut(3).unwrap();
    let error = failure(launch!(add, 1, 1, (front, back)));
    assert_mentions(&error, &["the len is 3 but the index is 3"]);
}

#[gpu_device]
struct Ends<'a> {
    from: &'a [u32],
    to: &'a [DeviceCell<u32>],
}

#[gpu_kernel]
fn all_kinds(
    ends: Ends,
    grid: ViewMut2<u32>,
    rows: OwnedChunks<u32>,
    count: Option<&[Atomic<u32>]>,
) {
    ends.to[0] = ends.from[1];
    grid[(1, 0)] = 50;
    for (_, row) in rows {
        row.swap(0, 1);
    }
    if let Some(count) = count {
        count[0].fetch_add(100);
    }
}

#[test]
fn one_launch_takes_many_parts_of_one_buffer_as_every_kind_of_argument() {
    let mut x = counting(12);
    let [from, to, grid, rows, count] = x.slices_mut([10..12, 0..1, 1..5, 5..9, 9..10]).unwrap();
    let (grid, rows) = (grid.view_mut((2, 2)).unwrap(), rows.chunks_mut(2).unwrap());
    launch!(all_kinds, 1, 1, (Ends { from: from, to: to }, grid, rows, Some(count))).unwrap();
    assert_eq!(x.to_vec().unwrap(), [11, 1, 2, 50, 4, 6, 5, 8, 7, 109, 10, 11]);
}

#[test]
fn dynamic_launches_and_device_wide_functions_take_parts() {
    let (mut x, stream) = (counting(6), device().stream().unwrap());
    let (front, back) = x.split_at_mut(3).unwrap();
    let mut args: [Arg; 2] = [(&*front).into(), (&mut *back).into()];
    kernel!(add).launch(&stream, 1, 4, &mut args).unwrap();
    device_wide::inclusive_scan(back, front).unwrap();
    assert_eq!(device_wide::sum(&x[2..4]).unwrap().get(0).unwrap(), 18);
    assert_eq!(x.to_vec().unwrap(), [3, 8, 15, 3, 5, 7]);
}

#[test]
fn chunks_cover_a_slice_once() {
    let mut x = counting(8);
    for (value, part) in (1..).zip(x[1..].split_chunks_mut(3).unwrap().rev()) {
        part.fill(value).unwrap();
    }
    assert_eq!(x.to_vec().unwrap(), [0, 3, 3, 3, 2, 2, 2, 1]);
    let lengths = |len| Vec::from_iter(x.split_chunks(len).unwrap().map(DeviceSlice::len));
    assert_eq!((lengths(5), lengths(usize::MAX)), (vec![5, 3], vec![8]));
    assert_eq!(x[8..].split_chunks(1).unwrap().len(), 0);
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn a_part_that_does_not_exist_is_an_error() {
    let mut x = counting(8);
    refused(x.slice(4..9), &["4..9", "8 elements", "past the end"]);
    refused(x.slice(..=usize::MAX), &["past the end"]);
    refused(x.slice_mut(5..4), &["backwards"]);
    refused(x.split_at_mut(9), &["past the end"]);
    refused(x.slices_mut([6..8, 0..0, 0..3, 2..4]), &["0..3", "2..4", "overlap"]);
    refused(x.split_chunks(0), &["chunks of 0"]);
    refused(x[2..].get(6), &["element 6 of 6"]);
    refused(x.copy_from_slice(&[1]), &["1 elements over 8"]);
    refused(x.copy_from(&counting(9)), &["9 elements over 8"]);
    refused(x.copy_to_slice(&mut []), &["8 elements over 0"]);
    assert!(x.slices_mut([0..8, 3..3]).is_ok());
    assert_eq!(x.get(7).unwrap(), 7);
}

#[test]
#[should_panic = "cannot take 0..9 of 8 elements"]
fn indexing_out_of_bounds_panics_as_for_a_slice() {
    let _ = &counting(8)[..9];
}

#[test]
fn a_cast_shares_the_bytes_and_checks_size_and_alignment() {
    let mut bytes = device().zeros::<u8>(12).unwrap();
    launch!(step, 1, 4, (0, 0x0403_0201, bytes[4..].cast_mut().unwrap())).unwrap();
    assert_eq!(bytes[3..9].to_vec().unwrap(), [0, 1, 2, 3, 4, 1]);
    assert_eq!(bytes.cast::<[u16; 3]>().unwrap().get(1).unwrap(), [0x0403, 0x0201, 0x0403]);
    refused(bytes.cast::<f64>(), &["12 elements of `u8` as `f64`", "pad it to 16"]);
    refused(bytes[2..10].cast::<u32>(), &["2 bytes past a multiple of 4"]);
    refused(bytes.cast::<()>(), &["no size"]);
    assert!(bytes[1..1].cast::<u64>().unwrap().is_empty());
}

#[test]
fn elements_of_no_size_and_parts_of_no_length_work() {
    let mut units = device().filled(1 << 40, ()).unwrap();
    let (front, back) = units.split_at_mut(5).unwrap();
    front.copy_from(&back[..5]).unwrap();
    assert_eq!((front.to_vec().unwrap().len(), back.len()), (5, (1 << 40) - 5));
    let mut x = counting(2);
    launch!(step, 1, 1, (0, 0, &mut x[2..])).unwrap();
    x[1..1].fill(9).unwrap();
    assert_eq!(x.to_vec().unwrap(), [0, 1]);
    assert_eq!(device().zeros::<u8>(1 << 48).unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn slices_of_a_hundred_thousand_buffers_each_find_their_own() {
    let cpu = cpu();
    let buffers = Vec::from_iter((0..100_000).map(|value| cpu.upload(&[value]).unwrap()));
    assert!(buffers.iter().map(|buffer| buffer.get(0).unwrap()).eq(0..100_000));
}
