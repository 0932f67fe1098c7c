//! Reads a model's configuration, tokenizer and weights.

use crate::{Text, files};
use anyhow::{Context, Error, Result, bail, ensure};
use gpt2_model::{Config, Model, Precision};
use kernel_runtime::{Device, bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::fs;

/// A pretrained model, whose weights are fetched and read only by [`Self::load`].
pub struct Checkpoint {
    name: String,
    pub config: Config,
    /// The token with which the model ends a text.
    pub end_of_text: Option<u32>,
    pub text: Text,
}

#[derive(Deserialize)]
struct Settings {
    vocab_size: usize,
    n_positions: usize,
    n_embd: usize,
    n_head: usize,
    n_layer: usize,
    layer_norm_epsilon: f32,
    eos_token_id: Option<u32>,
}

impl Checkpoint {
    /// `name` is a folder, or a model on the hub.
    pub fn open(name: &str) -> Result<Self> {
        let settings = read(name, "config.json", parse_settings)?;
        let config = Config {
            vocabulary: settings.vocab_size,
            context: settings.n_positions,
            width: settings.n_embd,
            heads: settings.n_head,
            layers: settings.n_layer,
            epsilon: settings.layer_norm_epsilon,
        };
        config.check().map_err(Error::from_boxed)?;
        let text = read(name, "tokenizer.json", Text::parse)?;
        Ok(Self { name: name.into(), config, end_of_text: settings.eos_token_id, text })
    }

    /// Puts the weights on `device`.
    pub fn load(&self, device: &Device, precision: Precision) -> Result<Model> {
        read(&self.name, "model.safetensors", |bytes| {
            let file = SafeTensors::deserialize(bytes).context(DAMAGED)?;
            let tensors = |name: &str, shape: &[usize]| Ok(numbers(&file, name, shape)?);
            Model::load(device, self.config, precision, &tensors).map_err(Error::from_boxed)
        })
    }
}

pub(crate) const DAMAGED: &str = "it is damaged, so delete it and fetch it again";

/// Every error names the file.
fn read<T>(model: &str, file: &str, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let path = files::find(model, file)?;
    let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&bytes).with_context(|| format!("cannot load {}", path.display()))
}

fn parse_settings(bytes: &[u8]) -> Result<Settings> {
    let all: Map<String, Value> = serde_json::from_slice(bytes).context(DAMAGED)?;
    // Any other value would load, and give wrong text.
    for (name, supported) in [
        ("model_type", json!("gpt2")),
        ("activation_function", json!("gelu_new")),
        ("scale_attn_weights", json!(true)),
        ("scale_attn_by_inverse_layer_idx", json!(false)),
        ("tie_word_embeddings", json!(true)),
    ] {
        let value = all.get(name).unwrap_or(&supported);
        ensure!(*value == supported, "its {name} is {value}, and only {supported} is supported");
    }
    Ok(serde_json::from_value(all.into())?)
}

fn numbers(file: &SafeTensors, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
    let tensor = file.tensor(name).or_else(|_| file.tensor(&format!("transformer.{name}")));
    let Ok(tensor) = tensor else { bail!("it has no tensor {name}, which config.json calls for") };
    let (found, bytes) = (tensor.shape(), tensor.data());
    ensure!(found == shape, "{name} has the shape {found:?}, but config.json calls for {shape:?}");
    let halves = bytes.as_chunks().0.iter();
    let numbers: Vec<f32> = match tensor.dtype() {
        Dtype::F32 => bytes.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect(),
        Dtype::F16 => halves.map(|&x| f16::from_le_bytes(x).to_f32()).collect(),
        Dtype::BF16 => halves.map(|&x| bf16::from_le_bytes(x).to_f32()).collect(),
        other => bail!("{name} holds {other}, and only F32, F16 and BF16 are supported"),
    };
    ensure!(numbers.iter().all(|x| x.is_finite()), "{name} is not all finite: {DAMAGED}");
    Ok(numbers)
}
