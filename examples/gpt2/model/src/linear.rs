//! A matrix of weights on the device, in either precision, and its bias.

use crate::kernels::embedding::embed;
use crate::kernels::matmul::{Finish, multiply};
use crate::kernels::pack::{Bytes, Matrix, PACK, Pack, SCALED_TOGETHER};
use kernel_runtime::{Result, prelude::*};

/// How the matrices are stored. All arithmetic is in `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// As they are.
    F32,
    /// A byte for each weight, and a scale for every 32.
    Int8,
}

pub(crate) enum Linear {
    F32(Matrix<Pack>),
    Int8(Matrix<Bytes>),
}

impl Linear {
    /// `rows` has a row for each number of `bias`.
    pub fn new(device: &Device, rows: &[f32], bias: &[f32], precision: Precision) -> Result<Self> {
        let bias = device.upload(bias)?;
        Ok(match precision {
            Precision::F32 => {
                let (packs, scales) = (upload_packs(device, rows)?, device.zeros(0)?);
                Self::F32(Matrix { packs, scales, bias })
            }
            Precision::Int8 => {
                let (bytes, scales) = quantise(rows);
                let (packs, scales) = (device.upload(&bytes)?, device.upload(&scales)?);
                Self::Int8(Matrix { packs, scales, bias })
            }
        })
    }

    pub fn apply(
        &self,
        input: &DeviceSlice<Pack>,
        finish: Finish,
        first_row: Option<&DeviceSlice<u32>>,
        output: &mut DeviceSlice<f32>,
    ) -> Result<()> {
        match self {
            Self::F32(matrix) => multiply(matrix, input, finish, first_row, output),
            Self::Int8(matrix) => multiply(matrix, input, finish, first_row, output),
        }
    }

    pub fn embed(
        &self,
        tokens: &DeviceSlice<u32>,
        position: &DeviceSlice<u32>,
        places: &DeviceSlice<Pack>,
        output: &mut DeviceSlice<Pack>,
    ) -> Result<()> {
        match self {
            Self::F32(matrix) => embed(matrix, tokens, position, places, output),
            Self::Int8(matrix) => embed(matrix, tokens, position, places, output),
        }
    }
}

pub(crate) fn upload_packs(device: &Device, numbers: &[f32]) -> Result<Buffer<Pack>> {
    let mut packs = device.zeros(numbers.len() / PACK)?;
    packs.cast_mut()?.copy_from_slice(numbers)?;
    Ok(packs)
}

/// Scales each block so that its largest weight is ±127.
fn quantise(weights: &[f32]) -> (Vec<Bytes>, Vec<f32>) {
    let (mut bytes, mut scales) = (Vec::new(), Vec::new());
    for block in weights.chunks(SCALED_TOGETHER) {
        let largest = block.iter().fold(0.0, |largest, weight| weight.abs().max(largest));
        let scale = largest / 127.0;
        let to_byte = |weight: f32| (weight / scale).round() as i8;
        bytes.extend(block.as_chunks().0.iter().map(|pack| Vector::new(pack.map(to_byte))));
        scales.push(scale);
    }
    (bytes, scales)
}
