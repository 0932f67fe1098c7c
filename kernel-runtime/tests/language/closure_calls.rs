//! How a call takes a closure, and what a closure keeps when it is stored or returned.

use crate::captures::{Token, add_to, look_at};
use kernel_runtime::prelude::*;

#[gpu_device]
fn counter(mut count: u64) -> impl FnMut() -> u64 + Copy {
    move || {
        count += 1;
        count
    }
}

#[gpu_device]
fn only_once(function: impl FnOnce() -> u64 + Copy) -> impl FnOnce() -> u64 + Copy {
    function
}

#[gpu_device]
fn same<F: FnOnce() -> u64>(function: F) -> F {
    function
}

#[gpu_device]
fn through_everything<F: FnOnce() -> u64 + Copy>(mut function: F) -> u64 {
    let mut held = (function, [function]);
    let unique = &mut function;
    let direct = unique() + unique() + (held.0)() + (held.0)() + held.1[0]() + held.1[0]();
    let again = || (held.0)();
    let total = direct + again() + again();
    held.0 = function;
    total + None.unwrap_or_else(held.0) + (held.0)()
}

#[gpu_device]
fn in_place<F: FnMut() -> u64 + Copy>(mut function: F) -> u64 {
    let first = function() + same(&mut function)() + only_once(function)();
    let mut again = || function();
    first + again() * 10 + function() * 100
}

#[gpu_device]
fn calls_take_copies(seed: u64) -> u64 {
    let mut count = seed % 5;
    let hidden = only_once(counter(count));
    let declared = same(move || {
        count += 2;
        count
    });
    hidden() + hidden() + declared() + declared() + through_everything(counter(count)) * 100
}

#[gpu_device]
fn calls_keep_state(seed: u64) -> u64 {
    let (mut total, mut calls) = (0, 0);
    let target = &mut total;
    let mut step = move || {
        calls += 1;
        add_to(target, &calls);
    };
    (0..3).for_each(|_| step());
    step();
    in_place(counter(seed % 5)) + total * 10_000
}

#[gpu_device]
fn once(function: impl FnOnce() -> u64) -> u64 {
    function()
}

#[gpu_device]
fn once_later(function: impl FnOnce() -> u64) -> u64 {
    once(|| function())
}

#[gpu_device]
fn references_pass_for_fn_once(seed: u64) -> u64 {
    let mut next = counter(seed % 5);
    let lent = once(&mut next) + once(&mut &mut next) + once_later(&mut next);
    lent + None.unwrap_or_else(&mut next) * 100 + next() * 10_000
}

#[gpu_device]
fn closures_are_captured_like_other_values(seed: u64) -> u64 {
    let (token, mut total) = (Token(seed % 8), 0);
    let read = || token.0;
    let mut counting = counter(5);
    let mut add = || {
        total += 1;
        total
    };
    let all =
        || same(&read)() + same(read)() + counting() + only_once(counting)() + add() + same(add)();
    all() + counting() * 100 + total * 1000
}

agrees_with_rustc!(calls: calls_take_copies, calls_keep_state, references_pass_for_fn_once, closures_are_captured_like_other_values);

#[gpu_device]
fn closures_fill_an_array(seed: u64) -> u64 {
    let mut closures = [const { None }; 3];
    for (turn, slot) in closures.iter_mut().enumerate() {
        let token = Token(seed % 5 + turn as u64);
        *slot = Some(|| token.spend());
    }
    closures.into_iter().flatten().fold(0, |all, spend| all * 10 + spend())
}

#[gpu_device]
fn raiser(target: &mut u64) -> impl FnOnce() -> u64 {
    || {
        look_at(&target);
        let held = Some(target);
        held.map_or(0, |target| std::mem::replace(target, 7))
    }
}

#[gpu_device]
fn a_returned_closure_has_moved_its_locals(seed: u64) -> u64 {
    let (mut first, mut second) = (seed % 5, 6);
    let (one, other) = (raiser(&mut first), raiser(&mut second));
    one() + other() * 10 + first * 100 + second * 1000
}

#[gpu_device]
fn a_constructor_coerces_its_argument(seed: u64) -> u64 {
    struct View<'a>(&'a [u64]);
    let (view, values) = (View, [1, seed]);
    view(&values).0[1]
}

#[gpu_device]
#[track_caller]
fn divided_in_a_closure(seed: u64) -> u64 {
    (|| 100 / (seed % 5))()
}

#[gpu_device]
fn a_closure_does_not_track_its_caller(seed: u64) -> u64 {
    divided_in_a_closure(seed)
}

agrees_with_rustc!(callees: a_returned_closure_has_moved_its_locals, closures_fill_an_array, a_constructor_coerces_its_argument, a_closure_does_not_track_its_caller);
