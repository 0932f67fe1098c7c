//! Every operator and method gives the host's bits.

use crate::oracle::noise;
use crate::table::{Bits, Operands, ToBits};
use kernel_runtime::Number;
use kernel_runtime::prelude::*;

/// Every pair of edge values, then noise.
fn operands(edges: [u16; 8]) -> Vec<Operands> {
    let edges = edges.map(|bits| [u128::from(bits), u128::from(bits) | 0x8000]);
    let edges = edges.as_flattened();
    let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b)));
    let triples = pairs.zip(edges[1..].iter().cycle()).map(|((a, b), &c)| [a, b, c]);
    let noise = noise().take(1500).map(u128::from).map(|word| [word >> 48, word >> 32, word]);
    triples.chain(noise).collect()
}

macro_rules! halves {
    ($($type:ident)*) => {$(
        #[gpu_device]
        impl ToBits for $type {
            // Which NaN an operation gives is left open.
            fn bits(self) -> Bits {
                if self.is_nan() { [0, 1] } else { self.to_bits().bits() }
            }
        }

        #[test]
        fn $type() {
            table! {
                |[a, b, c]| {
                    let (a, b) = ($type::from_bits(a as u16), $type::from_bits(b as u16));
                    let (single, double) = (f32::from_bits(c as u32), f64::from_bits(c as u64));
                    let (byte, c) = (c as u8, $type::from_bits(c as u16));
                    // Halfway to the next value, and a little to either side of that.
                    let tie = (a.to_f64() + $type::from_bits(a.to_bits() ^ 1).to_f64()) / 2.0;
                    let near = tie * (1.0 + (byte as i8) as f64 / (1_u64 << (20 + byte % 24)) as f64);
                }
                a + b, a - b, a * b, a / b, a % b, -a, -&a, &a + b, a - &b, &a * &b, a * b + c,
                { let mut x = a; x += b; x *= &c; x -= a; x /= b; x %= c; x },
                a == b, a != b, a < b, a <= b, a > b, a >= b, a.total_cmp(&b) as i8,
                a.partial_cmp(&b).map(|order| order as i8),
                a.to_f32(), a.to_f32_const(), a.to_f64(), a.to_f64_const(), f32::from(a), f64::from(a),
                $type::from_f32(single), $type::from_f32_const(single), $type::from_f32(tie as f32),
                $type::from_f32(near as f32), $type::from_f32(a.to_f32() * single),
                $type::from_f64(double), $type::from_f64_const(double), $type::from_f64_const(near),
                // Near a tie, `half` itself differs from one processor to another.
                $type::from_f64(if cfg!(target_arch = "x86_64") { near } else { tie }),
                $type::from(byte), $type::from(byte as i8), $type::default(),
                a.to_le_bytes(), a.to_be_bytes(), a.to_ne_bytes(), $type::from_le_bytes([byte, 7]),
                $type::from_be_bytes([byte, 7]), $type::from_ne_bytes([byte, 7]),
                a.is_nan(), a.is_infinite(), a.is_finite(), a.is_normal(), a.classify() as u8,
                a.is_sign_negative(), a.is_sign_positive(), a.signum(), a.copysign(b),
                a.min(b), a.max(b), a.clamp(b, c), a.abs(), a.sqrt(), a.mul_add(b, c),
                // The product is often a tie, which only the addend breaks.
                a.mul_add($type::from_f32(1.5), $type::MIN_POSITIVE_SUBNORMAL.copysign(b)),
                [a, b, c].iter().sum::<$type>(), [a, b, c].into_iter().product::<$type>(),
                a.plus(b), a.lesser(b) + $type::zero(), a.greater(b) + $type::zero(), a * $type::PI,
            }
            let edges = [
                $type::ZERO, $type::MIN_POSITIVE_SUBNORMAL, $type::MAX_SUBNORMAL, $type::MIN_POSITIVE,
                $type::ONE, $type::MAX, $type::INFINITY, $type::NAN,
            ];
            TABLE.assert_agrees(&operands(edges.map($type::to_bits)));
        }
    )*};
}
halves!(f16 bf16);

#[test]
fn mul_add_rounds_once() {
    // 1.5 × 131 is halfway between 196 and 197, and an `f64` would lose the addend.
    let (a, b, tiny) = (bf16::from_f32(1.5), bf16::from_f32(131.0), bf16::MIN_POSITIVE);
    assert_eq!([a.mul_add(b, tiny), a.mul_add(b, -tiny)].map(f32::from), [197.0, 196.0]);
}
