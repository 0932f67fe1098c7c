//! What a kernel asks of a device, which is known without lowering anything.

use super::Reached;
use crate::abi::SHARED_ALIGN;
use crate::deep_stack;
use crate::description::{Input, Native, Need};
use kernel_support::digest::Digest;
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::TypeId;

/// The sum of the needs of every function that a kernel reaches.
#[derive(Default)]
pub struct Needs {
    /// Whether its threads may wait for each other, or share memory.
    pub cooperates: bool,
    /// Whether it has a `println!` or one of its kin.
    pub prints: bool,
    /// The size of its arrays of fixed length. The dynamic one comes after them.
    pub static_shared_bytes: usize,
    pub dynamic_shared_sites: FxHashSet<TypeId>,
    /// The functions that only some GPUs have a form of.
    pub without_fallback: Vec<Native>,
    /// Where each array of fixed length starts.
    pub(crate) shared_offsets: FxHashMap<TypeId, usize>,
}

impl Needs {
    pub fn of(input: &Input) -> Self {
        Reached::by(input).needs
    }

    /// With the [fingerprint](Reached::fingerprint), from the same walk.
    pub fn with_fingerprint(input: &Input) -> (Self, Option<Digest>) {
        let mut reached = Reached::by(input);
        // Reading a constant may put it on the stack.
        let fingerprint = deep_stack::run(|| reached.fingerprint(input));
        (reached.needs, fingerprint.ok().flatten().flatten())
    }

    pub(super) fn add(&mut self, need: Need) {
        match need {
            Need::Cooperation => self.cooperates = true,
            Need::Printing => self.prints = true,
            Need::Shared { site, bytes, .. } => {
                self.cooperates = true;
                self.shared_offsets.entry(site).or_insert_with(|| {
                    let start = self.static_shared_bytes;
                    let padded = bytes.checked_next_multiple_of(SHARED_ALIGN);
                    self.static_shared_bytes = start.saturating_add(padded.unwrap_or(usize::MAX));
                    start
                });
            }
            Need::DynamicShared { site } => {
                self.cooperates = true;
                self.dynamic_shared_sites.insert(site);
            }
        }
    }
}
