//! Drives an iterator at random, and hashes all that it yields and every call of its closures.

use crate::digest::Digest;
use kernel_runtime::prelude::*;

/// A hash of what has happened, which also serves as the source of random choices. So one wrong
/// or misplaced event changes all that follows.
#[gpu_device]
#[derive(Clone, Copy)]
pub struct Trace(pub *mut u64);

#[gpu_device]
impl Trace {
    fn mix(self, value: u64) -> u64 {
        // SAFETY: `traced!` points it at a local that outlives it, and that nothing else uses.
        unsafe {
            let hash = (*self.0 ^ value).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            *self.0 = hash ^ (hash >> 29);
            *self.0
        }
    }

    /// Records a value and gives it back.
    pub fn see<T: Digest>(self, value: T) -> T {
        self.mix(value.digest());
        value
    }

    pub fn below(self, limit: usize) -> usize {
        (self.mix(0) >> 32) as u32 as usize % limit
    }

    pub fn digits(self) -> [u32; 8] {
        let bits = self.mix(0);
        core::array::from_fn(|i| (bits >> (4 * i)) as u32 & 7)
    }

    /// Takes a few items from the front, and then all that are left.
    pub fn forwards<I: Iterator<Item: Digest>>(self, mut items: I) {
        for _ in 0..self.below(4) {
            self.see(if self.below(2) == 0 { items.next() } else { items.nth(self.below(4)) });
            self.see(items.size_hint());
        }
        match self.below(4) {
            0 => _ = self.see(items.count()),
            1 => _ = self.see(items.last()),
            2 => items.fold((), |(), item| _ = self.see(item)),
            _ => {
                for item in items {
                    self.see(item);
                }
            }
        }
    }

    /// Takes a few items from either end first.
    pub fn both_ways<I: DoubleEndedIterator<Item: Digest>>(self, mut items: I) {
        for _ in 0..self.below(4) {
            self.see(match self.below(3) {
                0 => items.next(),
                1 => items.next_back(),
                _ => items.nth_back(self.below(3)),
            });
        }
        if self.below(4) == 0 {
            items.rfold((), |(), item| _ = self.see(item));
        } else {
            self.forwards(items);
        }
    }

    pub fn exactly<I: DoubleEndedIterator<Item: Digest> + ExactSizeIterator>(self, items: I) {
        self.see(items.len());
        self.both_ways(items);
    }
}

/// Defines a test of each body, which runs several times on each of the oracle's inputs.
macro_rules! traced {
    ($test:ident: $($name:ident |$trace:ident| $body:block)*) => {
        $(
            #[kernel_runtime::gpu_device]
            fn $name(mut hash: u64) -> u64 {
                let $trace = $crate::iterators::trace::Trace(&raw mut hash);
                for _ in 0..$crate::iterators::trace::ROUNDS $body
                hash
            }
        )*
        agrees_with_rustc!($test: $($name),*);
    };
}

pub const ROUNDS: usize = 20;
