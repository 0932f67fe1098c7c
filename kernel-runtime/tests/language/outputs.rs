//! The ways to use a slice work on an output, with the same code on a real slice as the oracle.

use bytemuck::{Pod, Zeroable};
use kernel_runtime::prelude::*;

const DIGITS: [u32; 8] = [3, 1, 4, 1, 5, 9, 2, 6];

#[gpu_device]
fn next(value: &u32) -> u32 {
    value + 1
}

as_on_slices!(unchecked_access_and_pointers(a: u32 = DIGITS, b) {
    // SAFETY: every index is in bounds.
    unsafe {
        *b.get_unchecked_mut(0) = *a.get_unchecked(2);
        *b.get_unchecked_mut(0) += next(a.get_unchecked(4));
        b.get_unchecked_mut(1..3)[1] = a.get_unchecked(5..)[0];
        *b.as_mut_ptr().add(3) = *a.as_ptr().add(7);
        let (to, from) = (&raw mut b[4], &a[5] as *const u32);
        *to = *from.add(1);
    }
    // SAFETY: likewise.
    let (to, from) = unsafe { (b.get_unchecked_mut(5), a.get_unchecked(0)) };
    *to = *from;
});

as_on_slices!(iterators_give_what_slice_patterns_expect(a: u32 = DIGITS, b) {
    for (i, &v) in a.iter().enumerate().rev().skip(6) {
        b[i] = v;
    }
    b[2] = a.iter().map(|&v| v + 1).sum();
    b[3] = a.iter().filter(|&&v| v > 1).filter(|v| **v < 9).map(|v| *v * next(v)).sum();
    b[4] = *a.iter().max().unwrap() + a.iter().rev().copied().next().unwrap();
    let (at, most) = a.iter().enumerate().max_by(|x, y| x.1.cmp(y.1)).unwrap();
    b[5] = at as u32 + *most;
    let local = [7, 8, 9];
    b[6] = local.iter().zip(&a[1..]).fold(0, |sum, (x, &y)| sum + x * y);
    b[7] = a.iter().zip(local.iter()).filter(|&(x, y)| x < y).count() as u32;
    b[8] = a.iter().position(|v: &u32| v == &5).unwrap() as u32;
    let mut values = a.iter().chain(&local);
    while let Some(&v) = values.next() {
        b[9] += v;
    }
    for pair in a.windows(2) {
        b[10] += pair[0] * pair[1];
    }
    b[12] = a.iter().map(next).sum();
    let part = &a[2..];
    for v in part {
        b[11] += v + *v;
    }
});

as_on_slices!(elements_are_written_through_iterators(a: u32 = DIGITS, b) {
    for (i, v) in a.iter_mut().enumerate() {
        *v += i as u32;
    }
    b.iter_mut().zip(a.iter()).for_each(|(to, from)| *to = *from);
    for v in &mut b[..2] {
        *v *= 3;
    }
    for chunk in a.chunks_exact_mut(3) {
        chunk[0] = chunk.iter().sum();
    }
    if let Some(v) = b.get_mut(20) {
        *v = 7;
    }
    *b.last_mut().unwrap() = 8;
    let mut put = |i: usize, v| b[i] = v;
    put(21, 9);
});

as_on_slices!(looking_up_and_copying(a: u32 = DIGITS, b) {
    b[0] = a.get(8).copied().unwrap_or(7) + a.get(2).cloned().unwrap_or(0);
    if let Some(&v) = a.get(4) {
        b[1] = v;
    }
    b[2] = *a.last().unwrap() + a.first().map_or(0, |v| *v) + *a.get(9).unwrap_or(&10);
    b[3] = a.contains(&9) as u32 + 2 * a[..4].contains(&9) as u32;
    assert_eq!(a.first(), Some(&3));
    b[4] = a.get(1..3).map_or(0, |part| part[1]);
    let mut local = [0; 4];
    local.copy_from_slice(&a[..4]);
    a[..5].reverse();
    b[5..9].copy_from_slice(&local);
    b[9..17].copy_from_slice(a);
    let (head, rest) = a.split_first_mut().unwrap();
    *head += rest[0];
});

as_on_slices!(outputs_are_chosen_and_exchanged(a: u32 = DIGITS, b) {
    for step in 0..3 {
        let (from, to) = if step % 2 == 0 { (&*a, &mut *b) } else { (&*b, &mut *a) };
        to[step + 1] = from[step] + 1;
    }
    let range = 4..6;
    let part = match a[0] {
        3 => {
            let half = &mut b[range];
            half
        }
        _ => return,
    };
    part[1] = 5;
    let (mut from, mut to) = (a, b);
    std::mem::swap(&mut from, &mut to);
    from[10] = to[5];
});

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Pair {
    parts: [u32; 2],
}

#[gpu_device]
impl Pair {
    fn swap(&self) -> Self {
        Self { parts: [self.parts[1], self.parts[0]] }
    }
}

as_on_slices!(structs_keep_their_fields_and_methods(a: Pair = [Pair { parts: [1, 2] }; 3], b) {
    a[1] = a[0].swap();
    for pair in a.iter_mut().skip(1) {
        pair.parts[0] += pair.swap().parts[0];
    }
    b[0] = a.iter().map(|Pair { parts }| (*parts)[0]).sum();
    b[1] = a.iter().map(|pair| pair.swap().parts[0]).sum();
});

as_on_slices!(rows_are_outputs_too(a: [u32; 2] = [[1, 2]; 3], b) {
    let row = &mut a[0];
    *row = [5, 6];
    row.reverse();
    for v in a[1].iter_mut() {
        *v += 1;
    }
    for (row, to) in a.iter_mut().zip(b.iter_mut()) {
        row[1] *= 2;
        *to = row.iter().sum();
    }
});

as_on_slices!(rows_are_looked_into(a: [u32; 2] = [[1, 2]; 3], b) {
    b[0] = *a[0].get(1).unwrap() + a[0].get(2).map_or(7, next);
    *a[1].get_mut(1).unwrap() = 5;
    for row in a.iter_mut() {
        row.get_mut(..1).unwrap()[0] += 3;
    }
});

/// Tells which type a call took its receiver or its argument for.
#[gpu_device]
trait Depth {
    fn depth(self) -> u32;
}

macro_rules! depths {
    ($($type:ty = $depth:literal),*) => {$(
        #[gpu_device]
        impl Depth for $type {
            fn depth(self) -> u32 {
                $depth
            }
        }
    )*};
}

depths!(u32 = 1, &u32 = 2, &&u32 = 3);

#[gpu_device]
fn depth_of(value: impl Depth) -> u32 {
    value.depth()
}

#[gpu_device]
fn is_deep(value: impl Depth) -> bool {
    value.depth() == 3
}

as_on_slices!(items_have_the_types_that_a_slice_gives(a: u32 = DIGITS, b) {
    for v in a.iter() {
        (b[0], b[1], b[2]) = (v.depth(), (*v).depth(), depth_of(&v) + depth_of(v));
    }
    for v in &*a {
        b[3] = v.depth();
    }
    b[4] = a.iter().filter(|v| v.depth() == 3 && depth_of(*v) == 2 && v > &&1).count() as u32;
    b[5] = a.iter().map(depth_of).sum::<u32>() + a.first().map_or_else(|| 0, depth_of);
    b[6] = a.iter().zip(a.iter().skip(1)).map(|(v, w)| *v.max(w)).sum();
    b[7] = *a.iter().max_by(|v, w| v.partial_cmp(w).unwrap()).unwrap();
    b[8] = a.iter().filter(|v| is_deep(v)).count() as u32;
    let part = &a[..1];
    for v in part {
        b[11] = v.depth();
    }
    b[9] = std::hint::black_box(size_of_val(part) + 100 * size_of_val(&part)) as u32;
    let doubled = match a.get(2) {
        Some(&v) if v > 9 => Some(2 * v),
        Some(_) => Some(0),
        None => None,
    };
    b[10] = doubled.map_or(0, depth_of);
});

as_on_slices!(items_are_followed_through_more_forms(a: u32 = DIGITS, b) {
    b[0] = a.iter().filter_map(|v| a.get(*v as usize)).map(|&v| v + 1).sum();
    b[1] = *a.get(9).or_else(|| a.first()).unwrap() + *a.iter().find_map(|&v| a.get(v as usize)).unwrap();
    for (.., i, &v) in a.iter().enumerate() {
        b[2] += i as u32 * v;
    }
    if let found @ Some(&v) = a.last() {
        b[3] = found.unwrap().depth() + 10 * v.depth();
    }
});

as_on_slices!(written_types_still_settle_literals(a: u32 = DIGITS, b) {
    b[0] = (0..).zip(a.iter()).map(|(i, v): (u8, &u32)| i.leading_zeros() + v).sum();
    b[1] = (0..).zip(a.iter()).filter(|(i, _): &(u16, &u32)| i.count_zeros() == 15).count() as u32;
});

as_on_slices!(guards_of_matches_read_outputs(a: u32 = DIGITS, b) {
    b[0] = matches!(a.get(1), Some(&v) if v < a[0]) as u32;
    for v in a.iter() {
        b[1] += matches!(*v + 1, v if v > a[2]) as u32;
    }
});

as_on_slices!(elements_keep_their_addresses(a: u32 = DIGITS, b) {
    b[0] = std::ptr::eq(&a[1], &a[1]) as u32 + 2 * std::ptr::eq(&a[1], &a[3]) as u32;
    let (first, third): (*const u32, _) = (a.as_ptr(), (&a[2]) as *const u32);
    let second: *const u32 = &a[1];
    b[1] = (second.addr() - first.addr() + 10 * (third.addr() - first.addr())) as u32;
    for v in a.iter_mut() {
        b[2] += (v as *mut u32 as usize - first.addr()) as u32;
    }
});

#[gpu_device]
struct Converted(u32);

#[gpu_device]
impl From<u32> for Converted {
    fn from(value: u32) -> Self {
        Self(value)
    }
}

#[gpu_device]
impl From<&u32> for Converted {
    fn from(value: &u32) -> Self {
        Self(value + 1000)
    }
}

as_on_slices!(an_item_converts_as_a_reference(a: u32 = DIGITS, b) {
    b[0] = a.iter().map(|v| v.into()).map(|it: Converted| it.0).sum();
    let converted: [Converted; 2] = [a.first().unwrap().into(), a[1].into()];
    b[1] = converted[0].0 * converted[1].0;
});

as_on_slices!(adaptors_take_copies_of_variables(a: u32 = DIGITS, b) {
    let mut total = 0;
    let mut running = move |v: &u32| {
        total += v;
        total
    };
    let doubled = |v: &u32| v * 2;
    b[0] = a.iter().map(running).map(|it| it ^ 1).sum::<u32>() + a.first().map_or(7, doubled);
    b[1] = running(&1);
    let first = a.first();
    b[2] = first.copied().take().unwrap() + first.unwrap();
});

#[gpu_kernel]
fn by_value(a: &mut [u32], b: &mut [u64]) {
    for (v, to) in a.iter().zip(b.iter_mut()) {
        *to = v.max(2).into();
        *to = to.min(4);
    }
}

#[test]
fn items_take_numbers_for_max_and_min() {
    let device = Device::best().unwrap();
    let (mut a, mut b) = (device.upload(&[1_u32, 3, 9]).unwrap(), device.zeros(3).unwrap());
    launch!(by_value, 1, 1, (&mut a, &mut b)).unwrap();
    assert_eq!(b.to_vec().unwrap(), [2, 3, 4]);
}
