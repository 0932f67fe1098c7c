//! A launch's arguments without their types, and their places in a GPU's parameter block.

use crate::DeviceValue;
use crate::backend::{Access, Span};
use crate::poison::Touch;
use arrayvec::ArrayVec;
use kernel_compiler::AtomicKinds;
use kernel_compiler::abi::{LaunchTag, MAX_PARAMETER_ALIGN};
use std::any::Any;

/// What every GPU accepts.
pub(crate) const MAX_BLOCK_BYTES: usize = 4096;
/// The most values and buffers in one launch. They are kept on the stack.
pub(crate) const MAX_PIECES: usize = 96;
pub(crate) const WORD: usize = size_of::<u64>();
const BUFFER_SIZE_AND_ALIGN: (usize, usize) = (size_of::<[u64; 2]>(), size_of::<u64>());

#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Value(&'a dyn AnyValue),
    /// With its number of elements.
    Buffer(Span<'a>, Access, usize),
}

/// A [`DeviceValue`] of any type.
pub(crate) trait AnyValue: Any + Send + Sync {
    fn size_and_align(&self) -> (usize, usize);
    fn encode(&self, bytes: &mut [u8]);
    fn boxed(&self) -> Box<dyn AnyValue>;
}

impl<T: DeviceValue> AnyValue for T {
    #[inline]
    fn size_and_align(&self) -> (usize, usize) {
        size_and_align::<T>()
    }

    fn encode(&self, bytes: &mut [u8]) {
        DeviceValue::encode(self, bytes);
    }

    fn boxed(&self) -> Box<dyn AnyValue> {
        Box::new(*self)
    }
}

const fn size_and_align<T: DeviceValue>() -> (usize, usize) {
    (T::SIZE, if T::ALIGN > MAX_PARAMETER_ALIGN { size_of::<u64>() } else { T::ALIGN })
}

/// The values and buffers of one launch, in order, each with its offset in the block.
pub struct Arguments<'a> {
    pieces: ArrayVec<(usize, Piece<'a>), MAX_PIECES>,
    end: usize,
    /// How many pieces did not fit. Such a launch is refused.
    pub(crate) excess: usize,
    /// A bit for each piece that holds atomics.
    atomic_pieces: u128,
    /// The atomics among them that are in host memory.
    pub(crate) host_atomics: AtomicKinds,
}

impl<'a> Arguments<'a> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        let (pieces, host_atomics) = (ArrayVec::new(), AtomicKinds::NONE);
        Self { pieces, end: 0, excess: 0, atomic_pieces: 0, host_atomics }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, piece: Piece<'a>) {
        let offset = self.reserve(match piece {
            Piece::Value(value) => value.size_and_align(),
            Piece::Buffer(..) => BUFFER_SIZE_AND_ALIGN,
        });
        if self.pieces.try_push((offset, piece)).is_err() {
            self.excess += 1;
        }
    }

    /// Notes which atomics the next piece holds, if any.
    #[inline(always)]
    pub(crate) fn note_atomics(&mut self, span: Span<'_>, kinds: AtomicKinds) {
        if !kinds.is_empty() {
            self.atomic_pieces |= 1 << self.pieces.len();
            span.host().inspect(|_| self.host_atomics.add(kinds));
        }
    }

    /// Adds the index of an `Option`'s variant.
    #[inline(always)]
    pub(crate) fn push_presence(&mut self, is_present: bool) {
        self.push(Piece::Value(if is_present { &1_u32 } else { &0_u32 }));
    }

    #[inline(always)]
    pub(crate) fn skip_value<T: DeviceValue>(&mut self) {
        self.reserve(size_and_align::<T>());
    }

    #[inline(always)]
    pub(crate) fn skip_buffer(&mut self) {
        self.reserve(BUFFER_SIZE_AND_ALIGN);
    }

    #[inline(always)]
    fn reserve(&mut self, (size, align): (usize, usize)) -> usize {
        // A value with no size is no parameter in C++, so it must not add padding either.
        let offset = if size == 0 { self.end } else { self.end.next_multiple_of(align) };
        self.end = offset + size;
        offset
    }

    pub(crate) fn pieces(&self) -> &[(usize, Piece<'a>)] {
        &self.pieces
    }

    #[inline]
    pub(crate) fn buffers(&self) -> impl Iterator<Item = (Span<'a>, Access)> + Clone {
        self.pieces.iter().filter_map(|(_, piece)| match *piece {
            Piece::Buffer(span, access, _) => Some((span, access)),
            Piece::Value(_) => None,
        })
    }

    /// The buffers that the kernel takes as atomics.
    pub(crate) fn atomics(&self) -> impl Iterator<Item = Span<'a>> {
        self.pieces.iter().enumerate().filter_map(|(index, (_, piece))| match *piece {
            Piece::Buffer(span, ..) if self.atomic_pieces >> index & 1 == 1 => Some(span),
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn touches(&self) -> impl Iterator<Item = Touch<'a>> + Clone {
        self.buffers().map(|(span, access)| span.touch(access.into()))
    }

    /// The same, with each buffer's elements in the span of that size that `swap` gives for it.
    pub(crate) fn with_spans(&self, swap: impl Fn(Span<'a>) -> Span<'a>) -> Self {
        let pieces = self.pieces.iter().map(|&(offset, piece)| match piece {
            Piece::Buffer(span, access, len) => (offset, Piece::Buffer(swap(span), access, len)),
            Piece::Value(_) => (offset, piece),
        });
        Self { pieces: pieces.collect(), ..*self }
    }

    /// The size of the block, with the [`LaunchTag`] that ends it.
    #[inline]
    pub(crate) fn block_bytes(&self) -> usize {
        self.end.next_multiple_of(size_of::<u64>()) + size_of::<LaunchTag>()
    }

    /// The block, with a tag that is still zero.
    pub(crate) fn encoded(&self) -> Vec<u64> {
        let mut block = Vec::new();
        self.encode_onto(&mut block);
        block
    }

    /// Appends the same to other blocks.
    #[inline]
    pub(crate) fn encode_onto(&self, blocks: &mut Vec<u64>) {
        let start = blocks.len();
        blocks.resize(start + self.block_bytes() / WORD, 0);
        self.encode(&mut blocks[start..]);
    }

    /// `block` is all zero, and has the arguments' size.
    #[inline(always)]
    pub(crate) fn encode(&self, block: &mut [u64]) {
        for &(offset, piece) in self.pieces() {
            match piece {
                Piece::Value(value) => value.encode(&mut bytemuck::cast_slice_mut(block)[offset..]),
                Piece::Buffer(span, _, len) => {
                    // An empty buffer has no memory, but a slice's pointer is aligned and never null.
                    const DANGLING: u64 = 256;
                    let address = span.address().max(DANGLING);
                    block[offset / WORD..][..2].copy_from_slice(&[address, len as u64]);
                }
            }
        }
    }
}
