//! `char`, `bool`, and `u8` as ASCII.

macro_rules! ascii {
    ($test:ident: $type:ident, |$a:ident, $code:ident, $radix:ident| $($own:expr),* $(,)?) => {
        #[test]
        fn $test() {
            table! {
                |[a, b, radix]| {
                    let ($code, $radix) = (a as u32, radix as u32);
                    let (Some(a), Some(b)) = (char::from_u32($code), char::from_u32(b as u32)) else {
                        return [1, 1];
                    };
                    let (mut $a, b) = (a as $type, b as $type);
                }
                $a.is_ascii(), $a.is_ascii_uppercase(), $a.is_ascii_lowercase(),
                $a.is_ascii_alphabetic(), $a.is_ascii_digit(), $a.is_ascii_alphanumeric(),
                $a.is_ascii_hexdigit(), $a.is_ascii_graphic(), $a.is_ascii_punctuation(),
                $a.is_ascii_whitespace(), $a.is_ascii_control(), $a.to_ascii_uppercase(),
                $a.to_ascii_lowercase(),
                $a.eq_ignore_ascii_case(&b), $type::is_ascii_digit(&$a),
                { $a.make_ascii_uppercase(); $a }, { $a.make_ascii_lowercase(); $a },
                $($own),*
            }
            TABLE.assert_agrees(&crate::numbers::operands::characters());
        }
    };
}

ascii! {
    bytes_and_bools: u8, |a, code, radix|
    (a < 9).then_some(code), (radix != 0).then(|| code / radix), bool::then_some(a > 9, radix),
}

ascii! {
    chars: char, |a, code, radix|
    a.to_digit(radix), a.is_digit(radix), a.is_control(), a.len_utf8(), a.len_utf16(),
    char::from_digit(code, radix), std::char::from_digit(code, radix), std::char::from_u32(code + radix),
    // SAFETY: the code is that of `a`.
    unsafe { char::from_u32_unchecked(code) },
}
