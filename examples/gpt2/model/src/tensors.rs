//! Where weights come from.

use crate::Result;
use crate::kernels::sampling::scramble;

/// Gives the numbers of a tensor, row by row, from its name in GPT-2's checkpoints and its shape.
pub type Tensors<'a> = &'a dyn Fn(&str, &[usize]) -> Result<Vec<f32>>;

/// Random [`Tensors`] that are the same on every run, for tests and benchmarks.
pub fn seeded(name: &str, shape: &[usize]) -> Result<Vec<f32>> {
    let seed = name.bytes().fold(0, |seed, byte| scramble(seed, byte.into()));
    // These keep activations near 1 in every layer, and attention far from an even mix.
    let (middle, reach) = match *shape {
        [_] if name.ends_with("weight") => (1.0, 0.5),
        [inputs, _] if name.starts_with("h.") => (0.0, 2.5 / (inputs as f32).sqrt()),
        _ => (0.0, 0.2),
    };
    let signed = |index: usize| scramble(seed, index as u64) as i32 as f32 / i32::MAX as f32;
    Ok((0..shape.iter().product()).map(|index| middle + reach * signed(index)).collect())
}
