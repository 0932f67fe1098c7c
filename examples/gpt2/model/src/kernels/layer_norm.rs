//! Gives each row a mean of 0 and a variance of 1, and then a learnt gain and bias.

use super::pack::{PACK, Pack, to_pack, unpack};
use kernel_runtime::{Result, prelude::*};
use std::array::from_fn;

pub struct Norm {
    pub gain: Buffer<Pack>,
    pub bias: Buffer<Pack>,
    pub epsilon: f32,
}

pub fn normalise(
    Norm { gain, bias, epsilon }: &Norm,
    input: &DeviceSlice<Pack>,
    output: &mut DeviceSlice<Pack>,
) -> Result<()> {
    launch!(layer_norm, input.len() / gain.len(), gain.len(), (*epsilon, gain, bias, input, output))
}

/// A block for each row, and a thread for each pack.
#[gpu_kernel]
fn layer_norm(epsilon: f32, gain: &[Pack], bias: &[Pack], input: &[Pack], output: &mut [Pack]) {
    let (pack, width) = (thread_idx().x, (block_dim().x * PACK) as f32);
    // All three are loaded before the first barrier, so that a GPU waits for memory only once.
    let (x, gain, bias) = (unpack(input[global_idx().x]), unpack(gain[pack]), unpack(bias[pack]));

    let mean = block::sum(x.iter().sum::<f32>()) / width;
    let x = x.map(|x| x - mean);
    let variance = block::sum(x.iter().map(|x| x * x).sum::<f32>()) / width;
    let scale = (variance + epsilon).rsqrt();
    output[global_idx().x] = to_pack(from_fn(|i| (x[i] * scale).mul_add(gain[i], bias[i])));
}
