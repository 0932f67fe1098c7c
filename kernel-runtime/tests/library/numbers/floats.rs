//! The operators, casts and methods of floats that give the same bits everywhere.

macro_rules! floats {
    ($($type:ident)*) => {$(
        #[test]
        fn $type() {
            table! {
                |[a, b, c]| {
                    let (n, m) = ((b >> 20) as i32 % 40, b as i32);
                    let (a, b) = ($type::from_bits(a as _), $type::from_bits(b as _));
                    let c = $type::from_bits(c as _);
                }
                a + b, a - b, a * b, a / b, a % b, -a, a * b + c, a.mul_add(b, c), a.clamp(b, c),
                a.sqrt(), a.abs(), a.floor(), a.ceil(), a.trunc(), a.round(), a.round_ties_even(),
                a.fract(), a.recip(), a.signum(), a.to_degrees(), a.to_radians(), a.is_nan(),
                a.is_infinite(), a.is_finite(), a.is_normal(), a.is_subnormal(),
                a.is_sign_negative(), a.is_sign_positive(), a.next_up(), a.next_down(),
                a.to_bits(), a.to_be_bytes(), a.to_le_bytes(), a.to_ne_bytes(),
                a.copysign(b), a.abs_sub(b), a.div_euclid(b), a.rem_euclid(b), a.midpoint(b),
                $type::from_be_bytes(a.to_le_bytes()), $type::from_le_bytes(a.to_le_bytes()),
                $type::from_ne_bytes(a.to_le_bytes()),
                a as u8, a as u16, a as u32, a as u64, a as u128, a as usize,
                a as i8, a as i16, a as i32, a as i64, a as i128, a as isize, a as f32, a as f64,
                a.classify() as u8, a.total_cmp(&b) as i8,
                // Of two zeros these may give either, and adding zero makes them one.
                a.min(b) + 0.0, a.max(b) + 0.0,
                // Where the host's compiler knows no exponent, it multiplies in the same order.
                a.powi(n), a.powi(m), a.powi(2),
                // SAFETY: the result fits.
                if a.abs() < 1e9 { unsafe { a.to_int_unchecked::<i32>() } } else { 0 },
            }
            TABLE.assert_agrees(&crate::numbers::operands::$type());
        }
    )*};
}
floats!(f32 f64);
