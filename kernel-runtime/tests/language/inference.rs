use kernel_runtime::prelude::*;
use std::ops::Mul;

#[gpu_device]
fn settled_later(seed: u64) -> u64 {
    let (mut total, tenth, spare, mask) = (0.0, 0.1, 2_000_000_000, 1 << (seed % 60));
    for _ in 0..seed % 10 {
        total += tenth;
    }
    let narrow: f32 = total;
    let wraps = (spare << 1) < 0;
    (narrow as f64 * 1e12) as u64 ^ mask ^ wraps as u64
}

/// The operand of `as` takes its type from the cast.
#[gpu_device]
fn cast_operands(seed: u64) -> u64 {
    let single = 1.000_000_059_604_644_8 as f32;
    let through_block = { 3_000_000_000 } as u32;
    let through_not = !0 as u64 >> 1;
    let through_label = 'value: { 5_000_000_000 } as u64;
    (single > 1.0) as u64
        + through_block as u64
        + through_not % 1000
        + through_label
        + -3_000_000_000 as i64 as u64 % 7
        + 97 as char as u64
        + seed % 2
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Scaled(u64);

#[gpu_device]
impl Mul<f32> for Scaled {
    type Output = u64;
    fn mul(self, _: f32) -> u64 {
        self.0 + 32
    }
}

#[gpu_device]
impl Mul<f64> for Scaled {
    type Output = u64;
    fn mul(self, _: f64) -> u64 {
        self.0 + 64
    }
}

#[gpu_device]
fn operators_pick_rustcs_impl(seed: u64) -> u64 {
    let (by_default, by_use) = (2.0, 2.0);
    let results: [u64; 2] = [Scaled(seed % 4) * by_default, Scaled(1) * by_use];
    let _: f32 = by_use;
    results[0] * 100 + results[1]
}

#[gpu_device]
trait Magnitude {
    fn abs(self) -> u64;
}

#[gpu_device]
impl Magnitude for f32 {
    fn abs(self) -> u64 {
        f32::abs(self) as u64 + self.abs() as u64 + 1000
    }
}

#[gpu_device]
impl Magnitude for u8 {
    fn abs(self) -> u64 {
        500
    }
}

#[gpu_device]
fn through_bound(value: impl Magnitude) -> u64 {
    value.abs()
}

/// A number's own method beats a trait's of the same name, unless only the trait is in sight.
#[gpu_device]
fn inherent_methods_win(seed: u64) -> u64 {
    let value = -((seed % 9) as f32);
    value.abs() as u64
        + (&value).abs() as u64
        + through_bound(value)
        + Magnitude::abs(value)
        + (seed as u8).abs()
}

agrees_with_rustc!(inference: settled_later, cast_operands, operators_pick_rustcs_impl, inherent_methods_win);
