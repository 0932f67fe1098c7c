//! What a kernel can be specialised on: its block's shape, and each number in a marked parameter.

use crate::describe::Scalar;
use crate::error::Triple;
use crate::jit::Subject;
use kernel_compiler::ParameterField;
use kernel_compiler::abi::{Assumptions, Sample};

/// The index of the block's shape among the marks. The numbers follow it.
pub(super) const BLOCK: usize = 0;

/// The bits of each mark, or `None` where it is left to the launch.
pub(super) type Values = Vec<Option<u128>>;

pub(super) struct Marks {
    pub kernel: Subject,
    fields: Vec<ParameterField>,
}

impl Marks {
    pub fn of(kernel: Subject) -> Self {
        let marked = kernel.input.options.specialized;
        let mut fields = match marked {
            0 => Vec::new(),
            _ => ParameterField::all(&kernel.input, kernel.param_names.len()),
        };
        fields.retain(|field| marked >> field.param & 1 == 1);
        Self { kernel, fields }
    }

    pub fn count(&self) -> usize {
        1 + self.fields.len()
    }

    /// The bits of a mark in a launch.
    pub fn read(&self, mark: usize, launch: &Sample<'_>) -> u128 {
        let bytes = match mark {
            BLOCK => bytemuck::bytes_of(&launch.geometry.block),
            _ => &launch.parameters[self.fields[mark - 1].range()],
        };
        bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte))
    }

    /// The offset of each aligned `u64` that holds part of a mark, and the bits that do.
    pub fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let bytes = self.fields.iter().flat_map(ParameterField::range);
        bytes.map(|offset| (offset / 8 * 8, 0xff << (offset % 8 * 8)))
    }

    pub fn assume(&self, values: &Values) -> Assumptions {
        let bytes = self.fields.iter().zip(&values[1..]).filter_map(|(field, bits)| {
            Some((field.offset, (*bits)?.to_le_bytes()[..field.range().len()].to_vec()))
        });
        Assumptions { block: values[BLOCK].map(block), bytes: bytes.collect(), is_audited: false }
    }

    pub fn name(&self, mark: usize) -> String {
        if mark == BLOCK {
            return "block_dim()".into();
        }
        let field = &self.fields[mark - 1];
        format!("{}{}", self.kernel.param_names[field.param], field.path)
    }

    /// As in `block_dim() = (16, 16, 1), n = 768`.
    pub fn describe(&self, values: &Values) -> String {
        let known = values.iter().enumerate().filter_map(|(mark, bits)| {
            let value = match mark {
                BLOCK => Triple(block((*bits)?)).to_string(),
                _ => number(self.fields[mark - 1].scalar, (*bits)?),
            };
            Some(format!("{} = {value}", self.name(mark)))
        });
        known.collect::<Vec<_>>().join(", ")
    }
}

fn block(bits: u128) -> [u32; 3] {
    [0, 32, 64].map(|shift| (bits >> shift) as u32)
}

fn number(scalar: Scalar, bits: u128) -> String {
    let unused = 128 - scalar.bits();
    match scalar {
        Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
        Scalar::F64 => format!("{:?}", f64::from_bits(bits as u64)),
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Char => format!("{:?}", char::from_u32(bits as u32).unwrap_or_default()),
        _ if scalar.is_signed() => ((bits << unused).cast_signed() >> unused).to_string(),
        _ => bits.to_string(),
    }
}
