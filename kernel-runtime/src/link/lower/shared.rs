//! Where a leaf's shared memory is.
//!
//! All of it is one `extern __shared__` array, which the launch sizes. That can pass 48 KiB, and
//! has no initialiser, so the compilers cannot fold away a load of what nothing wrote.

use super::{Body, Lowered};
use crate::link::describe::{Function, Need};

impl Body<'_> {
    /// What `$S` stands for: the offset of the array that `leaf` needs.
    pub(super) fn shared_offset(&self, leaf: &Function) -> Lowered<usize> {
        let needs = &self.linker.needs;
        let offset = leaf.needs.iter().find_map(|need| match need {
            Need::Shared { site, .. } => needs.shared_offsets.get(site).copied(),
            Need::DynamicShared { .. } => Some(needs.static_shared_bytes),
            _ => None,
        });
        offset.map_or_else(|| self.bug("a leaf names shared memory that it lacks"), Ok)
    }

    /// What `$B` stands for: the size of that array.
    pub(super) fn shared_bytes(&self, leaf: &Function) -> Lowered<usize> {
        let bytes = leaf.needs.iter().find_map(|need| match need {
            Need::Shared { bytes, .. } => Some(*bytes),
            _ => None,
        });
        bytes.map_or_else(|| self.bug("a leaf names a size that it lacks"), Ok)
    }
}
