//! Numbers, `bool` and `char`.

mod bytes;
mod character;
pub(super) mod classes;
mod float;
mod integer;
mod truth;
mod wrapping;

pub use character::{from_digit, from_u32};
pub use classes::{Float, Integer, Number, Signed, Unsigned, bit_cast, cast};

/// The twins of the inherent methods. The macros' `numeric_methods` says which trait has which.
pub mod methods {
    pub use super::bytes::ByteTwins;
    pub use super::character::{AsciiTwins, CharTwins};
    pub use super::float::{elementary::ElementaryTwins, exact::FloatTwins};
    pub use super::integer::{arithmetic::IntegerTwins, bits::BitTwins, division::DivisionTwins};
    pub use super::integer::{powers::PowerTwins, signed::SignedTwins, unsigned::UnsignedTwins};
    pub use super::truth::BoolTwins;
}

pub mod twins {
    pub use super::methods::{
        AsciiTwins as _, BitTwins as _, BoolTwins as _, ByteTwins as _, CharTwins as _,
        DivisionTwins as _, ElementaryTwins as _, FloatTwins as _, IntegerTwins as _,
        PowerTwins as _, SignedTwins as _, UnsignedTwins as _,
    };
}

/// What stands for the inherent methods of a number that has no type yet.
pub mod rivals {
    pub use super::bytes::WriteTheNumbersType_Byte as _;
    pub use super::character::WriteTheNumbersType_Ascii as _;
    pub use super::float::elementary::WriteTheNumbersType_Elementary as _;
    pub use super::float::exact::WriteTheNumbersType_Float as _;
    pub use super::integer::arithmetic::WriteTheNumbersType_Integer as _;
    pub use super::integer::bits::WriteTheNumbersType_Bit as _;
    pub use super::integer::division::WriteTheNumbersType_Division as _;
    pub use super::integer::powers::WriteTheNumbersType_Power as _;
    pub use super::integer::signed::WriteTheNumbersType_Signed as _;
    pub use super::integer::unsigned::WriteTheNumbersType_Unsigned as _;
}
