//! The real models beside `transformers`. It downloads distilgpt2, and should be built with `--release`.

mod command_line;

use gpt2::Checkpoint;
use gpt2_model::{Precision, Sampling};
use kernel_runtime::Device;
use serde::Deserialize;
use std::process::{Command, Stdio};

const DISTILGPT2: &str = "distilbert/distilgpt2";

/// A line from `reference.py`.
#[derive(Deserialize)]
struct Case {
    prompt: String,
    tokens: Vec<u32>,
    stride: usize,
    first: Vec<f32>,
    last: Vec<f32>,
}

fn cases(lines: &str) -> Vec<Case> {
    let cases = Vec::from_iter(lines.lines().map(|line| serde_json::from_str(line).unwrap()));
    assert_eq!(cases.len(), 5);
    cases
}

fn check(name: &str, reference: &str) {
    let checkpoint = Checkpoint::open(name).unwrap();
    let model = checkpoint.load(&Device::best().unwrap(), Precision::F32).unwrap();
    for Case { prompt, tokens, stride, first, last } in cases(reference) {
        let input = checkpoint.text.tokens(&prompt).unwrap();
        let mut generation = model.generate(&input, Sampling::GREEDY).unwrap();
        for (step, &token) in tokens.iter().enumerate() {
            assert_eq!(generation.next().unwrap().unwrap(), token, "step {step} of {prompt:?}");
            if step == 0 || step == tokens.len() - 1 {
                let logits = generation.logits().unwrap().into_iter().step_by(stride);
                let pairs = logits.zip(if step == 0 { &first } else { &last });
                let error = pairs.map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap();
                println!("{name}, {} tokens and {step} more: off by {error:e}", input.len());
                assert!(error < 1e-3, "logits are off by {error} at step {step} of {prompt:?}");
            }
        }
    }
}

#[test]
fn distilgpt2_matches_the_stored_reference() {
    check(DISTILGPT2, include_str!("distilgpt2.jsonl"));
}

#[test]
#[ignore = "needs $PYTHON or python3, with PyTorch and transformers"]
fn both_models_match_transformers_in_every_logit() {
    for name in [DISTILGPT2, "openai-community/gpt2"] {
        let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
        python.args(["tests/pretrained/reference.py", name, "1"]).stderr(Stdio::inherit());
        check(name, str::from_utf8(&python.output().unwrap().stdout).unwrap());
    }
}

#[test]
fn eight_bit_weights_mostly_choose_the_same_token() {
    let checkpoint = Checkpoint::open(DISTILGPT2).unwrap();
    let model = checkpoint.load(&Device::best().unwrap(), Precision::Int8).unwrap();
    let mut agreements = 0;
    for case in &cases(include_str!("distilgpt2.jsonl"))[..4] {
        let mut text = checkpoint.text.tokens(&case.prompt).unwrap();
        for &token in &case.tokens[..10] {
            let chosen = model.generate(&text, Sampling::GREEDY).unwrap().next().unwrap().unwrap();
            agreements += usize::from(chosen == token);
            text.push(token);
        }
    }
    println!("{agreements} of 40 agree");
    assert!(agreements >= 34, "only {agreements} of 40 agree");
}

#[test]
fn characters_that_span_tokens_are_written_whole() {
    let text = Checkpoint::open(DISTILGPT2).unwrap().text;
    let streamed = |tokens: &[u32]| {
        let mut output = Vec::new();
        text.stream(tokens.iter().copied().map(Ok), &mut output).unwrap();
        String::from_utf8(output).unwrap()
    };
    let tokens = text.tokens("東京 🦀").unwrap();
    assert!(tokens.len() > 4);
    assert_eq!(streamed(&tokens), "東京 🦀\n");
    assert_eq!(streamed(&tokens[..tokens.len() - 1]), "東京 \n");
}
