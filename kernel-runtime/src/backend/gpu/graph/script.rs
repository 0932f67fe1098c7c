//! A graph's work as plain data, which can be compared.

use crate::backend::gpu::Loaded;
use crate::backend::gpu::launch::set_tag;
use crate::backend::gpu::mailbox::REPLAYED;
use crate::launch::Geometry;
use crate::link::LaunchTag;
use crate::vendor::{Node, Transfer};
use std::mem::discriminant;
use std::ops::Range;

#[derive(Default)]
pub(super) struct Script {
    pub steps: Vec<Step>,
    /// The launches' parameter blocks, end to end.
    pub blocks: Vec<u64>,
}

#[derive(Clone)]
pub(super) enum Step {
    Launch {
        loaded: &'static Loaded,
        geometry: Geometry,
        block: Range<usize>,
    },
    /// With the serial numbers of its storages. A driver looks up the allocations behind these
    /// addresses, so it must hear of a new one even at the same address.
    Transfer(Transfer, [u64; 2]),
}

impl Script {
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
                let tag = LaunchTag { sink, kernel: loaded.number, sequence: REPLAYED };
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

    /// Whether updating nodes can turn one into the other.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        let kind = |step: &Step| match step {
            Step::Launch { .. } => None,
            Step::Transfer(transfer, _) => Some(discriminant(transfer)),
        };
        self.steps.len() == other.steps.len()
            && self.steps.iter().map(kind).eq(other.steps.iter().map(kind))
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
