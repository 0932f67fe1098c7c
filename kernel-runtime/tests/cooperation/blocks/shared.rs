//! `shared!`, in all its forms.
#![deny(unused_mut)]

use crate::common::{self, assert_both_compile, assert_mentions, device, failure};
use kernel_runtime::prelude::*;
use kernel_runtime::{Element, with_shared_bytes};

#[gpu_kernel]
pub fn matmul<const TILE: usize>(n: usize, a: &[f32], b: &[f32], c: &mut [f32]) {
    let mut left = shared!([[f32; TILE]; TILE]);
    let mut right = shared!([[f32; TILE]; TILE]);
    let (x, y, column, row) = (thread_idx().x, thread_idx().y, global_idx().x, global_idx().y);
    let mut sum = 0.0;
    for start in (0..n).step_by(TILE) {
        left[y][x] = if row < n && start + x < n { a[row * n + start + x] } else { 0.0 };
        right[y][x] = if column < n && start + y < n { b[(start + y) * n + column] } else { 0.0 };
        sync_threads();
        for k in 0..TILE {
            sum += left[y][k] * right[k][x];
        }
        sync_threads();
    }
    if row < n && column < n {
        c[row * n + column] = sum;
    }
}

#[test]
fn tiles_multiply_a_matrix_that_they_do_not_divide() {
    let (device, n) = (device(), 21);
    let a: Vec<f32> = (0..n * n).map(|i| (i % 7) as f32 - 3.0).collect();
    let b: Vec<f32> = (0..n * n).map(|i| (i % 5) as f32).collect();
    let entry = |i| (0..n).map(|k| a[i / n * n + k] * b[k * n + i % n]).sum();
    let expected: Vec<f32> = (0..n * n).map(entry).collect();
    let (a, b) = (device.upload(&a).unwrap(), device.upload(&b).unwrap());
    let mut c = device.zeros::<f32>(n * n).unwrap();
    launch!(matmul::<8>, cover((n, n)), (8, 8), (n, &a, &b, &mut c)).unwrap();
    assert_eq!(c.to_vec().unwrap(), expected);
}

#[gpu_device]
fn tree_sum(value: u32) -> u32 {
    let mut partial = shared!([u32; 128]);
    let me = thread_idx().x;
    partial[me] = value;
    let mut stride = block_dim().x;
    while stride > 1 {
        sync_threads();
        stride /= 2;
        if me < stride {
            partial[me] += partial[me + stride];
        }
    }
    sync_threads();
    let total = partial[0];
    sync_threads();
    total
}

#[gpu_kernel]
fn two_sums(out: &mut [u32]) {
    let total = tree_sum(1) + tree_sum(block_idx().x as u32);
    if thread_idx().x == 0 {
        out[block_idx().x] = total;
    }
}

#[test]
fn each_block_has_its_own() {
    let mut out = device().zeros::<u32>(16).unwrap();
    launch!(two_sums, 16, 128, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), Vec::from_iter((1..=16).map(|block| 128 * block)));
}

#[gpu_device]
fn slots<T: Element, const N: usize>() -> &'static [DeviceCell<T>] {
    shared!([T; N + 1])
}

#[gpu_kernel]
fn sites(out: &mut [usize]) {
    let (first, second) = (shared!([u8; 3]), shared!([u8; 3]));
    first[0].set(1);
    second[0].set(2);
    slots::<u8, 2>()[0].set(3);
    slots::<u8, 4>()[0].set(4);
    slots::<u64, 2>()[0].set(5);
    out[0] = first[0].get() as usize;
    out[1] = second[0].get() as usize;
    out[2] = slots::<u8, 2>()[0].get() as usize;
    out[3] = slots::<u8, 4>()[0].get() as usize;
    out[4] = slots::<u64, 2>()[0].get() as usize;
    out[5] = slots::<u8, 4>().len();
    out[6] = (first.as_ptr() as usize | second.as_ptr() as usize) % 16;
}

#[test]
fn each_site_and_instance_is_one_aligned_array() {
    let mut out = device().zeros::<usize>(7).unwrap();
    launch!(sites, 1, 1, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1, 2, 3, 4, 5, 5, 0]);
}

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Point {
    x: u32,
    y: u32,
}

#[gpu_device]
fn add_one(cells: &[DeviceCell<u32>]) {
    cells[thread_idx().x] += 1;
}

#[gpu_kernel]
fn double_buffered(out: &mut [u32]) {
    let mut current = shared!([u32; 4]);
    let mut next = shared!([u32; 4]);
    let points = shared!([Point; 4]);
    let me = thread_idx().x;
    current[me] = me as u32;
    for _ in 0..3 {
        sync_threads();
        next[me] = current[(me + 1) % 4];
        add_one(next);
        (current, next) = (next, current);
    }
    points[me].x = current[me];
    points[3 - me].y = 10 * me as u32;
    sync_threads();
    out[me] = points[me].x + points[me].y;
}

#[test]
fn arrays_can_be_swapped_lent_and_written_by_field() {
    let mut out = device().zeros::<u32>(4).unwrap();
    launch!(double_buffered, 1, 4, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [36, 23, 14, 5]);
}

#[gpu_kernel]
fn rotate(values: &mut [u64], len: &mut [usize]) {
    let mut marker = shared!([u8; 1]);
    let mut staged = shared!([u64]);
    let me = thread_idx().x;
    staged[me] = values[me];
    if me == 0 {
        marker[0] = 100;
        len[0] = staged.len();
    }
    sync_threads();
    values[me] = staged[(me + 1) % values.len()] + marker[0] as u64;
}

#[test]
fn the_launch_sizes_a_dynamic_array() {
    let device = device();
    let mut values = device.upload(&[1_u64, 2, 3]).unwrap();
    let mut len = device.zeros::<usize>(1).unwrap();
    launch!(rotate, 1, 3, (&mut values, &mut len), shared_bytes = 31).unwrap();
    assert_eq!((values.to_vec().unwrap(), len.to_vec().unwrap()), (vec![102, 103, 101], vec![3]));

    let arguments = &mut [(&mut values).into(), (&mut len).into()];
    kernel!(rotate).launch(&device, 1, with_shared_bytes(3, 80), arguments).unwrap();
    assert_eq!((values.to_vec().unwrap(), len.to_vec().unwrap()), (vec![203, 201, 202], vec![10]));

    let error = failure(launch!(rotate, 1, 3, (&mut values, &mut len), shared_bytes = 16));
    assert_mentions(&error, &["the len is 2 but the index is 2"]);
}

#[gpu_kernel]
fn histogram(bytes: &[u8], counts: &[Atomic<u32>]) {
    let local = shared!([[Atomic<u32>; 16]; 16]);
    let bins = || (thread_idx().x..256).step_by(block_dim().x);
    bins().for_each(|bin| local[bin / 16][bin % 16].store(0));
    sync_threads();
    for i in grid_stride(bytes.len()) {
        local[bytes[i] as usize / 16][bytes[i] as usize % 16].fetch_add(1);
    }
    sync_threads();
    for bin in bins() {
        counts[bin].fetch_add(local[bin / 16][bin % 16].load());
    }
}

#[test]
fn atomics_count_in_shared_memory() {
    let device = device();
    let bytes = device.upload(&Vec::from_iter((0..256 * 40).map(|i| (i * 7) as u8))).unwrap();
    let mut counts = device.zeros::<u32>(256).unwrap();
    launch!(histogram, 3, 96, (&bytes, &mut counts)).unwrap();
    assert_eq!(counts.to_vec().unwrap(), [40; 256]);
}

#[gpu_kernel]
pub fn index_by_unwritten(out: &mut [u8]) {
    let index = shared!([u32; 1])[0] as usize;
    if index < out.len() {
        out[index] = 1;
    }
    out[0] = 7;
}

#[test]
fn reading_what_nothing_wrote_gives_a_value_and_no_worse() {
    let mut out = common::unchecked_device().zeros::<u8>(4).unwrap();
    launch!(index_by_unwritten, 1, 1, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap()[0], 7);
}

#[test]
#[should_panic = "only under `launch!`"]
fn there_is_none_on_the_host() {
    slots::<u8, 1>();
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn generic_kernels_compile() {
    assert_both_compile(&[kernel!(matmul::<16>)]);
}

#[gpu_kernel]
fn ping_pong(out: &mut [u32]) {
    let (mut a, mut b) = (shared!([u32; 4]), shared!([u32; 4]));
    let (me, right) = (thread_idx().x, (thread_idx().x + 1) % 4);
    a[me] = me as u32;
    for is_even in [true, false] {
        sync_threads();
        let (from, to) = if is_even { (&a, &mut b) } else { (&b, &mut a) };
        to[me] = from[right] + 1;
    }
    for is_even in [true, false] {
        sync_threads();
        let (from, to): (&[u32], &mut [u32; 4]) = if is_even { (&a, &mut b) } else { (&b, &mut a) };
        to[me] = from[right] * 2;
    }
    for is_even in [true, false] {
        sync_threads();
        let (from, to);
        if is_even {
            from = &a;
            to = &mut b;
        } else {
            (from, to) = (&b, &mut a);
        }
        to[me] = from[right] + 100;
    }
    sync_threads();
    b[me] = a[right] + 1000;
    std::mem::swap(&mut a, &mut b);
    sync_threads();
    if me == 0 {
        out[..4].copy_from_slice(&a[..4]);
    }
}

#[test]
fn arrays_can_take_turns_however_that_is_written() {
    let mut out = device().zeros::<u32>(5).unwrap();
    launch!(ping_pong, 1, 4, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1220, 1208, 1212, 1216, 0]);
}
