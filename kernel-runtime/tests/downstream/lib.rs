//! Everything that the macros generate, where any warning about it fails the build or clippy.
#![forbid(unsafe_code)]
#![deny(warnings, unused, missing_docs, rust_2018_idioms, missing_debug_implementations)]
#![deny(trivial_casts, trivial_numeric_casts, unreachable_pub, unused_qualifications)]
#![deny(clippy::all, clippy::pedantic)]

use kernel_runtime::prelude::*;
use std::ops::{Add, Index};

/// Used by a helper here, and by a kernel in another crate.
pub const WEIGHTS: [u64; 3] = [3, 5, 7];

/// A struct with a private field.
#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Tally {
    /// The sum.
    pub total: u64,
    parts: [u32; 2],
}

#[gpu_device]
impl Tally {
    /// A tally of one value.
    #[must_use]
    pub const fn of(value: u64) -> Self {
        Self { total: value, parts: [1, 0] }
    }
}

#[gpu_device]
impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { total: self.total + other.total, parts: [self[0] + other[0], 0] }
    }
}

#[gpu_device]
impl Index<usize> for Tally {
    type Output = u32;

    fn index(&self, index: usize) -> &u32 {
        &self.parts[index]
    }
}

/// A trait that another crate implements.
#[gpu_device]
pub trait Score {
    /// One score.
    fn score(&self) -> u64;

    /// The score under each weight.
    fn weighted(&self) -> Tally {
        let mut tally = Tally::default();
        for weight in WEIGHTS {
            tally = tally + Tally::of(self.score() * weight);
        }
        tally
    }
}

/// A whole module.
#[gpu_device]
pub mod steps {
    /// What to do next.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Step {
        /// Nothing.
        Stop,
        /// Go on from here.
        Go(u64),
    }

    fn next(value: u64) -> Option<u64> {
        Some(if value.is_multiple_of(2) { value / 2 } else { value.checked_mul(3)? + 1 })
    }

    /// One step of the Collatz sequence.
    ///
    /// # Panics
    /// For zero.
    #[must_use]
    pub fn step(value: u64) -> Step {
        assert_ne!(value, 0, "the sequence starts at one");
        match next(value) {
            Some(next) if value > 1 => Step::Go(next),
            _ => Step::Stop,
        }
    }

    /// The squares of `values`, through a closure in an opaque type.
    pub fn squares<T>(values: &[T]) -> impl Iterator<Item = T> + '_
    where
        T: Copy + std::ops::Mul<Output = T>,
    {
        values.iter().map(|&value| value * value)
    }
}

/// Overflows for nearly any seed. The workspace builds this crate without `overflow-checks`.
#[gpu_device]
#[must_use]
pub fn scrambled(seed: u64) -> u64 {
    (seed * 0x9E37_79B9_7F4A_7C15 - 7) << (seed % 100)
}

/// Adds each value to its tally.
#[gpu_kernel]
pub fn accumulate(values: &[u64], tallies: &mut [Tally]) {
    for i in grid_stride(values.len()) {
        tallies[i] = tallies[i] + Tally::of(values[i]);
        tallies[i].parts[1] += 1;
        assert!(tallies[i].total >= values[i]);
    }
}

/// Copies the weights, in a loop that clippy looks into.
#[gpu_kernel]
pub fn weights(out: &mut [u64]) {
    let weights = WEIGHTS;
    for index in 0..3 {
        let weight = weights[index];
        out[index] = weight;
    }
}

/// Sets every element.
#[gpu_kernel]
pub fn fill<T: Copy>(value: T, out: &mut [T]) {
    for i in 0..out.len() {
        out[i] = value;
    }
}

/// Prints in each way, and gives `tally` back.
#[gpu_device]
#[must_use]
pub fn traced(tally: Tally) -> Tally {
    dbg!();
    println!("{tally:?} {}", dbg!(tally.total, tally[0]).1);
    eprintln!();
    dbg!(tally)
}

/// What edition 2018 means by code that later ones read in another way.
#[gpu_device]
#[allow(array_into_iter, non_fmt_panics, unused_variables, clippy::all, clippy::pedantic)]
pub mod of_2018 {
    struct Token(u64);

    trait Weight {
        fn weight(self) -> u64;
    }

    impl Weight for u64 {
        fn weight(self) -> u64 {
            self
        }
    }

    impl Weight for &u64 {
        fn weight(self) -> u64 {
            *self + 100
        }
    }

    /// Its closure takes the whole tuple, and so changes a count of its own.
    pub fn captures_whole_variables(seed: u64) -> u64 {
        let mut pair = (Token(seed % 9), 5);
        let finish = || {
            pair.1 += 1;
            let token = pair.0;
            token.0 + pair.1
        };
        pair = (Token(70), 80);
        finish() + pair.1 * 100
    }

    /// Its items are references.
    pub fn borrows_an_array(seed: u64) -> u64 {
        let by_value = IntoIterator::into_iter([seed % 9]).into_iter().map(|it| it.weight());
        by_value.chain([seed % 5, 2].into_iter().map(|it| it.weight())).sum()
    }

    /// Its messages are not format strings.
    pub fn panics_with_plain_text(seed: u64) -> u64 {
        assert!(seed != 1, "{seed} {{");
        assert_ne!(seed, 2, "{seed} {{");
        if seed == 3 {
            panic!("{seed}")
        } else {
            seed
        }
    }
}

/// Its sum wraps, as the product above does.
#[gpu_device]
#[must_use]
pub fn total(values: &[u64]) -> u64 {
    values.iter().sum()
}
