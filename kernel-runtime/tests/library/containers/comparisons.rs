//! Comparisons and default values of the standard types.

use crate::digest::{Log, numbers};
use kernel_runtime::gpu_device;
use std::cmp::{self, Ordering, Reverse};
use std::marker::PhantomData;

#[gpu_device]
pub fn partial<T: PartialOrd>(a: T, b: T) -> ([bool; 6], Option<Ordering>) {
    ([a == b, a != b, a < b, a <= b, a > b, a >= b], a.partial_cmp(&b))
}

#[gpu_device]
pub fn total<T: Ord>(a: T, b: T) -> (Ordering, ([bool; 6], Option<Ordering>)) {
    (a.cmp(&b), partial(a, b))
}

#[gpu_device]
fn scalars(x: u64) -> u64 {
    let mut log = Log(0);
    let [a, b] = numbers(x, 3);
    log.add(total(a, b));
    log.add(total(a as i32 - 1, b as i32 - 1));
    log.add(total(a == 1, b == 1));
    log.add(total(a as u8 as char, b as u8 as char));
    log.add(total(a as u128, b as u128));
    let floats = [0.0, -0.0, f32::NAN, 1.0];
    log.add(partial(floats[a as usize], floats[b as usize + 1]));
    log.add(partial([floats[a as usize]], [floats[b as usize + 1]]));
    log.add(partial((1, floats[a as usize]), (1, floats[b as usize + 1])));
    log.0
}

#[gpu_device]
fn compounds(x: u64) -> u64 {
    let mut log = Log(0);
    let ([a, b, c, d], [mut e, mut f]) = (numbers(x, 2), numbers(!x, 2));
    log.add(total((), ()));
    log.add(total(PhantomData::<u8>, PhantomData));
    log.add(total((a,), (b,)));
    log.add(total((a, b), (c, d)));
    log.add(total((1, a, b), (1, c, d)));
    log.add(total((a, 1, 2, b), (c, 1, 2, d)));
    log.add(total((1, 2, 3, a, b), (1, 2, 3, c, d)));
    log.add(total((a, 1, 2, 3, 4, b), (c, 1, 2, 3, 4, d)));
    log.add(total(&a, &b));
    log.add(total(&mut e, &mut f));
    log.add([&a == &mut e, &mut f != &b]);
    log.add(total(Reverse(a), Reverse(b)));
    log.add(total(a.cmp(&b), c.cmp(&d)));
    let option = |some, value| if some == 1 { Some(value) } else { None };
    log.add(total(option(a, b), option(c, d)));
    log.add(total(option(a, b).ok_or(e), option(c, d).ok_or(f)));
    log.0
}

#[gpu_device]
fn sequences(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut a, b): ([u32; 2], [u32; 2]) = (numbers(x, 2), numbers(!x, 2));
    let (left, right) = (&b[..(x % 3) as usize], &b[(x / 3 % 3) as usize..]);
    log.add(total(a, b));
    log.add(total(left, right));
    log.add([a == *left, a == left, *right == a, right == a]);
    log.add([b == &mut a[..], &mut a[..] == b]);
    log.0
}

#[gpu_device]
fn orderings(x: u64) -> u64 {
    let mut log = Log(0);
    let [a, b, c] = numbers(x, 3);
    let order = a.cmp(&b);
    log.add([
        order.is_eq(),
        order.is_ne(),
        order.is_lt(),
        order.is_gt(),
        order.is_le(),
        order.is_ge(),
    ]);
    log.add([order.reverse(), order.then(b.cmp(&c)), order.then_with(|| Ordering::Less)]);
    log.0
}

#[gpu_device]
fn extremes(x: u64) -> u64 {
    let mut log = Log(0);
    let [a, b] = numbers(x, 4);
    log.add([cmp::min(a, b), cmp::max(a, b), a.min(b), u32::max(a, b), Ord::min(a, b)]);
    // Halving makes ties, and the log shows the order of the calls.
    let by_half = |a: &u32, b: &u32| (a / 2).cmp(&(b / 2));
    log.add([cmp::min_by(a, b, by_half), cmp::max_by(a, b, by_half)]);
    let mut key = |v: &u32| {
        log.add(v);
        v / 2
    };
    let both = [cmp::min_by_key(a, b, &mut key), cmp::max_by_key(a, b, &mut key)];
    log.add(both);
    log.0
}

#[gpu_device]
fn clamping(x: u64) -> u64 {
    let mut log = Log(0);
    let [a, b, c] = numbers(x, 5);
    match x % 4 {
        0 => log.add(a.clamp(b, c)),
        1 => log.add((a, 1).clamp((b, 2), (c, 2))),
        2 => log.add((a > 1).clamp(b > 1, c > 1)),
        _ => log.add((a as u8 as char).clamp(b as u8 as char, c as u8 as char)),
    }
    log.0
}

#[gpu_device]
fn defaults(x: u64) -> u64 {
    let mut log = Log(0);
    let (a, b, c, d, e, f): (u8, f32, bool, char, [Option<u32>; 2], &[u32]) = Default::default();
    log.add(((a, b), (c, d)));
    log.add((e, f));
    log.add(<&mut [u8]>::default());
    log.add(Reverse::<u32>::default().0);
    let ((g,), (h, ()), (_, _, _)): ((u8,), (i32, ()), (u8, u8, PhantomData<u8>)) =
        Default::default();
    log.add((g, h));
    log.add(<(u8, u8, u8, u64)>::default().3 + <(u8, u8, u8, u8, u64)>::default().4 + x);
    log.0
}

agrees_with_rustc!(agree_with_rustc: scalars, compounds, sequences, orderings, extremes, clamping, defaults);
