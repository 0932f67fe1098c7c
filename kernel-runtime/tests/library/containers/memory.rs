//! Raw pointers, `mem` and `hint`.

use super::comparisons::total;
use crate::digest::{Log, numbers};
use kernel_runtime::gpu_device;
use std::{hint, mem, ptr, slice};

#[gpu_device]
fn moving(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut a, mut b) = (Some(x), None);
    mem::swap(&mut a, &mut b);
    log.add((mem::replace(&mut a, Some(3)), mem::take(&mut b)));
    log.add((a, b));
    drop(Log(x));
    mem::forget(Log(x));
    log.0
}

#[gpu_device]
fn measuring(x: u64) -> u64 {
    let mut log = Log(0);
    let array = [0u16; 5];
    log.add([size_of::<Option<&u8>>(), mem::size_of::<(u8, u64, u8)>(), align_of::<u128>()]);
    log.add([
        size_of_val(&array),
        size_of_val(&array[(x % 5) as usize..]),
        align_of_val(&array[1..]),
    ]);
    // SAFETY: any bits make an array of integers.
    unsafe {
        log.add(mem::transmute::<u64, [u16; 4]>(x));
        log.add(mem::zeroed::<[u32; 2]>());
        log.add(mem::zeroed::<usize>());
    }
    log.0
}

#[gpu_device]
fn hinting(x: u64) -> u64 {
    let mut log = Log(0);
    hint::spin_loop();
    if x == 3 {
        hint::cold_path();
    }
    log.add(hint::black_box((x, true)));
    log.add(hint::black_box(&[x, 2][1..]));
    log.add(hint::select_unpredictable(x > 9, 1, x));
    log.add(std::convert::identity(x));
    // SAFETY: a remainder is less than the divisor.
    unsafe { hint::assert_unchecked(x % 4 < 4) };
    log.0
}

#[gpu_device]
fn addressing(x: u64) -> u64 {
    let mut log = Log(0);
    let mut array: [u32; 6] = numbers(x, 100);
    let (range, at) = (array.as_ptr_range(), (x % 3) as usize);
    let (first, end) = (range.start, range.end);
    // SAFETY: every pointer stays within the array.
    unsafe {
        log.add([first.add(at).read(), *end.sub(at + 1), *end.offset(-2), *first.byte_add(4 * at)]);
        log.add([*end.byte_sub(8), *end.byte_offset(-4), *first.wrapping_sub(9).wrapping_add(10)]);
        log.add(*end.wrapping_offset(-3));
        log.add([first.offset_from(end), end.byte_offset_from(first)]);
        log.add([end.offset_from_unsigned(first), end.addr() - first.addr()]);
        log.add([first.as_ref(), ptr::null::<u32>().as_ref()]);
        log.add(total(first.add(at), end.sub(5)));
        log.add([first.is_null(), first.cast::<u8>().add(at).cast::<u16>().is_aligned()]);
        log.add(ptr::eq(&array[at], &array[1]));
        log.add(slice::from_raw_parts(first, at));
        let whole = ptr::slice_from_raw_parts(first, at);
        log.add(((whole.len(), whole.is_empty()), (&*whole, *whole.cast::<u32>())));
        log.add(*ptr::from_ref(&array[at]));
        let first = array.as_mut_ptr_range().start;
        log.add([first.as_mut(), ptr::null_mut::<u32>().as_mut()]);
        log.add(*first.cast_const().cast_mut());
        log.add(first.as_mut_unchecked());
        log.add(first.as_ref_unchecked());
        log.add(slice::from_raw_parts_mut(first, at));
        log.add(ptr::slice_from_raw_parts_mut(first, at).len());
        log.add(*ptr::from_mut(&mut array[at]));
    }
    log.0
}

#[gpu_device]
fn writing(x: u64) -> u64 {
    let mut log = Log(0);
    let (mut array, mut other): ([u32; 8], [u32; 8]) = (numbers(x, 1 << 32), numbers(!x, 100));
    let (a, b, at) = (array.as_mut_ptr(), other.as_mut_ptr(), (x % 4) as usize);
    // SAFETY: every pointer stays within its array.
    unsafe {
        let unaligned = a.byte_add(at);
        unaligned.write_unaligned(unaligned.byte_add(5).read_unaligned());
        a.add(4).write_volatile(b.read_volatile());
        a.add(5).write(ptr::read(b.add(1)));
        ptr::write(b, a.add(6).replace(9));
        a.add(at).swap(a.add(2));
        b.add(5).write_bytes(x as u8, at);
        log.add((a.cast::<[u32; 8]>().read_volatile(), b.cast::<[u32; 8]>().read()));
        a.add(at).copy_to(a.add(2), 4);
        b.add(at).copy_from(b.add(1), 3);
        a.copy_to_nonoverlapping(b.add(4), at);
        a.add(6).copy_from_nonoverlapping(b, 2);
        ptr::swap_nonoverlapping(a, b, at);
    }
    log.add((array, other));
    log.0
}

agrees_with_rustc!(agree_with_rustc: moving, measuring, hinting, addressing, writing);
