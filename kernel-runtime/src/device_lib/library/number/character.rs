//! `char`, and `u8` as ASCII. What needs Unicode's tables is left out.

use super::cast;
use crate::device_lib::library::operators::Primitive;
use kernel_macros::gpu_library;

/// `u8` or `char`.
pub trait Ascii: Primitive {}
impl Ascii for u8 {}
impl Ascii for char {}

/// `char`, as a class like those of the numbers.
pub trait Char: Primitive {}
impl Char for char {}

#[gpu_library]
#[intrinsic(Cast)]
fn code<T: Primitive>(character: T) -> u32;

#[gpu_library(AsciiTwins)]
impl<T: Ascii> T {
    fn is_ascii(&self) -> bool {
        code(*self) < 0x80
    }

    fn is_ascii_uppercase(&self) -> bool {
        matches!(code(*self), 0x41..=0x5a)
    }

    fn is_ascii_lowercase(&self) -> bool {
        matches!(code(*self), 0x61..=0x7a)
    }

    fn is_ascii_alphabetic(&self) -> bool {
        matches!(code(*self) | 0x20, 0x61..=0x7a)
    }

    fn is_ascii_digit(&self) -> bool {
        matches!(code(*self), 0x30..=0x39)
    }

    fn is_ascii_alphanumeric(&self) -> bool {
        (*self).is_ascii_alphabetic() | (*self).is_ascii_digit()
    }

    fn is_ascii_hexdigit(&self) -> bool {
        (*self).is_ascii_digit() | matches!(code(*self) | 0x20, 0x61..=0x66)
    }

    fn is_ascii_graphic(&self) -> bool {
        matches!(code(*self), 0x21..=0x7e)
    }

    fn is_ascii_punctuation(&self) -> bool {
        (*self).is_ascii_graphic() & !(*self).is_ascii_alphanumeric()
    }

    fn is_ascii_whitespace(&self) -> bool {
        matches!(code(*self), 0x09 | 0x0a | 0x0c | 0x0d | 0x20)
    }

    fn is_ascii_control(&self) -> bool {
        matches!(code(*self), ..0x20 | 0x7f)
    }

    fn to_ascii_uppercase(&self) -> T {
        if (*self).is_ascii_lowercase() { cast(code(*self) ^ 0x20) } else { *self }
    }

    fn to_ascii_lowercase(&self) -> T {
        if (*self).is_ascii_uppercase() { cast(code(*self) ^ 0x20) } else { *self }
    }

    fn make_ascii_uppercase(&mut self) {
        *self = (*self).to_ascii_uppercase();
    }

    fn make_ascii_lowercase(&mut self) {
        *self = (*self).to_ascii_lowercase();
    }

    fn eq_ignore_ascii_case(&self, other: &T) -> bool {
        code((*self).to_ascii_lowercase()) == code((*other).to_ascii_lowercase())
    }
}

#[gpu_library(CharTwins)]
impl<T: Char> T {
    fn from_u32(code: u32) -> Option<T> {
        if let ..0xd800 | 0xe000..0x11_0000 = code { Some(cast(code)) } else { None }
    }

    #[intrinsic(Same)]
    unsafe fn from_u32_unchecked(code: u32) -> T;

    fn from_digit(digit: u32, radix: u32) -> Option<T> {
        assert!(radix <= 36, "from_digit: radix is too high (maximum 36)");
        let zero = if digit < 10 { 0x30 } else { 0x61 - 10 };
        (digit < radix).then_some(cast(digit.wrapping_add(zero)))
    }

    fn to_digit(self, radix: u32) -> Option<u32> {
        assert!(
            matches!(radix, 2..=36),
            "to_digit: invalid radix -- radix must be in the range 2 to 36 inclusive"
        );
        let digit = match code(self) {
            number @ 0x30..=0x39 => number & 0xf,
            letter @ (0x41..=0x5a | 0x61..=0x7a) => (letter & 0x1f) + 9,
            _ => radix,
        };
        (digit < radix).then_some(digit)
    }

    fn is_digit(self, radix: u32) -> bool {
        matches!(self.to_digit(radix), Some(_))
    }

    fn is_control(self) -> bool {
        matches!(code(self), ..0x20 | 0x7f..0xa0)
    }

    fn len_utf8(self) -> usize {
        match code(self) {
            ..0x80 => 1,
            ..0x800 => 2,
            ..0x1_0000 => 3,
            _ => 4,
        }
    }

    fn len_utf16(self) -> usize {
        if code(self) < 0x1_0000 { 1 } else { 2 }
    }
}

#[gpu_library]
#[stands_for(std::char::from_u32)]
pub fn from_u32(code: u32) -> Option<char> {
    char::from_u32(code)
}

#[gpu_library]
#[stands_for(std::char::from_digit)]
pub fn from_digit(digit: u32, radix: u32) -> Option<char> {
    char::from_digit(digit, radix)
}
