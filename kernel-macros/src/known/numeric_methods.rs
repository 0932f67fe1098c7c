//! The inherent methods of numbers and `char`. Rust prefers them to a trait's methods of the same
//! name, and a probe must too. So every stable one is here, whether or not a GPU has it, and the
//! library checks its twins against these lists.

/// Methods that some primitives share. Their twins are in the trait `{name}Twins`.
pub struct Class {
    pub name: &'static str,
    /// How the names of those primitives start.
    pub types: &'static str,
    pub methods: &'static str,
}

pub fn of(name: &str) -> &'static str {
    CLASSES.iter().find(|class| class.name == name).map_or("", |class| class.methods)
}

pub const CLASSES: &[Class] = &[
    Class {
        name: "Byte",
        types: "f i u",
        methods: "to_le_bytes from_le_bytes to_ne_bytes from_ne_bytes to_be_bytes \
            from_be_bytes",
    },
    Class {
        name: "Half",
        types: "half",
        methods: "to_bits from_bits to_f32 to_f32_const to_f64 to_f64_const from_f32 \
            from_f32_const from_f64 from_f64_const to_le_bytes from_le_bytes to_ne_bytes \
            from_ne_bytes to_be_bytes from_be_bytes is_nan is_infinite is_finite is_normal \
            classify is_sign_negative is_sign_positive copysign signum min max clamp total_cmp",
    },
    Class {
        name: "Float",
        types: "f",
        methods: "to_bits from_bits to_int_unchecked mul_add sqrt abs copysign min max \
            abs_sub floor ceil trunc round round_ties_even fract recip signum to_degrees \
            to_radians div_euclid rem_euclid clamp midpoint is_nan is_infinite is_finite \
            is_normal is_subnormal classify is_sign_negative is_sign_positive next_up next_down \
            total_cmp",
    },
    Class {
        name: "Elementary",
        types: "f",
        methods: "powi powf cbrt hypot exp exp2 exp_m1 ln log2 log10 ln_1p sin cos tan asin \
            acos atan atan2 sinh cosh tanh asinh acosh atanh log sin_cos",
    },
    Class {
        name: "Integer",
        types: "i u",
        methods: "min_value max_value wrapping_add wrapping_sub wrapping_mul wrapping_neg \
            overflowing_add overflowing_sub overflowing_mul overflowing_neg checked_add \
            checked_sub checked_mul checked_neg strict_add strict_sub strict_mul strict_neg \
            saturating_add saturating_sub saturating_mul unchecked_add unchecked_sub \
            unchecked_mul abs_diff midpoint from_str_radix",
    },
    Class {
        name: "Bit",
        types: "i u",
        methods: "count_ones count_zeros leading_zeros leading_ones trailing_zeros \
            trailing_ones rotate_left rotate_right reverse_bits swap_bytes to_be from_be to_le \
            from_le wrapping_shl wrapping_shr unchecked_shl unchecked_shr overflowing_shl \
            overflowing_shr checked_shl checked_shr strict_shl strict_shr unbounded_shl \
            unbounded_shr",
    },
    Class {
        name: "Division",
        types: "i u",
        methods: "div_euclid rem_euclid saturating_div overflowing_div wrapping_div \
            checked_div strict_div overflowing_rem wrapping_rem checked_rem strict_rem \
            overflowing_div_euclid wrapping_div_euclid checked_div_euclid strict_div_euclid \
            overflowing_rem_euclid wrapping_rem_euclid checked_rem_euclid strict_rem_euclid",
    },
    Class {
        name: "Power",
        types: "i u",
        methods: "overflowing_pow pow wrapping_pow checked_pow strict_pow saturating_pow \
            isqrt checked_ilog checked_ilog2 checked_ilog10 ilog ilog2 ilog10",
    },
    Class {
        name: "Signed",
        types: "i",
        methods: "cast_unsigned is_positive is_negative signum abs wrapping_abs unsigned_abs \
            overflowing_abs checked_abs strict_abs saturating_abs saturating_neg unchecked_neg \
            checked_isqrt overflowing_add_unsigned wrapping_add_unsigned checked_add_unsigned \
            strict_add_unsigned saturating_add_unsigned overflowing_sub_unsigned \
            wrapping_sub_unsigned checked_sub_unsigned strict_sub_unsigned \
            saturating_sub_unsigned",
    },
    Class {
        name: "Unsigned",
        types: "u",
        methods: "cast_signed is_power_of_two next_power_of_two checked_next_power_of_two \
            div_ceil is_multiple_of next_multiple_of checked_next_multiple_of carrying_add \
            borrowing_sub carrying_mul carrying_mul_add checked_signed_diff \
            overflowing_add_signed wrapping_add_signed checked_add_signed strict_add_signed \
            saturating_add_signed overflowing_sub_signed wrapping_sub_signed checked_sub_signed \
            strict_sub_signed saturating_sub_signed",
    },
    Class {
        name: "Ascii",
        types: "u8 char",
        methods: "is_ascii is_ascii_uppercase is_ascii_lowercase is_ascii_alphabetic \
            is_ascii_digit is_ascii_alphanumeric is_ascii_hexdigit is_ascii_graphic \
            is_ascii_punctuation is_ascii_whitespace is_ascii_control to_ascii_uppercase \
            to_ascii_lowercase make_ascii_uppercase make_ascii_lowercase eq_ignore_ascii_case \
            escape_ascii",
    },
    Class {
        name: "Char",
        types: "char",
        methods: "from_u32 from_u32_unchecked from_digit to_digit is_digit is_control \
            len_utf8 len_utf16 decode_utf16 encode_utf8 encode_utf16 escape_debug escape_default \
            escape_unicode is_alphabetic is_alphanumeric is_lowercase is_numeric is_uppercase \
            is_whitespace to_lowercase to_uppercase",
    },
];
