//! A graph's work as plain data, which can be compared.

use crate::backend::Span;
use crate::backend::gpu::launch::set_tag;
use crate::backend::gpu::memory::{Memory, Origin};
use crate::jit::Loaded;
use kernel_compiler::abi::{Geometry, LaunchTag};
use kernel_driver::{Node, Transfer, Vendor};
use std::mem::discriminant;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Chain {
    pub steps: Vec<Step>,
    /// The launches' parameter blocks, end to end.
    pub blocks: Vec<u64>,
}

#[derive(Clone)]
pub(super) enum Step {
    Launch { loaded: &'static Loaded, geometry: Geometry, block: Range<usize> },
    Transfer(Transfer, [End; 2]),
}

/// The allocation at one end of a transfer. A driver looks it up by its address, so it must hear of
/// a new one even at the same address.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct End {
    serial: u64,
    kind: Option<Origin>,
}

impl End {
    pub fn of(Span { storage, .. }: Span<'_>) -> Self {
        Self { serial: storage.serial, kind: storage.on_gpu().and_then(Memory::kind) }
    }

    /// A node keeps to the kind of allocation that it was built for.
    fn can_become(self, other: Self) -> bool {
        self == other || (self.kind.is_some() && self.kind == other.kind)
    }
}

impl Chain {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.blocks.clear();
    }

    /// Makes this the same as `other`, in the room that it has.
    pub fn copy(&mut self, other: &Self) {
        self.steps.clone_from(&other.steps);
        self.blocks.clone_from(&other.blocks);
    }

    /// Tags the launches, so that their panics go to `sink`.
    pub fn report_to(&mut self, sink: u64) {
        for step in &self.steps {
            if let Step::Launch { loaded, block, .. } = step {
                let tag = LaunchTag { sink, suspects: 0, kernel: loaded.number };
                set_tag(&mut self.blocks[block.clone()], tag);
            }
        }
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        match &self.steps[index] {
            Step::Launch { loaded, geometry, block } => Node::Launch {
                function: &loaded.function,
                grid: geometry.grid,
                block: geometry.block,
                shared_bytes: geometry.shared_bytes,
                parameters: bytemuck::cast_slice(&self.blocks[block.clone()]),
            },
            Step::Transfer(transfer, _) => Node::Transfer(*transfer),
        }
    }

    /// Whether updating its nodes can turn this into `other`.
    pub fn can_become(&self, other: &Self, vendor: Vendor) -> bool {
        let is_alike = |steps| match steps {
            // HIP checks a new block against the node's old function, and its refusal looks like
            // a lost device.
            (&Step::Launch { loaded, .. }, &Step::Launch { geometry, .. }) => {
                let most = loaded.function.max_threads_per_block();
                vendor == Vendor::Cuda || geometry.block_threads() <= most.into()
            }
            (&Step::Transfer(own, [from, to]), &Step::Transfer(theirs, ends)) => {
                discriminant(&own) == discriminant(&theirs)
                    && from.can_become(ends[0])
                    && to.can_become(ends[1])
            }
            _ => false,
        };
        self.steps.len() == other.steps.len() && self.steps.iter().zip(&other.steps).all(is_alike)
    }

    pub fn differs_at(&self, index: usize, other: &Self) -> bool {
        match (&self.steps[index], &other.steps[index]) {
            (
                Step::Launch { loaded, geometry, block },
                Step::Launch { loaded: their_code, geometry: their_geometry, block: their_block },
            ) => {
                loaded.number != their_code.number
                    || geometry != their_geometry
                    || self.blocks[block.clone()] != other.blocks[their_block.clone()]
            }
            (Step::Transfer(own, storages), Step::Transfer(theirs, their_storages)) => {
                (own, storages) != (theirs, their_storages)
            }
            _ => true,
        }
    }
}
