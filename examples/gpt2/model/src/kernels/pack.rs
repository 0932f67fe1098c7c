//! Numbers travel eight at a time: two loads on a GPU, and one register on a CPU.

use kernel_runtime::prelude::*;
use std::array::from_fn;

pub const PACK: usize = 8;
/// How many 8-bit weights share a scale.
pub const SCALED_TOGETHER: usize = 32;
pub const PACKS_PER_SCALE: usize = SCALED_TOGETHER / PACK;

pub type Pack = [Vector<f32, 4>; 2];
pub type Bytes = Vector<i8, PACK>;

/// It has a row for each output, so that a dot product reads memory in order.
pub struct Matrix<W: Weights> {
    pub packs: Buffer<W>,
    /// Empty unless `W` needs them.
    pub scales: Buffer<f32>,
    pub bias: Buffer<f32>,
}

/// A way to store eight weights.
#[gpu_device]
pub trait Weights: bytemuck::Pod {
    /// The weights, if this is at `index` of a matrix or a row that has these `scales`.
    fn numbers(self, scales: &[f32], index: usize) -> [f32; PACK];
}

#[gpu_device]
impl Weights for Pack {
    #[inline(always)]
    fn numbers(self, _: &[f32], _: usize) -> [f32; PACK] {
        unpack(self)
    }
}

#[gpu_device]
impl Weights for Bytes {
    #[inline(always)]
    fn numbers(self, scales: &[f32], index: usize) -> [f32; PACK] {
        let scale = scales[index / PACKS_PER_SCALE];
        from_fn(|i| f32::from(self[i]) * scale)
    }
}

#[gpu_device]
#[inline(always)]
pub fn unpack([low, high]: Pack) -> [f32; PACK] {
    let ([a, b, c, d], [e, f, g, h]) = (low.to_array(), high.to_array());
    [a, b, c, d, e, f, g, h]
}

#[gpu_device]
#[inline(always)]
pub fn to_pack([a, b, c, d, e, f, g, h]: [f32; PACK]) -> Pack {
    [Vector::new([a, b, c, d]), Vector::new([e, f, g, h])]
}

/// Adds the products to `sums`, which take turns. A CPU does eight sums with one instruction, and
/// a GPU needs fewer registers for one.
#[gpu_device]
#[inline(always)]
pub fn add_products<const SUMS: usize>(sums: &mut [f32; SUMS], a: [f32; PACK], b: [f32; PACK]) {
    for i in 0..PACK {
        sums[i % SUMS] = a[i].mul_add(b[i], sums[i % SUMS]);
    }
}

/// Adds up such sums by halves, which a CPU does several at a time.
#[gpu_device]
#[inline(always)]
pub fn total<const SUMS: usize>(mut sums: [f32; SUMS]) -> f32 {
    let mut half = SUMS / 2;
    while half > 0 {
        for i in 0..half {
            sums[i] += sums[i + half];
        }
        half /= 2;
    }
    sums[0]
}
