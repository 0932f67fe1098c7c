//! A model's sizes.

use crate::Result;
use crate::kernels::pack::{PACK, SCALED_TOGETHER};

/// The sizes of a model of GPT-2's family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Config {
    /// How many different tokens there are.
    pub vocabulary: usize,
    /// The most tokens that the model can read.
    pub context: usize,
    /// How many numbers stand for a token.
    pub width: usize,
    /// Among how many heads attention shares those out.
    pub heads: usize,
    /// How many times attention and the feed-forward network are repeated.
    pub layers: usize,
    /// What layer norm adds to the variance.
    pub epsilon: f32,
}

impl Config {
    /// Those of `openai-community/gpt2`.
    pub const GPT2: Self = Self {
        vocabulary: 50_257,
        context: 1024,
        width: 768,
        heads: 12,
        layers: 12,
        epsilon: 1e-5,
    };

    /// Those of `distilbert/distilgpt2`.
    pub const DISTILGPT2: Self = Self { layers: 6, ..Self::GPT2 };

    /// Refuses sizes that the kernels are not written for.
    pub fn check(&self) -> Result<()> {
        let Self { vocabulary, context, width, heads, layers, epsilon } = *self;
        let fault = if [vocabulary, context, width, heads, layers].contains(&0) {
            "no size may be zero".into()
        } else if width > 8192 || !width.is_multiple_of(SCALED_TOGETHER) {
            format!("the width must be a multiple of {SCALED_TOGETHER}, up to 8192")
        } else if !width.is_multiple_of(heads) || !(width / heads).is_multiple_of(PACK) {
            format!("each head's share of the width must be a multiple of {PACK}")
        } else if width / heads > 256 {
            "each head's share of the width must be at most 256".into()
        } else if !(epsilon.is_finite() && epsilon > 0.0) {
            "epsilon must be above zero".into()
        } else {
            return Ok(());
        };
        Err(format!("cannot run {self:?}: {fault}").into())
    }

    /// Refuses a prompt that is empty, too long, or of another vocabulary.
    pub fn check_prompt(&self, prompt: &[u32]) -> Result<()> {
        let Self { context, vocabulary, .. } = *self;
        let fault = if prompt.is_empty() {
            "is empty: give the model some text to continue".into()
        } else if prompt.len() > context {
            format!(
                "has {} tokens, but the model can read only {context}: shorten it",
                prompt.len()
            )
        } else if let Some(token) = prompt.iter().find(|&&token| token as usize >= vocabulary) {
            format!(
                "has token {token}, but the model knows only {vocabulary}: use its own tokenizer"
            )
        } else {
            return Ok(());
        };
        Err(format!("the prompt {fault}").into())
    }
}
