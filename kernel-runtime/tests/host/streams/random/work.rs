//! The work that a program can queue, or record in a graph.

use kernel_runtime::prelude::*;
use kernel_runtime::{Error, Result};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Part {
    pub buffer: usize,
    pub range: Range<usize>,
}

/// The parts of one piece of work do not overlap.
#[derive(Clone, Debug)]
pub enum Work {
    /// Its number is its own, so a panic names it.
    Launch {
        number: u32,
        panics: bool,
        from: Part,
        to: [Part; 2],
    },
    Fill(Part, u32),
    Write(Part, Vec<u32>),
    Copy {
        from: Part,
        to: Part,
    },
    ClearPoison(Part),
}

#[gpu_device]
pub fn mixed(number: u32, old: u32, input: u32) -> u32 {
    old.wrapping_mul(3).wrapping_add(input).wrapping_add(number)
}

#[gpu_kernel]
fn mix(number: u32, panics: bool, from: &[u32], first: &mut [u32], second: &mut [u32]) {
    let input = from.iter().fold(0, |sum, &x| mixed(0, sum, x));
    first.iter_mut().for_each(|x| *x = mixed(number, *x, input));
    assert!(!panics, "planted in <{number}>");
    second.iter_mut().for_each(|x| *x = mixed(number, *x, input));
}

/// The number of the launch whose panic an error quotes.
#[track_caller]
pub fn culprit(error: &Error) -> u32 {
    let text = error.to_string();
    let number = text.split_once("planted in <").and_then(|(_, rest)| rest.split_once('>'));
    number.unwrap_or_else(|| panic!("{error}")).0.parse().unwrap()
}

pub enum Memory {
    Plain(Buffer<u32>),
    Pinned(PinnedBuffer<u32>),
}

impl Memory {
    pub fn all(&mut self) -> &mut DeviceSlice<u32> {
        match self {
            Self::Plain(buffer) => buffer,
            Self::Pinned(buffer) => buffer,
        }
    }
}

/// Parts that do not overlap, all at once.
pub fn borrow<'a, const N: usize>(
    buffers: &'a mut [Memory],
    parts: [&Part; N],
) -> [&'a mut DeviceSlice<u32>; N] {
    let mut found = [(); N].map(|()| None);
    for (index, buffer) in buffers.iter_mut().enumerate() {
        let range = |part: &Part| if part.buffer == index { part.range.clone() } else { 0..0 };
        let slices = buffer.all().slices_mut(parts.map(range)).unwrap();
        for ((place, part), slice) in found.iter_mut().zip(parts).zip(slices) {
            if part.buffer == index {
                *place = Some(slice);
            }
        }
    }
    found.map(Option::unwrap)
}

impl Work {
    pub fn queue(&self, buffers: &mut [Memory], stream: &Stream) -> Result<()> {
        match self {
            Self::Launch { number, panics, from, to: [first, second] } => {
                let [from, first, second] = borrow(buffers, [from, first, second]);
                launch!(mix, 1, 1, (*number, *panics, &*from, first, second), stream = stream)
            }
            Self::Fill(to, value) => stream.fill(borrow(buffers, [to])[0], *value),
            Self::Write(to, values) => stream.write(values, borrow(buffers, [to])[0]),
            Self::Copy { from, to } => {
                let [from, to] = borrow(buffers, [from, to]);
                stream.copy(from, to)
            }
            Self::ClearPoison(part) => {
                borrow(buffers, [part])[0].clear_poison();
                Ok(())
            }
        }
    }
}
