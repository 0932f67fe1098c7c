//! Bad sizes, prompts and settings.

use crate::{TINY, load, prompt_of};
use gpt2_model::{Config, Model, Precision, Sampling, seeded};
use kernel_runtime::Device;

#[test]
fn a_bad_prompt_or_temperature_is_refused() {
    let model = load(TINY, Precision::F32, &seeded);
    let error = |prompt: &[u32], temperature| {
        let sampling = Sampling { temperature, ..Sampling::GREEDY };
        model.generate(prompt, sampling).err().unwrap().to_string()
    };
    assert!(error(&[], 0.0).contains("is empty"));
    assert!(error(&prompt_of(17), 0.0).contains("has 17 tokens, but the model can read only 16"));
    assert!(error(&[1, 301], 0.0).contains("has token 301"));
    assert!(error(&[1], -1.0).contains("the temperature is -1"));
    assert!(error(&[1], f32::NAN).contains("the temperature is NaN"));
}

#[test]
fn sizes_that_the_kernels_cannot_take_are_refused() {
    let device = Device::best().unwrap();
    let error =
        |config| Model::load(&device, config, Precision::F32, &seeded).err().unwrap().to_string();
    assert!(error(Config { heads: 0, ..TINY }).contains("no size may be zero"));
    assert!(error(Config { width: 80, ..TINY }).contains("a multiple of 32"));
    assert!(error(Config { heads: 8, ..TINY }).contains("a multiple of 8"));
}
