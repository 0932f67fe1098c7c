//! A tiny seeded model, whose kernels must agree with plain loops on the host.

mod mistakes;
mod reference;
mod sampling;

use gpt2_model::{Config, Model, Precision, Sampling, Tensors, seeded};
use kernel_runtime::Device;

kernel_emulator::also_on_emulator!();

/// No size fills a tile, a team or a warp, so every kernel has a ragged edge.
const TINY: Config =
    Config { vocabulary: 301, context: 16, width: 96, heads: 4, layers: 2, epsilon: 1e-5 };

/// Cheap enough to run for hundreds of tokens.
const NARROW: Config = Config { context: 132, width: 32, heads: 1, layers: 1, ..TINY };

fn load(config: Config, precision: Precision, tensors: Tensors) -> Model {
    Model::load(&Device::best().unwrap(), config, precision, tensors).unwrap()
}

fn prompt_of(len: usize) -> Vec<u32> {
    (0..len).map(|index| ((300 + index * 37) % TINY.vocabulary) as u32).collect()
}

/// Generates until the context is full, and checks the logits and the token of every step.
fn check_greedy(config: Config, precision: Precision, prompt_len: usize) {
    let (model, mut text) = (load(config, precision, &seeded), prompt_of(prompt_len));
    let mut generation = model.generate(&text, Sampling::GREEDY).unwrap();
    let mut steps = Vec::new();
    while let Some(token) = generation.next() {
        text.push(token.unwrap());
        steps.push(generation.logits().unwrap());
    }
    assert_eq!(text.len(), config.context + 1);

    let expected = reference::logits(config, precision, &text[..config.context], prompt_len - 1);
    for (step, (logits, expected)) in steps.iter().zip(expected).enumerate() {
        for (token, (&logit, expected)) in logits.iter().zip(expected).enumerate() {
            let error = (f64::from(logit) - expected).abs();
            assert!(error < 1e-4, "step {step} gives token {token} {logit}, and not {expected}");
        }
        let chosen = logits[text[prompt_len + step] as usize];
        assert!(logits.iter().all(|&logit| logit <= chosen), "step {step} is not greedy");
    }
}

#[test]
fn f32_weights_match_the_reference() {
    check_greedy(TINY, Precision::F32, 11);
}

#[test]
fn eight_bit_weights_match_the_reference() {
    check_greedy(TINY, Precision::Int8, 11);
}

#[test]
fn a_prompt_of_several_batches_and_tiles_matches_the_reference() {
    check_greedy(NARROW, Precision::F32, 130);
}
