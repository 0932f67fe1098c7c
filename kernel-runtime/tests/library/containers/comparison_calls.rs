//! Comparisons of containers call the same methods of their parts as `core`'s do.

use kernel_runtime::prelude::*;
use std::cmp::{Ordering, Reverse};
use std::num::Wrapping;

/// Logs each comparison. No two of its methods agree.
#[gpu_device]
#[derive(Clone, Copy)]
struct Spy {
    value: u64,
    log: *mut u64,
}

#[gpu_device]
impl Spy {
    /// Most are equal, so that the comparison goes on.
    fn order(answer: u64) -> Ordering {
        match answer {
            0 => Ordering::Less,
            1 => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }

    fn answer(&self, method: u64, other: &Self) -> u64 {
        let call = (self.value.wrapping_mul(31) ^ other.value).wrapping_add(method);
        // SAFETY: the log outlives the spy, and nothing else is using it.
        unsafe { *self.log = (*self.log ^ call).wrapping_mul(0x100_0000_01B3) };
        call.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 61
    }
}

#[gpu_device]
impl PartialEq for Spy {
    fn eq(&self, other: &Self) -> bool {
        self.answer(1, other) < 5
    }

    #[allow(clippy::partialeq_ne_impl)]
    fn ne(&self, other: &Self) -> bool {
        self.answer(2, other) < 3
    }
}

impl Eq for Spy {}

#[gpu_device]
#[allow(clippy::non_canonical_partial_ord_impl)]
impl PartialOrd for Spy {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let answer = self.answer(3, other);
        (answer != 2).then_some(Self::order(answer))
    }

    fn lt(&self, other: &Self) -> bool {
        self.answer(4, other) < 4
    }

    fn le(&self, other: &Self) -> bool {
        self.answer(5, other) < 4
    }

    fn gt(&self, other: &Self) -> bool {
        self.answer(6, other) < 4
    }

    fn ge(&self, other: &Self) -> bool {
        self.answer(7, other) < 4
    }
}

#[gpu_device]
impl Ord for Spy {
    fn cmp(&self, other: &Self) -> Ordering {
        Self::order(self.answer(8, other))
    }
}

#[gpu_device]
fn equality<A: PartialEq<B>, B>(a: A, b: B) -> u64 {
    (a == b) as u64 * 2 + (a != b) as u64
}

#[gpu_device]
fn order<T: Ord + Copy>(a: T, b: T) -> u64 {
    let answers = [a < b, a <= b, a > b, a >= b, a.partial_cmp(&b).is_some(), a.cmp(&b).is_lt()];
    let _ = (a.max(b), a.min(b));
    answers.iter().fold(equality(a, b), |bits, &answer| bits * 2 + answer as u64)
}

/// A function for each comparison of four spies, whose result takes in the log.
macro_rules! logged {
    ($test:ident |$a:ident $b:ident $c:ident $d:ident| $($name:ident: $comparison:expr;)*) => {
        $(
            #[gpu_device]
            #[allow(unused_variables)]
            fn $name(seed: u64) -> u64 {
                let mut calls = 0;
                let log = &raw mut calls;
                let [$a, $b, $c, $d] = [1, 2, 3, 4].map(|it| Spy { value: seed.rotate_left(it) ^ it as u64, log });
                let result = $comparison;
                result ^ calls
            }
        )*
        agrees_with_rustc!($test: $($name),*);
    };
}

logged! { methods_of_parts |a b c d|
    tuples: order((a,), (b,)) + order((a, b, c), (d, a, b)) + order((a.value % 2, a), (b.value % 2, b));
    nested: order(((a, b), [c, d], a), ((b, c), [d, a], c)) + order((&a, Reverse(b), c), (&d, Reverse(a), b));
    sequences: order([a, b], [c, d]) + order(&[a, b, c][..], &[d, a][..]) + equality([a, b], &[c, d][..]);
    prefixes: [a, b, c].starts_with(&[d]) as u64 + [a, b, c].strip_prefix(&[d]).is_some() as u64;
    suffixes: [a, b, c].ends_with(&[d]) as u64 + [a, b, c].strip_suffix(&[d]).is_some() as u64;
    wrappers: order(&a, &b) + order(Reverse(a), Reverse(b)) + order(Wrapping(c), Wrapping(d));
    variants: order(Some(a), Some(b)) + order(Ok::<Spy, Spy>(a), Ok(c)) + order(Err::<Spy, Spy>(d), Err(b));
    ranges: equality(a..b, c..d) + equality(a.., b..) + equality(..=c, ..=d);
    derived: order(Mixed { first: a, number: a.value % 2, last: b }, Mixed { first: c, number: c.value % 2, last: d });
}

#[gpu_device]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mixed {
    first: Spy,
    number: u64,
    last: Spy,
}
