//! Each operation on each type, alone and under contention.

use crate::common::device;
use kernel_runtime::prelude::*;

const THREADS: usize = 6 * 50;

macro_rules! arithmetic {
    ($($name:ident: $type:ty),*) => {$(
        #[test]
        fn $name() {
            #[gpu_kernel]
            fn contend(cells: &[Atomic<$type>], tickets: &mut [$type], swapped: &mut [$type]) {
                let i = global_idx().x;
                let (one, own) = (1 as $type, (i as i32 - 100) as $type);
                tickets[i] = cells[0].fetch_add(one);
                cells[1].fetch_sub(one);
                cells[2].fetch_min(own);
                cells[3].fetch_max(own);
                swapped[i] = cells[4].swap((i + 1) as $type);
                let _ = cells[5].fetch_update(|old| (old < 200 as $type).then(|| old + one));
                let mut seen = cells[6].load();
                while let Err(found) = cells[6].compare_exchange(seen, seen + one) {
                    seen = found;
                }
                cells[7].store(9 as $type);
            }

            let (device, of) = (device(), |n: i32| n as $type);
            let mut cells = device.upload(&[0, 1000, 50, 50, 0, 0, 0, 0].map(of)).unwrap();
            let [mut tickets, mut swapped] = [(); 2].map(|()| device.zeros(THREADS).unwrap());
            launch!(contend, 6, 50, (&mut cells, &mut tickets, &mut swapped)).unwrap();
            let cells = cells.to_vec().unwrap();
            let sorted = |mut values: Vec<$type>| {
                values.sort_by(|a, b| a.partial_cmp(b).unwrap());
                values
            };
            let owns = sorted((-100..200).map(of).collect());
            let expected = [of(300), of(700), owns[0], owns[299], cells[4], of(200), of(300), of(9)];
            assert_eq!(cells, expected);
            assert_eq!(sorted(tickets.to_vec().unwrap()), Vec::from_iter((0..300).map(of)));
            let swapped = [swapped.to_vec().unwrap(), vec![cells[4]]].concat();
            assert_eq!(sorted(swapped), Vec::from_iter((0..=300).map(of)));
        }
    )*};
}
arithmetic!(of_u32: u32, of_i32: i32, of_u64: u64, of_i64: i64);
arithmetic!(of_usize: usize, of_isize: isize, of_f32: f32, of_f64: f64);

#[gpu_kernel]
fn bitwise(narrow: &[Atomic<i32>], wide: &[Atomic<i64>]) {
    let i = thread_idx().x;
    narrow[0].fetch_or(1 << (i % 32));
    narrow[1].fetch_and(!(1 << (i % 8)));
    narrow[2].fetch_xor(1 << (i % 32));
    narrow[3].fetch_add(i32::MAX);
    wide[0].fetch_or(1 << i);
    wide[1].fetch_and(!(1 << i));
    wide[2].fetch_xor(3 << i);
    wide[3].fetch_sub(i64::MIN + 1);
}

#[test]
fn bitwise_operations_and_wrapping() {
    let mut narrow = device().upload(&[0, -1, 0, 0]).unwrap();
    let mut wide = device().upload(&[0, -1, 0, 0]).unwrap();
    launch!(bitwise, 1, 40, (&mut narrow, &mut wide)).unwrap();
    assert_eq!(narrow.to_vec().unwrap(), [-1, !0xFF, !0xFF, -40]);
    assert_eq!(wide.to_vec().unwrap(), [(1 << 40) - 1, -1 << 40, 1 << 40 | 1, -40]);
}

#[gpu_device]
fn with_nans(cells: &[Atomic<f32>]) -> bool {
    cells[0].fetch_min(3.0);
    cells[1].fetch_max(-3.0);
    cells[2].fetch_min(f32::NAN);
    cells[3].fetch_max(f32::NAN);
    let nan = cells[4].load();
    cells[4].compare_exchange(nan, 4.0).is_ok() && cells[5].compare_exchange(-0.0, 1.0).is_err()
}

#[gpu_kernel]
fn nans(cells: &[Atomic<f32>]) {
    assert!(with_nans(cells));
}

#[test]
fn floats_ignore_a_nan_and_compare_by_their_bits_on_the_device_and_on_the_host() {
    let mut values = [-f32::NAN, f32::NAN, 1.0, 2.0, f32::NAN, 0.0];
    let mut cells = device().upload(&values).unwrap();
    launch!(nans, 1, 1, (&mut cells,)).unwrap();
    assert!(with_nans(Atomic::from_mut_slice(&mut values)));
    assert_eq!(values, [3.0, -3.0, 1.0, 2.0, 4.0, 0.0]);
    assert_eq!(cells.to_vec().unwrap(), values);
}

#[gpu_kernel]
pub fn histogram(bytes: &[u8], counts: &[Atomic<u32>], weight: &[Atomic<f32>]) {
    let bins = shared!([Atomic<u32>; 256]);
    for bin in (thread_idx().x..256).step_by(block_dim().x) {
        bins[bin].store(0);
    }
    sync_threads();
    for i in grid_stride(bytes.len()) {
        bins[bytes[i] as usize].fetch_add(1);
        weight[0].fetch_add(0.25);
    }
    sync_threads();
    for bin in (thread_idx().x..256).step_by(block_dim().x) {
        counts[bin].fetch_add(bins[bin].load());
    }
}

#[test]
fn atomics_in_shared_memory() {
    let bytes = device().upload(&Vec::from_iter((0..256 * 12).map(|i| (i * 5) as u8))).unwrap();
    let (mut counts, mut weight) = (device().zeros(256).unwrap(), device().zeros(1).unwrap());
    launch!(histogram, 3, 96, (&bytes, &mut counts, &mut weight)).unwrap();
    assert_eq!((counts.to_vec().unwrap(), weight.to_vec().unwrap()), (vec![12; 256], vec![768.0]));
}

#[gpu_device]
struct Queue<'a> {
    len: &'a [Atomic<usize>],
    items: &'a [DeviceCell<u32>],
}

#[gpu_kernel]
fn enqueue<T: kernel_runtime::AtomicNumber>(
    queue: Queue<'_>,
    step: T,
    total: Option<&[Atomic<T>]>,
) {
    queue.items[queue.len[0].fetch_add(1)].set(7);
    if let Some(total) = total {
        total[0].fetch_add(step);
    }
}

#[test]
fn atomics_can_be_generic_optional_or_in_a_struct() {
    let (mut len, mut items) = (device().zeros(1).unwrap(), device().zeros(4).unwrap());
    let mut total = device().zeros(1).unwrap();
    launch!(enqueue, 1, 3, (Queue { len: &mut len, items: &mut items }, 0.5, Some(&mut total)))
        .unwrap();
    assert_eq!((items.to_vec().unwrap(), total.to_vec().unwrap()), (vec![7, 7, 7, 0], vec![1.5]));
}
