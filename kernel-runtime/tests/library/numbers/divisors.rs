//! Constant divisors, which the prelude for AMD turns into products in several ways.

macro_rules! divisors {
    ($($type:ident: $($divisor:expr),*;)*) => {$(
        #[test]
        fn $type() {
            table! {
                |[a, ..]| { let a = a as $type; }
                $((a / $divisor, a % $divisor)),*
            }
            let mut operands = crate::numbers::operands::integers($type::BITS);
            // A factor that is too coarse fails first beside the largest multiples.
            for divisor in [$($divisor),*] {
                for end in [$type::MIN, $type::MAX] {
                    let multiple = end.wrapping_sub(end.wrapping_rem(divisor)) as u128;
                    operands.extend([0, 1, u128::MAX].map(|by| [multiple.wrapping_add(by), 0, 0]));
                }
            }
            TABLE.assert_agrees(&operands);
        }
    )*};
}

divisors! {
    i16: 7, -3, -1, 4, i16::MIN;
    u32: 3, 7, 10, 14, 641, 1000, 0x7fff_ffff, 0x8000_0001, u32::MAX, 8;
    i32: 3, 5, 7, -7, -3, 1000, i32::MAX, -i32::MAX, i32::MIN, -1, -8;
    u64: 3, 7, 10, 14, 1000, 0x1_0000_0001, u64::MAX / 2, u64::MAX / 2 + 2, u64::MAX;
    i64: 3, 7, 15, -15, 1000, -0x1_0000_0001, i64::MAX, -i64::MAX, i64::MIN, -1;
    u128: 10, 1 << 100, u128::MAX;
    i128: -10, -1, i128::MIN;
}
