//! Multiplies tokens by a matrix, with the bias, GELU and the residual in the same launch.

use super::pack::{Matrix, PACK, PACKS_PER_SCALE, Pack, Weights, add_products, total, unpack};
use super::suits;
use kernel_runtime::{Result, prelude::*};
use std::array::from_fn;

/// What becomes of each product.
#[gpu_device]
#[derive(Clone, Copy)]
pub enum Finish {
    Store,
    Gelu,
    Add,
}

/// The packs in a row of the input, and the numbers in a row of the output.
#[gpu_device]
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub packs: usize,
    pub outputs: usize,
}

/// Gives each row of `input` a row of `output`, from `first_row` on if that is given.
pub fn multiply<W: Weights>(
    Matrix { packs, scales, bias }: &Matrix<W>,
    input: &DeviceSlice<Pack>,
    finish: Finish,
    first_row: Option<&DeviceSlice<u32>>,
    output: &mut DeviceSlice<f32>,
) -> Result<()> {
    let (device, outputs) = (input.device(), bias.len());
    let shape = Shape { packs: packs.len() / outputs, outputs };
    let tokens = input.len() / shape.packs;
    tune!(
        &device, (shape.packs, outputs, tokens.next_power_of_two()),
        const (TOKENS, ROWS, LANES, SUMS) in
            [(1, 1, 32, 1), (1, 4, 32, 1), (8, 4, 8, 1), (1, 4, 1, PACK), (4, 3, 1, PACK)],
        if (TOKENS == 1) == (tokens == 1) && suits(&device, LANES)
        => {
            let (teams, threads) = (outputs.div_ceil(ROWS), if LANES == 1 { 16 } else { 128 });
            launch!(
                matmul::<W, TOKENS, ROWS, LANES, SUMS>,
                (tokens.div_ceil(TOKENS), (teams * LANES).div_ceil(threads)),
                threads,
                (shape, finish, packs, scales, bias, input, first_row, output)
            )
        }
    )?;
    Ok(())
}

/// Each team of `LANES` threads multiplies `TOKENS` rows of the input by `ROWS` rows of weights.
///
/// One token alone is as fast as its weights can be read. With several, each load serves many sums.
/// `min_blocks` grants the registers to issue a row's loads together, and so wait only once.
#[gpu_kernel(max_threads = 128, min_blocks = 3)]
pub(super) fn matmul<
    W: Weights,
    const TOKENS: usize,
    const ROWS: usize,
    const LANES: usize,
    const SUMS: usize,
>(
    #[specialize] shape: Shape,
    #[specialize] finish: Finish,
    #[specialize] weights: &[W],
    #[specialize] scales: &[f32],
    #[specialize] bias: &[f32],
    input: &[Pack],
    first_row: Option<&[u32]>,
    output: &mut [f32],
) {
    let Shape { packs, outputs } = shape;
    let lane = thread_idx().x % LANES;
    let team = (block_idx().y * block_dim().x + thread_idx().x) / LANES;
    let (count, teams) = (input.len() / packs, outputs.div_ceil(ROWS));
    let scale_count = if scales.is_empty() { 0 } else { packs / PACKS_PER_SCALE };
    // Rows are `teams` apart, so that neighbouring teams read and write neighbouring memory.
    let rows: [usize; ROWS] = from_fn(|r| team + r * teams);
    let tokens: [usize; TOKENS] = from_fn(|t| block_idx().x * TOKENS + t);

    // Past an edge the last row stands in, which keeps branches out of the loop.
    let inputs: [_; TOKENS] = from_fn(|t| row_of(input, tokens[t].min(count - 1), packs));
    let safe: [_; ROWS] = from_fn(|r| rows[r].min(outputs - 1));
    let matrix: [_; ROWS] = from_fn(|r| row_of(weights, safe[r], packs));
    let row_scales: [_; ROWS] = from_fn(|r| row_of(scales, safe[r], scale_count));
    let biases: [_; ROWS] = from_fn(|r| bias[safe[r]]);
    let first_row = first_row.map_or(0, |first| first[0] as usize);

    let mut sums = [[[0.0; SUMS]; ROWS]; TOKENS];
    #[unroll(if TOKENS == 1 { 12 / ROWS } else { 1 })]
    for round in 0..packs.div_ceil(LANES) {
        let pack = round * LANES + lane;
        if pack < packs {
            let mut w = [[0.0; PACK]; ROWS];
            #[unroll]
            for r in 0..ROWS {
                w[r] = matrix[r][pack].numbers(row_scales[r], pack);
            }
            #[unroll]
            for t in 0..TOKENS {
                let x = unpack(inputs[t][pack]);
                #[unroll]
                for r in 0..ROWS {
                    add_products(&mut sums[t][r], w[r], x);
                }
            }
        }
    }
    let sums: [[f32; ROWS]; TOKENS] = from_fn(|t| from_fn(|r| total(sums[t][r])));
    let sums = warp::part(LANES).reduce(sums, |a, b| from_fn(|t| from_fn(|r| a[t][r] + b[t][r])));

    if lane == 0 && team < teams {
        #[unroll]
        for t in 0..TOKENS {
            #[unroll]
            for r in 0..ROWS {
                if tokens[t] < count && rows[r] < outputs {
                    let at = (first_row + tokens[t]) * outputs + rows[r];
                    let product = sums[t][r] + biases[r];
                    output[at] = match finish {
                        Finish::Store => product,
                        Finish::Gelu => gelu(product),
                        Finish::Add => output[at] + product,
                    };
                }
            }
        }
    }
}

#[gpu_device]
#[inline(always)]
fn row_of<T>(table: &[T], row: usize, len: usize) -> &[T] {
    &table[row * len..][..len]
}

/// GPT-2's `x / 2 * (1 + tanh(y))`, which equals this and needs only one `exp`.
#[gpu_device]
#[inline]
fn gelu(x: f32) -> f32 {
    let y = 0.797_884_6 * (x + 0.044_715 * x * x * x);
    x / (1.0 + (-2.0 * y).exp())
}
