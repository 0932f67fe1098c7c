//! A twin must pass the borrow checker wherever its function does.

use kernel_runtime::prelude::*;

#[gpu_device]
fn tail<T>(values: &[T]) -> Option<&[T]> {
    if values.is_empty() { None } else { Some(&values[1..]) }
}

#[gpu_device]
fn tail_unless<'a, T, P: ?Sized>(
    values: &'a [T],
    _other: &P,
    skip: impl Fn(&T) -> bool,
) -> Option<&'a [T]> {
    if skip(values.first()?) { None } else { tail(values) }
}

#[gpu_device]
struct Window<'a, 'b: 'a, T> {
    rows: &'a [&'b [T]],
}

#[gpu_device]
impl<'b, T: Copy> Window<'_, 'b, T> {
    fn row(&self, which: &usize) -> Option<&'b [T]> {
        tail(self.rows.get(*which)?)
    }

    fn first(&self, _key: &u32) -> Option<&T> {
        Some(&self.rows[0][0])
    }

    fn longer<'c>(&'c self, other: &'c [T]) -> impl Fn(usize) -> &'c T {
        move |index| if other.len() > 2 { &other[index] } else { &self.rows[0][index] }
    }

    fn visit<F>(&self, mut visit: F)
    where
        F: for<'any> FnMut(&'any [T], &mut u64) -> &'any T,
    {
        visit(self.rows[1], &mut 0);
    }
}

#[gpu_device]
fn first_or<'a, T>(
    values: &'a mut [T],
    fallback: &'a mut T,
    pick: impl FnOnce(&[T]) -> bool,
) -> (&'a mut T, impl Copy) {
    (if pick(values) { &mut values[0] } else { fallback }, 1_u8)
}

#[gpu_device]
fn borrows(seed: u64) -> u64 {
    let (mut values, mut spare, mut seen) = ([seed % 4, 5, 6], 9, 0);
    *first_or(&mut values, &mut spare, |values| values[0] > 1).0 += 1;
    let window = Window { rows: &[&values, &[7, 8]] };
    window.visit(|row, _| {
        seen = row[1];
        &row[0]
    });
    let rest = tail_unless(&values, &spare, |first| *first == 0).map_or(0, <[u64]>::len);
    window.row(&(seed as usize % 3)).map_or(0, |row| row[0])
        + window.longer(&values[1..])(0)
        + rest as u64
        + seen
        + window.first(&0).unwrap()
        + spare
}

agrees_with_rustc!(lifetimes: borrows);
