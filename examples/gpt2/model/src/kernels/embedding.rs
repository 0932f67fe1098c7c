//! Turns tokens into numbers.

use super::pack::{Matrix, Pack, Weights, to_pack, unpack};
use kernel_runtime::{Result, prelude::*};
use std::array::from_fn;

/// Gives each token its row of `words`, plus the row of `places` for where it stands.
pub fn embed<W: Weights>(
    words: &Matrix<W>,
    tokens: &DeviceSlice<u32>,
    position: &DeviceSlice<u32>,
    places: &DeviceSlice<Pack>,
    output: &mut DeviceSlice<Pack>,
) -> Result<()> {
    let packs = output.len() / tokens.len();
    launch!(
        embedding::<W>,
        tokens.len(),
        packs,
        (&words.packs, &words.scales, tokens, position, places, output)
    )
}

/// A block for each token, and a thread for each pack.
#[gpu_kernel]
pub(super) fn embedding<W: Weights>(
    words: &[W],
    scales: &[f32],
    tokens: &[u32],
    position: &[u32],
    places: &[Pack],
    output: &mut [Pack],
) {
    let (row, pack, packs) = (block_idx().x, thread_idx().x, block_dim().x);
    let index = tokens[row] as usize * packs + pack;
    let word = words[index].numbers(scales, index);
    let place = unpack(places[(position[0] as usize + row) * packs + pack]);
    output[global_idx().x] = to_pack(from_fn(|i| word[i] + place[i]));
}
