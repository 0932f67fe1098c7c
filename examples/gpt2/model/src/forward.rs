//! One pass of some tokens through the model. The prompt goes in batches, and later tokens alone.

use crate::kernels::attention::attend;
use crate::kernels::layer_norm::normalise;
use crate::kernels::matmul::Finish;
use crate::kernels::pack::{PACK, Pack};
use crate::{Config, Model};
use kernel_runtime::{Result, prelude::*};

/// All that changes as the model reads. It stays on the device, so each step is the same launches.
pub(crate) struct State {
    /// The tokens of the next pass.
    pub tokens: Buffer<u32>,
    /// How many tokens came before those.
    pub position: Buffer<u32>,
    /// The score of each token to come next.
    pub logits: Buffer<f32>,
    /// For each layer, a row for each token so far: its query, its key and its value.
    caches: Vec<Buffer<Pack>>,
    /// What each layer adds to.
    stream: Buffer<Pack>,
    input: Buffer<Pack>,
    wide: Buffer<Pack>,
}

impl State {
    /// Has room for passes of `batch` tokens.
    pub fn new(Model { device, config, .. }: &Model, batch: usize) -> Result<Self> {
        let packs = config.width / PACK;
        let cache = |_| device.zeros(config.context * 3 * packs);
        Ok(Self {
            tokens: device.zeros(batch)?,
            position: device.zeros(1)?,
            logits: device.zeros(config.vocabulary)?,
            caches: (0..config.layers).map(cache).collect::<Result<_>>()?,
            stream: device.zeros(batch * packs)?,
            input: device.zeros(batch * packs)?,
            wide: device.zeros(batch * 4 * packs)?,
        })
    }

    /// Takes the first `count` tokens through the layers. With them, the model has `seen` so many.
    pub fn read(&mut self, model: &Model, count: usize, seen: usize) -> Result<()> {
        let Config { width, heads, .. } = model.config;
        let (len, position) = (count * width / PACK, &self.position);
        let (stream, input) = (&mut self.stream[..len], &mut self.input[..len]);
        let wide = &mut self.wide[..4 * len];

        model.words.embed(&self.tokens[..count], position, &model.places, stream)?;
        for (layer, cache) in model.layers.iter().zip(&mut self.caches) {
            normalise(&layer.attention_norm, stream, input)?;
            layer.query_key_value.apply(input, Finish::Store, Some(position), cache.cast_mut()?)?;
            attend(width, heads, seen, position, cache, input)?;
            layer.attention_out.apply(input, Finish::Add, None, stream.cast_mut()?)?;

            normalise(&layer.network_norm, stream, input)?;
            layer.widen.apply(input, Finish::Gelu, None, wide.cast_mut()?)?;
            layer.narrow.apply(wide, Finish::Add, None, stream.cast_mut()?)?;
        }
        Ok(())
    }

    /// Works out the logits that follow the last of the `count` tokens just read.
    pub fn predict(&mut self, model: &Model, count: usize) -> Result<()> {
        let packs = model.config.width / PACK;
        let (last, input) =
            (&self.stream[(count - 1) * packs..][..packs], &mut self.input[..packs]);
        normalise(&model.final_norm, last, input)?;
        model.words.apply(input, Finish::Store, None, &mut self.logits)
    }
}
