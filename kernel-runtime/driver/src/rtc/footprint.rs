//! What a compiler says that its code takes of a GPU.

use super::Image;
use crate::Vendor;

/// Sizes are in bytes.
pub struct Footprint {
    pub registers: usize,
    pub shared: usize,
    pub local: usize,
    pub spilled: usize,
}

impl Image {
    /// PTX has none, since the driver allots its registers.
    pub fn usage(&self, vendor: Vendor) -> Option<Footprint> {
        match vendor {
            Vendor::Cuda => from_ptxas(&self.log),
            Vendor::Hip => from_metadata(&self.code),
        }
    }
}

/// The log has a line for the kernel, and one for each function that was not inlined.
fn from_ptxas(log: &str) -> Option<Footprint> {
    let counts = |unit: &'static str| {
        let before = log.match_indices(unit).filter_map(|(at, _)| log[..at].rsplit(' ').next());
        before.filter_map(|number| number.parse::<usize>().ok())
    };
    let stacks = counts(" bytes stack frame").chain(counts(" bytes cumulative stack size"));
    Some(Footprint {
        registers: counts(" registers").max()?,
        shared: counts(" bytes smem").sum(),
        local: stacks.max()?,
        spilled: counts(" bytes spill stores").sum(),
    })
}

/// A code object has a note in MessagePack, with one map for its one kernel.
fn from_metadata(code: &[u8]) -> Option<Footprint> {
    let field = |key: &str| {
        let key = [&[0xa0 | key.len() as u8], key.as_bytes()].concat();
        let at = code.windows(key.len()).position(|window| window == key)?;
        let (&tag, rest) = code[at + key.len()..].split_first()?;
        let digits = match tag {
            ..0x80 => return Some(tag.into()),
            0xcc..=0xce => rest.get(..1 << (tag - 0xcc))?,
            _ => return None,
        };
        Some(digits.iter().fold(0, |number, &digit| number << 8 | usize::from(digit)))
    };
    Some(Footprint {
        registers: field(".vgpr_count")?,
        shared: field(".group_segment_fixed_size")?,
        local: field(".private_segment_fixed_size")?,
        spilled: field(".vgpr_spill_count")? * 4,
    })
}
