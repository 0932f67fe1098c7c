//! Arrays, and borrowing them as slices.

use crate::digest::{Log, numbers};
use kernel_runtime::gpu_device;
use std::{array, slice};

#[gpu_device]
struct Row([u32; 3]);

#[gpu_device]
impl AsRef<[u32]> for Row {
    fn as_ref(&self) -> &[u32] {
        &self.0[2..]
    }
}

#[gpu_device]
fn first<T: Copy>(values: impl AsRef<[T]>) -> T {
    values.as_ref()[0]
}

#[gpu_device]
fn clear_last(mut values: impl AsMut<[u32]>) {
    *values.as_mut().last_mut().unwrap() /= 2;
}

#[gpu_device]
fn building(x: u64) -> u64 {
    let mut log = Log(0);
    let mut count = x as u8 as u32;
    let squares: [u32; 5] = array::from_fn(|index| {
        count += 1;
        count * index as u32
    });
    log.add(squares.map(|v| {
        count += 1;
        (v, count)
    }));
    log.add(array::from_fn::<_, 2, _>(|row| array::from_fn::<_, 3, _>(|column| row * 3 + column)));
    log.add(array::repeat::<_, 3>(Some(x)));
    log.add([x; 0].map(|v| v > 1));
    log.add([(); 3].map(|()| count));
    log.0
}

#[gpu_device]
fn borrowing(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut values, mut one): ([u32; 3], _) = (numbers(x, 100), x);
    let [a, _, c] = values.each_mut();
    std::mem::swap(a, c);
    values.as_mut_slice()[1] += 1;
    array::from_mut(&mut one)[0] /= 2;
    slice::from_mut(&mut one)[0] ^= 5;
    log.add(values.each_ref());
    log.add(values.as_slice());
    log.add((array::from_ref(&one), slice::from_ref(&one)));
    log.0
}

#[gpu_device]
fn as_references(x: u64) -> u64 {
    let mut log = Log(0);
    let mut values: [u32; 3] = numbers(x, 100);
    clear_last(&mut values);
    clear_last(&mut values[..2]);
    log.add([first(values), first(&values), first(&mut values[1..]), first(Row(values))]);
    log.0
}

agrees_with_rustc!(agree_with_rustc: building, borrowing, as_references);
