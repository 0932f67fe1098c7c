//! Layouts, constants and captures that a GPU cannot have as rustc does.

use super::refusal;
use kernel_runtime::prelude::*;
use std::mem::offset_of;
use std::ops::{Index, IndexMut};

#[gpu_device]
#[repr(u8)]
enum Shape {
    Dot(u8),
    Line(u32),
}

#[gpu_device]
struct Shuffled {
    small: u8,
    large: u64,
    other: u8,
}

#[repr(C)]
struct Unmarked(u32, u32);

// A layout or an offset of our own is not shown.
refused! {
    enum_with_fields: {
        let shapes = [Shape::Dot(1), Shape::Line(2)];
        // SAFETY: the field follows the tag.
        unsafe { *(&raw const shapes[0] as *const u8).add(1) as u32 }
    } => "Shape", "#[repr(C)]";
    optional_reference: {
        let nothing: Option<&u8> = None;
        // SAFETY: it has the layout of a pointer.
        unsafe { *(&raw const nothing).cast::<usize>() as u32 }
    } => "Option<&u8>", "#[repr(C)]";
    reordered_struct: {
        let value = Shuffled { small: 1, large: 2, other: 3 };
        let start = &raw const value;
        // SAFETY: the offset is that of a `u8`.
        unsafe { *start.byte_add(offset_of!(Shuffled, other)).cast::<u8>() as u32 }
    } => "Shuffled", "#[repr(C)]";
    measures_past_an_enum: {
        #[repr(C)]
        struct Drawing(u8, Shape, u8);
        let drawing = Drawing(1, Shape::Dot(2), 3);
        (&raw const drawing.2 as usize - &raw const drawing.0 as usize) as u32
    } => "Drawing` in its own way";
    a_reference_into_a_constant_is_not_compared: {
        static TABLE: [u32; 3] = [1, 2, 3];
        static MIDDLE: &u32 = &TABLE[1];
        std::ptr::eq(MIDDLE, &TABLE[1]) as u32
    } => "keep an index";
    a_cast_to_a_type_that_nothing_describes: {
        let words = [1_u32, 2, 3, 4];
        // SAFETY: it is the third word.
        unsafe { *words.as_ptr().cast::<Unmarked>().add(1).cast::<u32>() }
    } => "Unmarked`: mark the type";
}

#[gpu_device]
fn all_ones() -> &'static [[u32; 1024]; 1024] {
    &[[1; 1024]; 1024]
}

#[gpu_kernel]
fn one_of_many(row: usize, out: &mut [u32]) {
    out[0] = all_ones()[row][row];
}

#[test]
fn a_huge_promoted_repeat_is_refused() {
    let error = refusal(kernel!(one_of_many));
    assert!(error.contains("pass a buffer"), "{error}");
}

#[gpu_device]
fn discard<T>(_: T) {}

// Closures that may move what they borrow.
refused! {
    assigns_before_the_call: {
        let (mut first, mut second) = (1, 2);
        let mut pair = (&mut first, 2);
        let finish = || {
            discard(&pair);
            discard(pair.0);
        };
        pair = (&mut second, 3);
        finish();
        pair.1
    } => "borrows `pair`", "`&mut *r`";
    keeps_past_a_turn: {
        let (mut values, mut kept) = ([1, 2], None);
        for value in &mut values {
            let pair = (value, 2);
            kept = kept.or(Some(|| {
                discard(&pair);
                discard(pair.0);
            }));
        }
        kept.unwrap()();
        1
    } => "borrows `pair`", "`&mut *r`";
}

#[gpu_device]
struct One<T>(T);

#[gpu_device]
impl<T> Index<usize> for One<T> {
    type Output = T;

    fn index(&self, _: usize) -> &T {
        &self.0
    }
}

#[gpu_device]
impl<T> IndexMut<usize> for One<T> {
    fn index_mut(&mut self, _: usize) -> &mut T {
        &mut self.0
    }
}

// `IndexMut` is not chosen unseen.
refused! {
    reborrows_an_element: {
        let mut value = 1;
        let mut list = One((2, &mut value));
        let target: &mut u32 = list[0].1;
        *target
    } => "`Index` or `IndexMut`";
    calls_an_element: {
        let mut calls = 0;
        let mut list = One(|| calls += 1);
        list[0]();
        calls
    } => "`Index` or `IndexMut`";
}

#[gpu_kernel]
fn borrows_elements_itself(out: &mut [u32]) {
    let mut value = 1;
    let (mut list, shared) = (One(&mut value), One(&5));
    let target: &mut u32 = &mut *list[0];
    let mut calls = One(|| *target += 1);
    (&mut calls[0])();
    out[0] = *list[0] + shared[0];
}

#[test]
fn index_mut_is_chosen_where_the_code_asks_for_it() {
    kernel!(borrows_elements_itself).source(Backend::Cuda).unwrap();
}
