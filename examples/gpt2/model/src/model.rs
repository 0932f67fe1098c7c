//! A model's weights, by the names that its checkpoints give them.

use crate::kernels::layer_norm::Norm;
use crate::kernels::pack::Pack;
use crate::linear::{Linear, upload_packs};
use crate::{Config, Precision, Result, Tensors};
use kernel_runtime::prelude::*;

/// GPT-2's weights, on one device.
pub struct Model {
    pub(crate) device: Device,
    pub(crate) config: Config,
    /// It turns tokens into numbers at the start, and numbers into logits at the end.
    pub(crate) words: Linear,
    pub(crate) places: Buffer<Pack>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) final_norm: Norm,
}

pub(crate) struct Layer {
    pub attention_norm: Norm,
    pub query_key_value: Linear,
    pub attention_out: Linear,
    pub network_norm: Norm,
    pub widen: Linear,
    pub narrow: Linear,
}

impl Model {
    /// Asks `tensors` for each weight, and uploads it.
    pub fn load(
        device: &Device,
        config: Config,
        precision: Precision,
        tensors: Tensors,
    ) -> Result<Self> {
        config.check()?;
        let Config { vocabulary, context, width, epsilon, .. } = config;
        let packs = |name: &str, shape: &[usize]| -> Result<_> {
            Ok(upload_packs(device, &tensors(name, shape)?)?)
        };
        let norm = |name: &str| -> Result<_> {
            let gain = packs(&format!("{name}.weight"), &[width])?;
            Ok(Norm { gain, bias: packs(&format!("{name}.bias"), &[width])?, epsilon })
        };
        let linear = |name: &str, inputs, outputs| -> Result<_> {
            let rows = transpose(&tensors(&format!("{name}.weight"), &[inputs, outputs])?, outputs);
            let bias = tensors(&format!("{name}.bias"), &[outputs])?;
            Ok(Linear::new(device, &rows, &bias, precision)?)
        };
        let layer = |number| -> Result<_> {
            Ok(Layer {
                attention_norm: norm(&format!("h.{number}.ln_1"))?,
                query_key_value: linear(&format!("h.{number}.attn.c_attn"), width, 3 * width)?,
                attention_out: linear(&format!("h.{number}.attn.c_proj"), width, width)?,
                network_norm: norm(&format!("h.{number}.ln_2"))?,
                widen: linear(&format!("h.{number}.mlp.c_fc"), width, 4 * width)?,
                narrow: linear(&format!("h.{number}.mlp.c_proj"), 4 * width, width)?,
            })
        };
        let words = tensors("wte.weight", &[vocabulary, width])?;
        Ok(Self {
            device: device.clone(),
            config,
            words: Linear::new(device, &words, &vec![0.0; vocabulary], precision)?,
            places: packs("wpe.weight", &[context, width])?,
            layers: (0..config.layers).map(layer).collect::<Result<_>>()?,
            final_norm: norm("ln_f")?,
        })
    }
}

/// Checkpoints have a column for each output.
fn transpose(numbers: &[f32], columns: usize) -> Vec<f32> {
    let mut transposed = Vec::with_capacity(numbers.len());
    for column in 0..columns {
        transposed.extend(numbers[column..].iter().step_by(columns));
    }
    transposed
}
