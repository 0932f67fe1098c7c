//! A call finds the method that rustc finds.

use kernel_runtime::prelude::*;

/// Its methods share their names with those of numbers.
#[gpu_device]
trait Impostor: Copy {
    fn abs(self) -> Self {
        self
    }

    fn pow(self, _: u32) -> Self {
        self
    }

    fn is_ascii_digit(&self) -> bool {
        true
    }
}

#[gpu_device]
impl Impostor for u8 {}

#[gpu_device]
impl Impostor for u64 {}

#[gpu_device]
impl Impostor for i64 {}

#[gpu_device]
impl Impostor for f32 {}

#[gpu_device]
fn through_the_trait<T: Impostor>(value: T) -> T {
    value.abs()
}

#[gpu_device]
fn inherent_methods_win(x: u64) -> u64 {
    let (signed, float) = (x as i16 as i64, x as i8 as f32);
    let inherent = signed.abs() + i64::abs(signed) + signed.pow(2) + float.abs() as i64;
    // An unsigned integer has no `abs` of its own.
    let others = (through_the_trait(signed) + Impostor::abs(signed)) as u64 ^ x.abs();
    let digits = u64::from((x as u8).is_ascii_digit()) + 2 * u64::from(x.is_ascii_digit());
    inherent as u64 ^ others ^ digits ^ float.pow(2) as u64
}

#[gpu_device]
fn through_references(x: u64) -> u64 {
    let (mut float, byte) = (x as f64, x as u8);
    let (shared, twice) = (&x, &&x);
    let unique = &mut float;
    let bits =
        shared.count_ones() + twice.leading_zeros() + u32::from((&byte).to_ascii_uppercase());
    unique.sqrt().to_bits() ^ u64::from(bits) ^ x.min(9).max(*shared >> 60)
}

#[gpu_device]
struct Width(u64);

#[gpu_device]
impl From<f32> for Width {
    fn from(_: f32) -> Self {
        Self(32)
    }
}

#[gpu_device]
impl From<f64> for Width {
    fn from(_: f64) -> Self {
        Self(64)
    }
}

#[gpu_device]
fn literals_take_their_default_type(x: u64) -> u64 {
    let (by_default, narrow): (Width, Width) = (2.0.into(), (x as f32).into());
    Width::from(2.0).0 << 16 | by_default.0 << 8 | narrow.0
}

agrees_with_rustc! {
    methods: inherent_methods_win, through_references, literals_take_their_default_type
}
