//! Every method of the integers.

/// A test of the methods that all integers have, and then of the given expressions.
macro_rules! integer {
    ($type:ident, |$a:ident, $b:ident, $c:ident| $($own:expr),* $(,)?) => {
        #[test]
        fn $type() {
            table! {
                |[a, b, c]| { let ($a, $b, $c, n) = (a as $type, b as $type, c as $type, b as u32); }
                $a.count_ones(), $a.count_zeros(), $a.leading_zeros(), $a.leading_ones(),
                $a.trailing_zeros(), $a.trailing_ones(), $a.reverse_bits(), $a.swap_bytes(),
                $a.to_be(), $a.to_le(), $a.to_be_bytes(), $a.to_le_bytes(), $a.to_ne_bytes(),
                $a.checked_neg(), $a.strict_neg(), $a.wrapping_neg(), $a.overflowing_neg(),
                $a.isqrt(), $a.ilog2(), $a.ilog10(), $a.checked_ilog2(), $a.checked_ilog10(),
                $a.checked_add($b), $a.strict_add($b), $a.wrapping_add($b), $a.overflowing_add($b),
                $a.checked_sub($b), $a.strict_sub($b), $a.wrapping_sub($b), $a.overflowing_sub($b),
                $a.checked_mul($b), $a.strict_mul($b), $a.wrapping_mul($b), $a.overflowing_mul($b),
                $a.checked_div($b), $a.strict_div($b), $a.wrapping_div($b), $a.overflowing_div($b),
                $a.checked_rem($b), $a.strict_rem($b), $a.wrapping_rem($b), $a.overflowing_rem($b),
                $a.checked_div_euclid($b), $a.strict_div_euclid($b), $a.wrapping_div_euclid($b),
                $a.overflowing_div_euclid($b), $a.checked_rem_euclid($b), $a.strict_rem_euclid($b),
                $a.wrapping_rem_euclid($b), $a.overflowing_rem_euclid($b), $a.saturating_add($b),
                $a.saturating_sub($b), $a.saturating_mul($b), $a.saturating_div($b),
                $a.div_euclid($b), $a.rem_euclid($b), $a.abs_diff($b), $a.midpoint($b),
                $a.ilog($b), $a.checked_ilog($b),
                $a.rotate_left(n), $a.rotate_right(n), $a.checked_shl(n), $a.strict_shl(n),
                $a.wrapping_shl(n), $a.overflowing_shl(n), $a.checked_shr(n), $a.strict_shr(n),
                $a.wrapping_shr(n), $a.overflowing_shr(n), $a.checked_pow(n), $a.strict_pow(n),
                $a.wrapping_pow(n), $a.overflowing_pow(n), $a.unbounded_shl(n),
                $a.unbounded_shr(n), $a.pow(n), $a.saturating_pow(n),
                $type::from_be($a), $type::from_le($a),
                $type::from_be_bytes($a.to_le_bytes()), $type::from_le_bytes($a.to_le_bytes()),
                $type::from_ne_bytes($a.to_le_bytes()),
                $type::min_value(), $type::max_value(), $a as f32, $a as f64,
                // SAFETY: the result fits.
                if let Some(_) = $a.checked_add($b) { unsafe { $a.unchecked_add($b) } } else { $c },
                // SAFETY: the result fits.
                if let Some(_) = $a.checked_sub($b) { unsafe { $a.unchecked_sub($b) } } else { $c },
                // SAFETY: the result fits.
                if let Some(_) = $a.checked_mul($b) { unsafe { $a.unchecked_mul($b) } } else { $c },
                // SAFETY: the result fits.
                if let Some(_) = $a.checked_shl(n) { unsafe { $a.unchecked_shl(n) } } else { $c },
                // SAFETY: the result fits.
                if let Some(_) = $a.checked_shr(n) { unsafe { $a.unchecked_shr(n) } } else { $c },
                $($own),*
            }
            TABLE.assert_agrees(&crate::numbers::operands::integers($type::BITS));
        }
    };
}

macro_rules! signed {
    ($($type:ident)*) => {$(
        integer! {
            $type, |a, b, c|
            a.cast_unsigned(), a.is_positive(), a.is_negative(), a.signum(), a.abs(),
            a.unsigned_abs(), a.checked_abs(), a.strict_abs(), a.wrapping_abs(),
            a.overflowing_abs(), a.saturating_abs(), a.saturating_neg(), a.checked_isqrt(),
            a.checked_add_unsigned(b.cast_unsigned()),
            a.strict_add_unsigned(b.cast_unsigned()),
            a.wrapping_add_unsigned(b.cast_unsigned()),
            a.overflowing_add_unsigned(b.cast_unsigned()),
            a.checked_sub_unsigned(b.cast_unsigned()),
            a.strict_sub_unsigned(b.cast_unsigned()),
            a.wrapping_sub_unsigned(b.cast_unsigned()),
            a.overflowing_sub_unsigned(b.cast_unsigned()),
            a.saturating_add_unsigned(b.cast_unsigned()),
            a.saturating_sub_unsigned(b.cast_unsigned()),
            // SAFETY: the result fits.
            if a != $type::MIN { unsafe { a.unchecked_neg() } } else { c },
        }
    )*};
}

macro_rules! unsigned {
    ($($type:ident)*) => {$(
        integer! {
            $type, |a, b, c|
            a.cast_signed(), a.is_power_of_two(), a.next_power_of_two(),
            a.checked_next_power_of_two(),
            a.div_ceil(b), a.is_multiple_of(b), a.next_multiple_of(b),
            a.checked_next_multiple_of(b), a.checked_signed_diff(b),
            a.checked_add_signed(b.cast_signed()), a.strict_add_signed(b.cast_signed()),
            a.wrapping_add_signed(b.cast_signed()), a.overflowing_add_signed(b.cast_signed()),
            a.checked_sub_signed(b.cast_signed()), a.strict_sub_signed(b.cast_signed()),
            a.wrapping_sub_signed(b.cast_signed()), a.overflowing_sub_signed(b.cast_signed()),
            a.saturating_add_signed(b.cast_signed()), a.saturating_sub_signed(b.cast_signed()),
            a.carrying_add(b, c & 1 == 1), a.borrowing_sub(b, c & 1 == 1),
            a.carrying_mul(b, c), a.carrying_mul_add(b, c, a),
        }
    )*};
}

// On a GPU, `isize` is `i64` and `usize` is `u64`.
signed!(i8 i16 i32 i64 i128);
unsigned!(u8 u16 u32 usize u128);

#[test]
fn wrapping() {
    use std::num::Wrapping;
    table! {
        |[a, b, _]| {
            let (mut a, b, n) = (Wrapping(a as i16), Wrapping(b as i16), b as usize);
        }
        (a + b).0, (a - b).0, (a * b).0, (a / b).0, (a % b).0, (a & b).0, (a | b).0, (a ^ b).0,
        (a << n).0, (a >> n).0, (-a).0, (!a).0, a == b, a < b, a.max(b).0,
        Wrapping::<u8>::default().0,
        { a += b; a *= b.0; a -= b; a ^= 5; a.0 }, { a /= b; a.0 }, { a %= b.0; a.0 },
        { a <<= n; a |= b; a.0 }, { a >>= n; a &= b; a.0 },
    }
    TABLE.assert_agrees(&crate::numbers::operands::integers(16));
}
