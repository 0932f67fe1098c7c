//! Turns a fill with any pattern into what a driver can do.
//!
//! A driver repeats at most four bytes. A longer pattern is written once, and then doubled.

use crate::backend::Span;
use kernel_driver::Transfer;

/// A pattern up to this size is spelt out in fills, which need no host memory and so no wait.
const MAX_SPELT_BYTES: usize = 64;

pub(super) struct FillPlan<'a> {
    to: Span<'a>,
    /// What is filled in word by word, from the start.
    spelt: &'a [u8],
    word: usize,
    /// How often each word is repeated.
    count: usize,
    /// The bytes that are in place before the doubling.
    done: usize,
}

impl<'a> FillPlan<'a> {
    /// `to` holds a whole number of patterns. `None` means that it is empty.
    pub fn new(to: Span<'a>, pattern: &'a [u8]) -> Option<Self> {
        let fits = |&word: &usize| {
            pattern.len().is_multiple_of(word) && to.address().is_multiple_of(word as u64)
        };
        // The widest comes first, so that a graph's node keeps its width as its value changes.
        let words = (to.bytes > 0).then(|| [4, 2, 1].into_iter().filter(fits))?;
        let period = words.clone().find(|&word| pattern[word..] == pattern[..pattern.len() - word]);
        Some(match period {
            Some(word) => {
                Self { to, spelt: &pattern[..word], word, count: to.bytes / word, done: to.bytes }
            }
            None => {
                let spelt = if pattern.len() <= MAX_SPELT_BYTES { pattern } else { &[] };
                Self { to, spelt, word: words.max().unwrap_or(1), count: 1, done: pattern.len() }
            }
        })
    }

    /// Where the pattern must be copied from the host before the steps, if anywhere.
    pub fn to_be_copied(&self) -> Option<Span<'a>> {
        self.spelt.is_empty().then_some(Span { bytes: self.done, ..self.to })
    }

    pub fn steps(&self) -> impl Iterator<Item = Transfer> {
        let Self { to, spelt, word, count, done } = *self;
        let start = to.address();
        let fills = (start..).step_by(word).zip(spelt.chunks(word)).map(move |(to, bytes)| {
            let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
            Transfer::Fill { to, value, value_bytes: word as u32, count }
        });
        let doubled = std::iter::successors(Some(done), |done| done.checked_mul(2));
        fills.chain(doubled.take_while(move |&done| done < to.bytes).map(move |done| {
            Transfer::Copy {
                to: start + done as u64,
                from: start,
                bytes: done.min(to.bytes - done),
            }
        }))
    }
}
