//! One lane's part of a tile, laid out on every backend as two of PTX's `m16n8k16` side by side.

use super::LANES;
use crate::{Element, warp};
use half::{bf16, f16};
use kernel_macros::gpu_library;
use std::marker::PhantomData;

/// The number of a tile's elements that each lane holds.
pub const SLOTS: usize = 8;

/// What tensor cores multiply: [`f16`](struct@f16) or [`bf16`].
pub trait MatrixElement: Format {}

/// Two elements share a register, the first in its lower half.
#[gpu_library(real)]
pub trait Format: Element {
    const IS_BF16: bool;

    fn from_lower_half(word: u32) -> Self;
    fn to_lower_half(self) -> u32;
    fn to_sum(self) -> f32;
}

macro_rules! formats {
    ($($type:ident: $is_bf16:literal),*) => {$(
        impl MatrixElement for $type {}

        #[gpu_library(real)]
        impl Format for $type {
            const IS_BF16: bool = $is_bf16;

            #[inline]
            fn from_lower_half(word: u32) -> Self {
                $type::from_bits(word as u16)
            }

            #[inline]
            fn to_lower_half(self) -> u32 {
                self.to_bits() as u32
            }

            #[inline]
            fn to_sum(self) -> f32 {
                self.to_f32()
            }
        }
    )*};
}
formats!(f16: false, bf16: true);

/// The registers of one lane.
#[gpu_library(real)]
pub trait Tile: Copy {
    type Element: Element;
    /// Whether neighbouring slots lie above one another, and not side by side.
    const PAIRS_ARE_UPRIGHT: bool;

    fn pack(slots: [Self::Element; SLOTS]) -> Self;
    fn slot(&self, slot: usize) -> Self::Element;
}

/// A tile that `ldmatrix` can fill.
#[gpu_library(real)]
pub trait Operand: Tile {
    fn from_words(words: [u32; 4]) -> Self;
}

macro_rules! operands {
    ($($(#[$doc:meta])* $name:ident: $upright:literal)*) => {$(
        $(#[$doc])*
        #[gpu_library]
        #[derive(Clone, Copy, Debug)]
        pub struct $name<T> {
            pub(super) words: [u32; 4],
            format: PhantomData<T>,
        }

        #[gpu_library(real)]
        impl<T: MatrixElement> Tile for $name<T> {
            type Element = T;
            const PAIRS_ARE_UPRIGHT: bool = $upright;

            #[inline]
            fn pack(slots: [T; SLOTS]) -> Self {
                let pair = |at: usize| slots[at].to_lower_half() | slots[at + 1].to_lower_half() << 16;
                Self::from_words([pair(0), pair(2), pair(4), pair(6)])
            }

            #[inline]
            fn slot(&self, slot: usize) -> T {
                T::from_lower_half(self.words[slot / 2] >> (slot % 2 * 16))
            }
        }

        #[gpu_library(real)]
        impl<T: MatrixElement> Operand for $name<T> {
            #[inline]
            fn from_words(words: [u32; 4]) -> Self {
                Self { words, format: PhantomData }
            }
        }
    )*};
}
operands! {
    /// A tile of the left factor.
    TileA: false
    /// A tile of the right factor.
    TileB: true
}

/// A tile of a product.
#[gpu_library]
#[derive(Clone, Copy, Debug)]
pub struct Sums(pub(super) [f32; SLOTS]);

#[gpu_library(real)]
impl Tile for Sums {
    type Element = f32;
    const PAIRS_ARE_UPRIGHT: bool = false;

    #[inline]
    fn pack(slots: [f32; SLOTS]) -> Self {
        Self(slots)
    }

    #[inline]
    fn slot(&self, slot: usize) -> f32 {
        self.0[slot]
    }
}

/// The caller's place among the threads that hold a fragment.
#[gpu_library(real)]
#[inline]
#[track_caller]
pub fn lane() -> usize {
    warp::lane() % LANES
}

/// The row and column of a lane's slot. Each pair of slots lies in one quarter of the tile, whose
/// eight lines take four lanes each.
#[gpu_library(real)]
#[inline]
pub fn position<K: Tile>(lane: usize, slot: usize) -> (usize, usize) {
    let (line, along) = (lane / 4, lane % 4 * 2 + slot % 2);
    let (top, left) = (slot / 2 % 2 * 8, slot / 4 * 8);
    if K::PAIRS_ARE_UPRIGHT { (top + along, left + line) } else { (top + line, left + along) }
}
