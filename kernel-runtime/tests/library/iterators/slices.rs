//! The iterators of slices and arrays.

use super::trace::Trace;
use kernel_runtime::prelude::*;

/// Leaves a mark in each piece.
#[gpu_device]
fn mark<'a>(t: Trace, pieces: impl Iterator<Item = &'a mut [u32]>) {
    for (number, piece) in pieces.enumerate() {
        for element in t.see(piece) {
            *element += number as u32;
        }
    }
}

traced! { elements_and_chunks:
    elements |t| {
        let mut digits = t.digits();
        t.exactly(digits[t.below(9)..].iter());
        t.exactly(digits.into_iter());
        for digit in &mut digits {
            *digit += 1;
        }
        for digit in &digits {
            t.see(digit);
        }
        for digit in &digits[2..] {
            t.see(digit);
        }
        digits.iter_mut().rev().zip(0..).for_each(|(digit, i)| *digit *= i);
        t.see(digits);
    }
    what_is_left |t| {
        let mut digits = t.digits();
        let (mut shared, mut owned) = (digits.iter(), digits.into_iter());
        t.see((shared.nth(t.below(9)), owned.nth_back(t.below(9))));
        owned.as_mut_slice().reverse();
        t.see((shared.as_slice(), owned.as_slice()));
        let mut unique = digits.iter_mut();
        unique.nth(t.below(9));
        t.see(unique.as_slice());
        unique.into_slice().fill(9);
        t.see(digits);
    }
    chunks |t| {
        let (digits, size) = (t.digits(), 1 + t.below(5));
        let digits = &digits[..t.below(9)];
        t.exactly(digits.chunks(size));
        t.exactly(digits.rchunks(size));
        t.forwards(digits.chunks_exact(size));
        t.forwards(digits.rchunks_exact(size));
        t.see((digits.chunks_exact(size).remainder(), digits.rchunks_exact(size).remainder()));
        t.forwards(digits.windows(size));
        t.forwards(digits.array_windows::<3>());
    }
    mutable_chunks |t| {
        let (mut digits, size) = (t.digits(), 1 + t.below(5));
        mark(t, digits.chunks_mut(size));
        mark(t, digits.rchunks_mut(size));
        mark(t, digits.chunks_exact_mut(size));
        mark(t, digits.rchunks_exact_mut(size));
        digits.chunks_exact_mut(size).into_remainder().fill(1);
        digits.rchunks_exact_mut(size).into_remainder().fill(2);
        t.see(digits);
    }
}

traced! { splitting:
    at_separators |t| {
        let (digits, is_low) = (t.digits(), |digit: &u32| *t.see(digit) < 3);
        let digits = &digits[..t.below(9)];
        t.both_ways(digits.split(is_low));
        t.both_ways(digits.rsplit(is_low));
        t.both_ways(digits.split_inclusive(is_low));
        t.forwards(digits.splitn(t.below(4), is_low));
        t.forwards(digits.rsplitn(t.below(4), is_low));
        t.both_ways(digits.chunk_by(|a, b| t.see(a) <= t.see(b)));
    }
    mutably |t| {
        let (mut digits, is_low) = (t.digits(), |digit: &u32| *t.see(digit) % 3 == 0);
        mark(t, digits.split_mut(is_low));
        mark(t, digits.rsplit_mut(is_low));
        mark(t, digits.split_inclusive_mut(is_low));
        mark(t, digits.splitn_mut(t.below(4), is_low));
        mark(t, digits.rsplitn_mut(t.below(4), is_low));
        mark(t, digits.chunk_by_mut(|a, b| a <= b));
        t.see(digits);
    }
}

#[gpu_device]
fn size_is_zero(x: u64) -> u64 {
    let digits = [1, 2, 3];
    let chunks = digits.chunks(x as usize % 3).len() + digits.rchunks_exact(x as usize % 5).len();
    (chunks + digits.windows(x as usize % 7).len()) as u64
}

agrees_with_rustc!(pieces_need_a_size: size_is_zero);
