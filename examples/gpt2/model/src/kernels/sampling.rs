//! Draws the next token from the logits.

use kernel_runtime::{Result, prelude::*};

/// How the next token is chosen.
#[gpu_device]
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// What the logits are divided by. Zero always takes the likeliest token.
    pub temperature: f32,
    /// Only so many of the likeliest tokens take part, with any that tie. Zero lets all take part.
    pub top_k: usize,
    /// The same seed gives the same draws.
    pub seed: u64,
}

impl Sampling {
    /// Always takes the likeliest token.
    pub const GREEDY: Self = Self { temperature: 0.0, top_k: 0, seed: 0 };

    /// Refuses a temperature that is negative, infinite or not a number.
    pub fn check(&self) -> crate::Result<()> {
        match self.temperature {
            0.0..=f32::MAX => Ok(()),
            other => Err(format!("the temperature is {other}, but must be zero or more").into()),
        }
    }
}

/// Puts the token in `tokens[0]`, and moves `position` past the `count` tokens that led to it.
pub fn sample(
    sampling: Sampling,
    count: usize,
    logits: &DeviceSlice<f32>,
    position: &mut DeviceSlice<u32>,
    tokens: &mut DeviceSlice<u32>,
) -> Result<()> {
    let threads = logits.len().next_power_of_two().clamp(DIGITS, 1024);
    launch!(draw, 1, threads, (sampling, count as u32, logits, position, tokens))
}

const DIGITS: usize = 256;

/// Adds Gumbel noise to each logit and takes the highest, which is a draw from their softmax.
#[gpu_kernel(max_threads = 1024)]
fn draw(
    sampling: Sampling,
    count: u32,
    #[specialize] logits: &[f32],
    position: &mut [u32],
    tokens: &mut [u32],
) {
    let Sampling { temperature, top_k, seed } = sampling;
    let mut counts = shared!([Atomic<u32>; DIGITS]);
    let thread = thread_idx().x;

    // Finds the rank of the k-th highest logit, a byte at a time from the top.
    let (mut least, mut wanted) = (0_u32, top_k as u32);
    if temperature > 0.0 && top_k > 0 && top_k < logits.len() {
        for byte in 0..4_u32 {
            let shift = 24 - 8 * byte;
            if thread < DIGITS {
                counts[thread].store(0);
            }
            sync_threads();
            for token in grid_stride(logits.len()) {
                let digit = rank(logits[token]).wrapping_sub(least) >> shift;
                if rank(logits[token]) >= least && (digit as usize) < DIGITS {
                    counts[DIGITS - 1 - digit as usize].fetch_add(1);
                }
            }
            sync_threads();
            let own = if thread < DIGITS { counts[thread].load() } else { 0 };
            let higher = block::exclusive_sum(own);
            let has_it = higher < wanted && wanted <= higher + own;
            least += block::sum(if has_it { (DIGITS - 1 - thread) as u32 } else { 0 }) << shift;
            wanted -= block::sum(if has_it { higher } else { 0 });
        }
    }

    let after = position[0] + count;
    let noise = scramble(scramble(seed, 0), after.into());
    let mut best = (f32::NEG_INFINITY, 0);
    #[unroll(8)]
    for token in grid_stride(logits.len()) {
        let mut score = logits[token];
        if rank(score) >= least {
            if temperature > 0.0 {
                score += temperature * gumbel(scramble(noise, token as u64));
            }
            best = better(best, (score, token as u32));
        }
    }
    let (_, token) = block::reduce(best, better);
    sync_threads();
    if thread == 0 {
        (position[0], tokens[0]) = (after, token);
    }
}

/// The higher score, and of equals the earlier token.
#[gpu_device]
#[inline]
fn better(a: (f32, u32), b: (f32, u32)) -> (f32, u32) {
    if b.0 > a.0 || b.0 == a.0 && b.1 < a.1 { b } else { a }
}

/// An integer that sorts as `x` does.
#[gpu_device]
#[inline]
fn rank(x: f32) -> u32 {
    if x.is_sign_negative() { !x.to_bits() } else { x.to_bits() | 1 << 31 }
}

#[gpu_device]
fn gumbel(random: u64) -> f32 {
    // The draws that win are those near zero, where an `f32` is finest.
    let uniform = ((random >> 32) as f32 + 0.5) / 4_294_967_296.0;
    -(-(-uniform).ln_1p()).ln()
}

/// The random number at `index` of the SplitMix64 sequence that starts from `seed`.
#[gpu_device]
#[inline]
pub fn scramble(seed: u64, index: u64) -> u64 {
    let x = seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
