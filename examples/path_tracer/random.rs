//! Random numbers that are the same on every device.

use super::vector::Vec3;
use kernel_runtime::prelude::*;
use std::f32::consts::TAU;

/// A SplitMix64 generator, which may be seeded with consecutive numbers.
#[gpu_device]
pub struct Random(u64);

#[gpu_device]
impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (bits >> 40) as u32 as f32 / (1 << 24) as f32
    }

    pub fn on_circle(&mut self, radius: f32) -> (f32, f32) {
        let (sin, cos) = (TAU * self.fraction()).sin_cos();
        (radius * cos, radius * sin)
    }

    pub fn direction(&mut self) -> Vec3 {
        let z = 2.0 * self.fraction() - 1.0;
        let (x, y) = self.on_circle((1.0 - z * z).sqrt());
        Vec3 { x, y, z }
    }
}
