//! The values at which numeric code tends to go wrong.

use crate::table::Operands;

fn noise() -> impl Iterator<Item = u128> {
    let next = |state: &u128| {
        Some(state.wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835).rotate_left(61))
    };
    std::iter::successors(Some(1), next).skip(2)
}

/// Every pair of `edges`, and each of `others` with one of them.
fn combine(edges: &[u128], others: impl Iterator<Item = u128>) -> Vec<Operands> {
    let pairs = edges.iter().flat_map(|a| edges.iter().map(|b| (*a, *b)));
    let pairs = pairs.chain(others.zip(edges.iter().copied().cycle()));
    pairs.zip(noise()).map(|((a, b), pick)| [a, b, edges[pick as usize % edges.len()]]).collect()
}

/// For integers of this width, of either sign.
pub fn integers(bits: u32) -> Vec<Operands> {
    let (half, top) = (1_u128 << (bits / 2), 1_u128 << (bits - 1));
    let mut edges = vec![0, 1, 2, 3, 7, 10, (bits - 1).into(), bits.into(), half - 1, half];
    edges.extend([top - 2, top - 1, top, top + 1]);
    edges.extend([1, 2, 3, 10, half / 2].map(u128::wrapping_neg));
    edges.extend(noise().take(2));
    let powers = (0..bits).map(|bit| 1 << bit).chain((0..39).map(|digits| 10_u128.pow(digits)));
    let squares = noise().zip(0..bits / 2).map(|(root, by)| ((root % half) >> by).pow(2));
    let around = |value: u128| [value.wrapping_sub(1), value, value.wrapping_add(1)];
    combine(&edges, powers.chain(squares).flat_map(around).chain(noise().take(50)))
}

/// Every byte, and the ends of the ranges of Unicode, with each radix up to the first bad one.
pub fn characters() -> Vec<Operands> {
    let ends =
        [0x7ff, 0x800, 0xd7ff, 0xd800, 0xdfff, 0xe000, 0xffff, 0x1_0000, 0x10_ffff, 0x11_0000];
    let codes = (0..0x180).chain(ends).chain([u32::MAX.into()]);
    codes
        .flat_map(|code| [0, 1, 2, 10, 16, 36, 37].map(|radix| [code, code ^ (radix * 2), radix]))
        .collect()
}

macro_rules! floats {
    ($($type:ident)*) => {$(
        pub fn $type() -> Vec<Operands> {
            let signed = |x: $type| [x, -x].map(|x| u128::from(x.to_bits()));
            let (least, normal) = ($type::from_bits(1), $type::MIN_POSITIVE);
            let limits = [least, normal.next_down(), normal, $type::MAX / 2.0, $type::MAX];
            let edges = [0.0, 0.1, 0.5, 1.0, 2.5, 3.0, 1e10, $type::INFINITY, $type::NAN];
            let edges: Vec<_> = edges.into_iter().chain(limits).flat_map(signed).collect();
            let exponents = [-1, 0, 1, 7, 8, 15, 16, 22, 23, 24, 31, 32, 51, 52, 53, 63, 64, 127];
            let powers = exponents.map(|exponent| $type::powi(2.0, exponent));
            let around = |x: $type| [x.next_down(), x, x.next_up(), x - 0.5, x + 0.5];
            let any = noise().take(200).map(|bits| $type::from_bits(bits as _)).filter(|x| !x.is_nan());
            let moderate = noise().zip(0..300).map(|(n, i)| (n as u32 as $type) / $type::powi(2.0, 26 + i % 8));
            combine(&edges, powers.into_iter().flat_map(around).chain(any).chain(moderate).flat_map(signed))
        }
    )*};
}
floats!(f32 f64);
