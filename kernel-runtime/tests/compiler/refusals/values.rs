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

#[gpu_kernel]
fn enum_with_fields(out: &mut [u8]) {
    let shapes = [Shape::Dot(1), Shape::Line(2)];
    // SAFETY: the field follows the tag.
    out[0] = unsafe { *(&raw const shapes[0] as *const u8).add(1) };
}

#[gpu_kernel]
fn optional_reference(out: &mut [usize]) {
    let nothing: Option<&u8> = None;
    // SAFETY: it has the layout of a pointer.
    out[0] = unsafe { *(&raw const nothing).cast::<usize>() };
}

#[gpu_kernel]
fn reordered_struct(out: &mut [u8]) {
    let value = Shuffled { small: 1, large: 2, other: 3 };
    let start = &raw const value;
    // SAFETY: the offset is that of a `u8`.
    out[0] = unsafe { *start.byte_add(offset_of!(Shuffled, other)).cast::<u8>() };
}

#[test]
fn a_layout_of_our_own_is_not_shown() {
    let refused = [
        (kernel!(enum_with_fields), "Shape"),
        (kernel!(optional_reference), "Option<&u8>"),
        (kernel!(reordered_struct), "Shuffled"),
    ];
    for (kernel, name) in refused {
        let error = refusal(kernel);
        assert!(error.contains(name) && error.contains("#[repr(C)]"), "{error}");
    }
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

#[gpu_kernel]
fn assigns_before_the_call(out: &mut [u32]) {
    let (mut first, mut second) = (1, 2);
    let mut pair = (&mut first, 2);
    let finish = || {
        discard(&pair);
        discard(pair.0);
    };
    pair = (&mut second, 3);
    finish();
    out[0] = pair.1;
}

#[gpu_kernel]
fn keeps_past_a_turn(out: &mut [u32]) {
    let (mut values, mut kept) = ([1, 2], None);
    for value in &mut values {
        let pair = (value, 2);
        kept = kept.or(Some(|| {
            discard(&pair);
            discard(pair.0);
        }));
    }
    kept.unwrap()();
    out[0] = 1;
}

#[test]
fn a_closure_that_may_move_what_it_borrows() {
    for kernel in [kernel!(assigns_before_the_call), kernel!(keeps_past_a_turn)] {
        let message = refusal(kernel);
        assert!(message.contains("borrows `pair`") && message.contains("`&mut *r`"), "{message}");
    }
}

#[gpu_kernel]
fn measures_past_an_enum(out: &mut [usize]) {
    #[repr(C)]
    struct Drawing(u8, Shape, u8);
    let drawing = Drawing(1, Shape::Dot(2), 3);
    out[0] = &raw const drawing.2 as usize - &raw const drawing.0 as usize;
}

#[test]
fn an_offset_of_our_own_is_not_shown() {
    let message = refusal(kernel!(measures_past_an_enum));
    assert!(message.contains("Drawing` in its own way"), "{message}");
}

#[gpu_kernel]
fn compares_with_a_part(out: &mut [u32]) {
    static TABLE: [u32; 3] = [1, 2, 3];
    static MIDDLE: &u32 = &TABLE[1];
    out[0] = std::ptr::eq(MIDDLE, &TABLE[1]) as u32;
}

#[test]
fn a_reference_into_a_constant_is_not_compared() {
    let message = refusal(kernel!(compares_with_a_part));
    assert!(message.contains("keep an index"), "{message}");
}

#[repr(C)]
struct Unmarked(u32, u32);

#[gpu_kernel]
fn steps_over_an_unmarked_type(out: &mut [u32]) {
    let words = [1_u32, 2, 3, 4];
    // SAFETY: it is the third word.
    out[0] = unsafe { *words.as_ptr().cast::<Unmarked>().add(1).cast::<u32>() };
}

#[test]
fn a_cast_to_a_type_that_nothing_describes() {
    let message = refusal(kernel!(steps_over_an_unmarked_type));
    assert!(message.contains("Unmarked`: mark the type"), "{message}");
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

#[gpu_kernel]
fn reborrows_an_element(out: &mut [u32]) {
    let mut value = 1;
    let mut list = One((2, &mut value));
    let target: &mut u32 = list[0].1;
    out[0] = *target;
}

#[gpu_kernel]
fn calls_an_element(out: &mut [u32]) {
    let mut calls = 0;
    let mut list = One(|| calls += 1);
    list[0]();
    out[0] = calls;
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
fn index_mut_is_not_chosen_unseen() {
    for kernel in [kernel!(reborrows_an_element), kernel!(calls_an_element)] {
        let message = refusal(kernel);
        assert!(message.contains("`Index` or `IndexMut`"), "{message}");
    }
    kernel!(borrows_elements_itself).source(Backend::Cuda).unwrap();
}
