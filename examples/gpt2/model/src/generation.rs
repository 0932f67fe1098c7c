//! Continues a prompt, a token at a time.

use crate::forward::State;
use crate::kernels::sampling::sample;
use crate::{Model, Result, Sampling};
use kernel_runtime::prelude::*;

/// The most tokens of a prompt that one pass takes.
const BATCH: usize = 128;

/// The tokens that follow a prompt. It ends when the model's context is full.
pub struct Generation<'a> {
    model: &'a Model,
    sampling: Sampling,
    state: State,
    step: Graph,
    /// How many tokens the model has read.
    seen: usize,
    /// How many of those came in the last pass, until a token has been drawn from it.
    undrawn: Option<usize>,
}

impl Model {
    /// Reads `prompt`, and gives the tokens that follow it.
    pub fn generate(&self, prompt: &[u32], sampling: Sampling) -> Result<Generation<'_>> {
        self.config.check_prompt(prompt)?;
        sampling.check()?;
        let mut state = State::new(self, prompt.len().min(BATCH))?;
        let (mut seen, mut undrawn) = (0, None);
        for batch in prompt.chunks(BATCH) {
            state.tokens[..batch.len()].copy_from_slice(batch)?;
            state.position.fill(seen as u32)?;
            (seen, undrawn) = (seen + batch.len(), Some(batch.len()));
            state.read(self, batch.len(), seen)?;
        }
        Ok(Generation {
            model: self,
            sampling,
            state,
            step: Graph::new(&self.device),
            seen,
            undrawn,
        })
    }
}

impl Generation<'_> {
    /// The logits from which the latest token was drawn.
    pub fn logits(&self) -> Result<Vec<f32>> {
        Ok(self.state.logits.to_vec()?)
    }

    fn draw(&mut self) -> Result<u32> {
        let Self { model, sampling, state, step, seen, undrawn } = self;
        let draw_after = |count, state: &mut State| {
            state.predict(model, count)?;
            sample(*sampling, count, &state.logits, &mut state.position, &mut state.tokens)
        };
        if let Some(count) = undrawn.take() {
            draw_after(count, state)?;
        } else {
            *seen += 1;
            // `sample` has left the token and its position on the device, so no launch differs from
            // the step before, and a GPU's driver hears only one call.
            step.run(|| {
                state.read(model, 1, *seen)?;
                draw_after(1, state)
            })?;
        }
        Ok(state.tokens.get(0)?)
    }
}

impl Iterator for Generation<'_> {
    type Item = Result<u32>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.undrawn.is_some() || self.seen < self.model.config.context).then(|| self.draw())
    }
}
