//! `From`, `Into`, `TryFrom` and `TryInto`.

use kernel_runtime::prelude::*;
use std::num::TryFromIntError;

#[test]
fn between_primitives() {
    macro_rules! from_each {
        ($($type:ident)*) => {
            table! {
                |[a, b, _]| {
                    let (byte, truth) = (a as u8, b == 1);
                    let letter = char::from_u32(a as u32).unwrap_or(char::MAX);
                }
                $(
                    u8::try_from(a as $type), i8::try_from(a as $type), u32::try_from(a as $type),
                    i32::try_from(a as $type), usize::try_from(a as $type), i128::try_from(a as $type),
                    u128::try_from(a as $type), $type::from(truth),
                    $type::try_from(a as i64), $type::try_from(byte),
                )*
                f32::from(a as i16), f32::from(truth), f64::from(a as u32), f64::from(a as f32),
                bool::try_from(a as i8), bool::try_from(a as u64),
                char::from(byte), u64::from(byte as char), char::try_from(a as u32),
                u8::try_from(letter), u16::try_from(letter),
                Option::<u8>::from(byte), u32::try_from(a as i64).unwrap(),
                char::try_from(a as u32).expect("a character"),
            }
        };
    }
    from_each!(u8 i8 u16 i16 u32 i32 u64 isize u128 i128);
    TABLE.assert_agrees(&crate::numbers::operands::integers(128));
}

#[gpu_device]
#[derive(Clone, Copy, Debug)]
struct Metres(u64);

#[gpu_device]
impl From<u8> for Metres {
    fn from(kilometres: u8) -> Self {
        Self(u64::from(kilometres) * 1000)
    }
}

#[gpu_device]
impl From<Metres> for u64 {
    fn from(length: Metres) -> u64 {
        length.0
    }
}

#[gpu_device]
impl Into<u16> for Metres {
    fn into(self) -> u16 {
        self.0 as u16 ^ 5
    }
}

#[gpu_device]
#[derive(Debug)]
enum Problem {
    Odd(u64),
    TooLarge,
}

#[gpu_device]
impl From<TryFromIntError> for Problem {
    fn from(_: TryFromIntError) -> Self {
        Self::TooLarge
    }
}

#[gpu_device]
impl TryFrom<u64> for Metres {
    type Error = Problem;

    fn try_from(halves: u64) -> Result<Self, Problem> {
        if halves % 2 == 0 { Ok(Self(halves / 2)) } else { Err(Problem::Odd(halves)) }
    }
}

#[gpu_device]
fn sum<A: Into<u64>, B>(a: A, b: B) -> u64
where
    u64: From<B>,
{
    a.into() ^ u64::from(b)
}

#[gpu_device]
fn users_impls(x: u64) -> u64 {
    let length: Metres = (x as u8).into();
    let short: u16 = length.into();
    let (by_trait, qualified): (Metres, _) = (From::from(3), <u64 as From<_>>::from(length));
    sum(Metres::from(length), short)
        + sum(x as u32, by_trait)
        + Into::<u64>::into(short)
        + qualified
}

#[gpu_device]
fn checked_length(x: u64) -> Result<u16, Problem> {
    let length: Metres = x.try_into()?;
    Ok(u16::try_from(length.0)?)
}

#[gpu_device]
fn question_mark(x: u64) -> u64 {
    match checked_length(x) {
        Ok(length) => length.into(),
        Err(Problem::Odd(halves)) => !halves,
        Err(Problem::TooLarge) => 1 << 40,
    }
}

#[gpu_device]
fn as_closures(x: u64) -> u64 {
    let widened: Option<u64> = Some(x as u8).map(Metres::from).map(Into::into);
    widened.unwrap() + Some(x).map(u8::try_from).unwrap().map_or(7, u64::from)
}

#[gpu_device]
fn slices_to_arrays(x: u64) -> u64 {
    let (mut bytes, len) = (x.to_le_bytes(), 1 + x as usize % 3);
    if let Ok(pair) = <&mut [u8; 2]>::try_from(&mut bytes[..len]) {
        pair[1] ^= 9;
    }
    let copied = <[u8; 1]>::try_from(&mut bytes[..len]).map_or(0, |[first]| first);
    let borrowed = <&[u8; 2]>::try_from(&bytes[..len]).map_or(0, |pair| pair[1]);
    let word = u32::from_be_bytes(bytes[len / 3..4].try_into().unwrap());
    u64::from(word) << 16 | u64::from(copied) << 8 | u64::from(borrowed)
}

#[gpu_device]
fn arrays_and_tuples(x: u64) -> u64 {
    let (a, b) = <[u64; 2]>::from((x, 1)).into();
    let (a, b, c) = <[u64; 3]>::from((a, b, 2)).into();
    let (a, b, c, d): (u64, u64, u64, u64) = <[u64; 4]>::from((a, b, c, 3)).into();
    a ^ b << 8 ^ c << 16 ^ d << 24
}

agrees_with_rustc! {
    of_other_types: users_impls, question_mark, as_closures, slices_to_arrays, arrays_and_tuples
}
