//! The classes of numbers, over which each twin is written once.

use crate::DeviceValue;
use crate::describe::Shaped;
use crate::device_lib::library::operators::{Operand, Primitive};
use crate::device_lib::library::traits::{OrdTwin, PartialOrdTwin};
use kernel_macros::gpu_library;
use std::fmt::{Debug, Display};
use std::ops::{
    Add, AddAssign, BitAnd, BitOr, BitXor, Div, DivAssign, Mul, MulAssign, Neg, Not, Rem, Shl, Shr,
    Sub, SubAssign,
};

/// An integer or a float.
pub trait Number:
    Primitive
    + Operand
    + DeviceValue
    + Shaped
    + Debug
    + Display
    + PartialOrdTwin
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// The unsigned integer of the same width.
    type Unsigned: Unsigned;
    /// The signed integer of the same width.
    type Signed: Signed;
    /// The array of bytes of the same width.
    type Bytes: Shaped;
    /// 0
    const ZERO: Self;
    /// 1
    const ONE: Self;
    /// The lowest finite value.
    const MIN: Self;
    /// The highest finite value.
    const MAX: Self;
    /// The width.
    const BITS: u32 = 8 * size_of::<Self>() as u32;
}

/// An integer of any width.
pub trait Integer:
    Number
    + OrdTwin
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Whether it has negative values.
    const SIGNED: bool;
}

/// `i8` to `i128`, or `isize`.
pub trait Signed: Integer + Neg<Output = Self> {}

/// `u8` to `u128`, or `usize`.
pub trait Unsigned: Integer {}

/// `f32` or `f64`.
pub trait Float: Number + Neg<Output = Self> {
    /// ∞
    const INFINITY: Self;
    /// The lowest positive value that is normal.
    const MIN_POSITIVE: Self;
    /// 180 / π, rounded as `core` rounds it.
    const DEGREES_PER_RADIAN: Self;
    /// π / 180, rounded as `core` rounds it.
    const RADIANS_PER_DEGREE: Self;
}

macro_rules! number {
    ($type:ident as $unsigned:ident $signed:ident) => {
        impl Number for $type {
            type Unsigned = $unsigned;
            type Signed = $signed;
            type Bytes = [u8; size_of::<$type>()];
            const ZERO: Self = 0 as $type;
            const ONE: Self = 1 as $type;
            const MIN: Self = $type::MIN;
            const MAX: Self = $type::MAX;
        }
    };
}

macro_rules! integers {
    ($($unsigned:ident $signed:ident),*) => {$(
        number!($unsigned as $unsigned $signed);
        number!($signed as $unsigned $signed);
        impl Integer for $unsigned { const SIGNED: bool = false; }
        impl Integer for $signed { const SIGNED: bool = true; }
        impl Unsigned for $unsigned {}
        impl Signed for $signed {}
    )*};
}
integers!(u8 i8, u16 i16, u32 i32, u64 i64, u128 i128, usize isize);

macro_rules! floats {
    ($($type:ident as $unsigned:ident $signed:ident),*) => {$(
        number!($type as $unsigned $signed);
        impl Float for $type {
            const INFINITY: Self = $type::INFINITY;
            const MIN_POSITIVE: Self = $type::MIN_POSITIVE;
            const DEGREES_PER_RADIAN: Self = $type::to_degrees(1.0);
            const RADIANS_PER_DEGREE: Self = $type::to_radians(1.0);
        }
    )*};
}
floats!(f32 as u32 i32, f64 as u64 i64);

/// `value as U`. A float that is cast to an integer must fit it.
#[gpu_library]
#[intrinsic(Cast)]
pub fn cast<T: Primitive, U: Primitive>(value: T) -> U;

/// The same bits as another type, which must have the same size.
#[gpu_library]
#[intrinsic(Transmute)]
#[builds(U)]
pub fn bit_cast<T, U: Shaped>(value: T) -> U;
