//! Draws from logits that the tests choose.

use crate::reference::softmax;
use crate::{NARROW, load};
use gpt2_model::{Precision, Sampling, seeded};

/// The first `count` tokens from a model whose logits are always `logit(token)`.
fn draws(logit: impl Fn(usize) -> f32, sampling: Sampling, count: usize) -> Vec<u32> {
    // With no gain, the last layer norm gives its bias, and this one picks the words' first column.
    let tensors = |name: &str, shape: &[usize]| {
        let mut numbers = seeded(name, shape)?;
        match name {
            "ln_f.weight" => numbers.fill(0.0),
            "ln_f.bias" => numbers = (0..shape[0]).map(|i| f32::from(i == 0)).collect(),
            "wte.weight" => {
                (0..shape[0]).for_each(|token| numbers[token * shape[1]] = logit(token))
            }
            _ => {}
        }
        Ok(numbers)
    };
    let model = load(NARROW, Precision::F32, &tensors);
    model.generate(&[0], sampling).unwrap().take(count).map(Result::unwrap).collect()
}

#[test]
fn draws_follow_the_softmax_of_the_top_k() {
    // Only the last byte of its rank tells the fourth from the third.
    let top = [(300, 1.5), (7, -1.0), (256, -2.0), (100, (-2.0_f32).next_down())];
    let logit = |token| top.iter().find(|top| top.0 == token).map_or(-2.5, |top| top.1);
    let tokens = draws(logit, Sampling { temperature: 2.0, top_k: 3, seed: 1 }, 60);

    let mut left = tokens.len();
    for ((token, _), chance) in top.into_iter().zip(softmax(&[0.75, -0.5, -1.0])) {
        let count = tokens.iter().filter(|&&drawn| drawn as usize == token).count();
        let mean = chance * tokens.len() as f64;
        let deviation = (mean * (1.0 - chance)).sqrt();
        assert!((count as f64 - mean).abs() < 3.0 * deviation, "{count} of {token}, not {mean}");
        left -= count;
    }
    assert_eq!(left, 0, "others were drawn: {tokens:?}");
}

#[test]
fn the_seed_decides_the_draws() {
    let with = |seed, top_k| draws(|_| 0.0, Sampling { temperature: 1.0, top_k, seed }, 4);
    let tokens = with(1, 0);
    assert_eq!(tokens, with(1, NARROW.vocabulary + 1));
    assert_ne!(tokens, with(2, 0));
}

#[test]
fn greedy_takes_the_first_of_equals() {
    let logit = |token| if token % 100 == 70 { -1.0 } else { -2.0 };
    assert_eq!(draws(logit, Sampling::GREEDY, 1), [70]);
}
