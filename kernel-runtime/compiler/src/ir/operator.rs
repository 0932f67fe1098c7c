//! The operators of terms.

use crate::description::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// Which of an integer's bits are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Count {
    Ones,
    LeadingZeros,
    TrailingZeros,
}

/// What a thread can ask about its place in a launch, along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Thread,
    Block,
    BlockExtent,
    GridExtent,
}

/// Threads that can work together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Warp,
    Block,
}

impl Binary {
    pub const ALL: [Self; 10] = {
        use Binary::*;
        [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr]
    };

    pub fn parse(symbol: &str) -> Option<Self> {
        Self::ALL.iter().find(|it| it.symbol() == symbol).copied()
    }

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"][self as usize]
    }

    /// The result for unbounded integers, if there is one and an `i128` holds it.
    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right),
            Self::Div => left.checked_div(right),
            Self::Rem => left.checked_rem(right),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
            Self::Shl => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
            Self::Shr => left.checked_shr(right.try_into().ok()?),
        }
    }
}

impl Comparison {
    pub fn parse(symbol: &str) -> Option<Self> {
        use Comparison::*;
        let all = [Equal, Unequal, Less, AtMost, Greater, AtLeast];
        all.iter().find(|it| it.symbol() == symbol).copied()
    }

    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }

    /// The opposite, for values that are totally ordered.
    pub fn negated(self) -> Self {
        use Comparison::*;
        [Unequal, Equal, AtLeast, Greater, AtMost, Less][self as usize]
    }

    pub fn holds(self, a: i128, b: i128) -> bool {
        [a == b, a != b, a < b, a <= b, a > b, a >= b][self as usize]
    }
}

impl Count {
    pub const ALL: [Self; 3] = [Self::Ones, Self::LeadingZeros, Self::TrailingZeros];

    /// The count for a `value` of at most 64 `bits`.
    pub fn apply(self, value: i128, bits: u32) -> i128 {
        let value = value as u64 & u64::MAX >> (64 - bits);
        match self {
            Self::Ones => value.count_ones(),
            Self::LeadingZeros => value.leading_zeros() - (64 - bits),
            Self::TrailingZeros => value.trailing_zeros().min(bits),
        }
        .into()
    }
}

impl Scalar {
    /// `value` cut down to this type. A `u128` keeps its bits, and so may come out negative.
    pub(crate) fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits();
        let top = value << unused;
        if self.is_signed() { top >> unused } else { (top.cast_unsigned() >> unused).cast_signed() }
    }

    /// The unsigned type in which a GPU's arithmetic on it wraps. It has at least 32 bits.
    pub(crate) fn wrapping_type(self) -> Self {
        match self.bits() {
            128 => Self::U128,
            64 => Self::U64,
            _ => Self::U32,
        }
    }

    /// The lowest value of an integer type.
    pub(crate) fn min(self) -> i128 {
        if self.is_signed() { i128::MIN >> (128 - self.bits()) } else { 0 }
    }

    /// The highest value of an integer type, as [`wrap`](Self::wrap) gives it, or of `bool`.
    pub(crate) fn max(self) -> i128 {
        if self == Self::Bool { 1 } else { self.wrap(!self.min()) }
    }
}
