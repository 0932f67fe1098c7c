//! The functions that round differently on each backend stay within what the vendors document.
//!
//! The reference is the host's `f64` result. The emulator has the C library's functions, so there
//! this tests that the right one is called, and the host's own special functions against others.

use crate::common::device;
use crate::table::{Bits, Operands, Table, ToBits};
use kernel_runtime::prelude::*;

/// What an `f64` function of the host may itself be off by, in ulps.
const HOST_ERROR: u128 = 3;

struct Bound {
    /// Ulps on NVIDIA and then on AMD, each for `f32` and `f64`.
    ulps: [[u128; 2]; 2],
    /// Where the vendors promise that, and where `std`'s formula is accurate.
    holds: fn(f64) -> bool,
}

macro_rules! functions {
    (|$a:ident, $b:ident| $($call:expr => $nvidia:tt $amd:tt $(if $holds:expr)?;)*) => {
        const BOUNDS: &[Bound] =
            &[$(Bound { ulps: [$nvidia, $amd], holds: |$a| { _ = $a; true $(&& $holds)? } }),*];
        functions!(@single f32 |$a, $b| $($call),*);
        functions!(@double f64 |$a, $b| $($call),*);
    };
    (@$module:ident $type:ident |$a:ident, $b:ident| $($call:expr),*) => {
        mod $module {
            use kernel_runtime::prelude::*;

            table! {
                |[a, b, _]| { let ($a, $b) = ($type::from_bits(a as _), $type::from_bits(b as _)); }
                $($call),*
            }
            pub const FUNCTIONS: crate::table::Table = TABLE;
        }
    };
}

functions! {
    |a, b|
    a.powf(b) => [4, 2] [16, 16];
    a.cbrt() => [1, 1] [2, 2];
    a.hypot(b) => [3, 2] [4, 4];
    a.exp() => [2, 1] [3, 3];
    a.exp2() => [2, 1] [3, 3];
    a.exp_m1() => [1, 1] [3, 3];
    a.ln() => [1, 1] [3, 3];
    a.log2() => [1, 1] [3, 3];
    a.log10() => [2, 1] [3, 3];
    a.ln_1p() => [1, 1] [2, 2];
    a.log(b) => [6, 6] [14, 14];
    a.sin() => [2, 2] [4, 4];
    a.cos() => [2, 2] [4, 4];
    a.sin_cos().0 => [2, 2] [4, 4];
    a.sin_cos().1 => [2, 2] [4, 4];
    a.tan() => [4, 2] [5, 5];
    a.asin() => [2, 2] [4, 4];
    a.acos() => [2, 2] [4, 4];
    a.atan() => [2, 2] [5, 5];
    a.atan2(b) => [3, 2] [6, 6];
    a.sinh() => [3, 2] [4, 4];
    a.cosh() => [2, 1] [4, 4];
    a.tanh() => [2, 1] [5, 5];
    a.asinh() => [3, 3] [4, 4] if !(1e38..f64::INFINITY).contains(&a.abs());
    a.acosh() => [4, 3] [4, 4] if !(1e38..f64::INFINITY).contains(&a) && !(1.0..1.2).contains(&a);
    a.atanh() => [3, 2] [5, 5] if !(-1.0..-0.5).contains(&a);
    a.rsqrt() => [2, 1] [2, 2];
    a.exp10() => [2, 1] [3, 3];
    a.sin_pi() => [1, 2] [4, 4];
    a.cos_pi() => [1, 2] [4, 4];
    a.error_fn() => [2, 2] [16, 16];
    a.complementary_error_fn() => [4, 5] [16, 16];
    a.inverse_error_fn() => [2, 5] [3, 8];
    a.normal_cdf() => [5, 5] [16, 16];
    a.inverse_normal_cdf() => [5, 8] [16, 16];
    a.tgamma() => [5, 10] [16, 16];
    a.lgamma() => [6, 4] [6, 4] if a > 0.0;
}

/// How many floats apart two results are, given their sign bit. A NaN is near only to a NaN.
fn distance([a, a_is_nan]: Bits, [b, b_is_nan]: Bits, sign: u128) -> u128 {
    let rank = |bits: u128| if bits & sign == 0 { sign + bits } else { 2 * sign - bits };
    if a_is_nan == b_is_nan { rank(a).abs_diff(rank(b)) } else { u128::MAX }
}

struct Width {
    /// Which of a vendor's two bounds applies.
    column: usize,
    sign: u128,
    host_error: u128,
    widen: fn(u128) -> f64,
    narrow: fn(f64) -> Bits,
}

fn assert_accurate(table: &Table, operands: &[Operands], width: &Width) {
    let mut failures = Vec::new();
    for (row, (name, Bound { ulps, holds })) in table.rows.iter().zip(BOUNDS).enumerate() {
        // The CPU is held to the looser bounds.
        let vendor = usize::from(device().backend() != Backend::Cuda);
        let allowed = ulps[vendor][width.column] + width.host_error;
        let results = table.on_device(row, operands).unwrap();
        let errors = operands.iter().zip(results).filter_map(|(case, got)| {
            let case = case.map(width.widen);
            let [bits, is_nan] = (double::FUNCTIONS.on_host)(row, case.map(|x| x.to_bits().into()));
            let expected = if is_nan == 1 { f64::NAN } else { f64::from_bits(bits as u64) };
            holds(case[0]).then(|| (distance(got, (width.narrow)(expected), width.sign), case))
        });
        let (error, [a, b, _]) = errors.max_by_key(|(error, _)| *error).unwrap();
        if error > allowed {
            failures.push(format!("`{name}` is {error} ulps off for a = {a:e}, b = {b:e}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn f32() {
    let (widen, narrow) = (|bits| f32::from_bits(bits as u32).into(), |x| (x as f32).bits());
    let width = Width { column: 0, sign: 1 << 31, host_error: 0, widen, narrow };
    assert_accurate(&single::FUNCTIONS, &crate::numbers::operands::f32(), &width);
}

#[test]
fn f64() {
    let (widen, narrow) = (|bits| f64::from_bits(bits as u64), ToBits::bits);
    let width = Width { column: 1, sign: 1 << 63, host_error: HOST_ERROR, widen, narrow };
    assert_accurate(&double::FUNCTIONS, &crate::numbers::operands::f64(), &width);
}
