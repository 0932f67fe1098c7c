//! Attention in one launch: scores, softmax and the mix of values, a tile of keys at a time.

use super::pack::{PACK, Pack, add_products, to_pack, total, unpack};
use super::suits;
use kernel_runtime::{Result, prelude::*};
use std::array::from_fn;

const MOST_THREADS: usize = 512;

/// Gives `output` a row for each token from `position` on, which the cache must have already.
pub fn attend(
    width: usize,
    heads: usize,
    seen: usize,
    position: &DeviceSlice<u32>,
    cache: &DeviceSlice<Pack>,
    output: &mut DeviceSlice<Pack>,
) -> Result<()> {
    let (device, packs) = (cache.device().clone(), width / PACK);
    let (tokens, head_packs) = (output.len() / packs, packs / heads);
    // The best tile grows with the text, so a long one is tuned again on the way.
    tune!(
        &device, (heads, head_packs, tokens.next_power_of_two(), seen.next_power_of_two().max(128)),
        const KEYS in [128, 1024],
        if KEYS == 128 || seen > 128,
        (lanes, threads) in [(8, 128), (8, MOST_THREADS), (1, 32)],
        if suits(&device, lanes) && (tokens == 1 || threads < MOST_THREADS)
        => launch!(
            attention::<KEYS>,
            (tokens, heads),
            threads,
            (packs, head_packs, lanes, position, cache, output)
        )
    )?;
    Ok(())
}

/// A block for each token and head. A row of the cache is a query, a key and a value, of `packs` each.
///
/// Softmax divides by a sum that is known only at the end. So each tile's weights are relative to
/// the highest score so far, and what came before fades when a tile brings a higher one.
#[gpu_kernel(max_threads = MOST_THREADS, min_blocks = 1)]
pub(super) fn attention<const KEYS: usize>(
    #[specialize] packs: usize,
    #[specialize] head_packs: usize,
    #[specialize] lanes: usize,
    position: &[u32],
    #[specialize] cache: &[Pack],
    output: &mut [Pack],
) {
    let mut scores = shared!([f32; KEYS]);
    let mut mixes = shared!([Pack; MOST_THREADS]);
    let (thread, threads) = (thread_idx().x, block_dim().x);
    let (token, head) = (position[0] as usize + block_idx().x, block_idx().y * head_packs);
    let (stride, scale) = (3 * packs, ((head_packs * PACK) as f32).rsqrt());
    let (queries, keys, values) =
        (&cache[head..], &cache[packs + head..], &cache[2 * packs + head..]);
    let query = &queries[token * stride..][..head_packs];
    // A team of `lanes` threads scores a key. A share, with a thread for each pack, mixes a value.
    let (lane, team, teams) = (thread % lanes, thread / lanes, threads / lanes);
    let (pack, share, shares) = (thread % head_packs, thread / head_packs, threads / head_packs);

    let (mut highest, mut weight, mut mix) = (f32::MIN, 0.0_f32, [0.0_f32; PACK]);
    for first in (0..token + 1).step_by(KEYS) {
        let count = (token + 1 - first).min(KEYS);
        let mut own_highest = highest;
        #[unroll(4)]
        for round in 0..count.div_ceil(teams) {
            let key = round * teams + team;
            let row = &keys[(first + key.min(count - 1)) * stride..][..head_packs];
            let score = scale * warp::part(lanes).sum(part_of_dot(query, row, lane, lanes));
            own_highest = own_highest.max(score);
            if lane == 0 && key < count {
                scores[key] = score;
            }
        }
        let new_highest = block::max(own_highest);
        let fade = (highest - new_highest).exp();
        (highest, weight, mix) = (new_highest, weight * fade, from_fn(|i| mix[i] * fade));
        sync_threads();

        for key in (thread..count).step_by(threads) {
            scores[key] = (scores[key] - highest).exp();
            weight += scores[key];
        }
        sync_threads();

        #[unroll(4)]
        for key in (share..count).step_by(shares) {
            let value = unpack(values[(first + key) * stride + pack]);
            add_products(&mut mix, [scores[key]; PACK], value);
        }
        sync_threads();
    }

    mixes[thread] = to_pack(mix);
    let weight = block::sum(weight);
    sync_threads();
    if thread < head_packs {
        let mut sum = [0.0; PACK];
        for share in 0..shares {
            add_products(
                &mut sum,
                [weight.recip(); PACK],
                unpack(mixes[share * head_packs + thread]),
            );
        }
        output[block_idx().x * packs + head + thread] = to_pack(sum);
    }
}

/// What one of `lanes` threads adds to a dot product.
#[gpu_device]
#[inline(always)]
fn part_of_dot(a: &[Pack], b: &[Pack], lane: usize, lanes: usize) -> f32 {
    let mut sums = [0.0; PACK];
    for round in 0..a.len().div_ceil(lanes) {
        let pack = round * lanes + lane;
        if pack < a.len() {
            add_products(&mut sums, unpack(a[pack]), unpack(b[pack]));
        }
    }
    total(sums)
}
