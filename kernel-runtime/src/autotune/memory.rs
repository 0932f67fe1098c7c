//! What one `tune!` remembers within a process.

use super::Tuned;
use super::report::{Basis, Ranking};
use super::size::{Size, mix};
use crate::Device;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::any::TypeId;
use std::hash::BuildHasher;
use std::sync::Arc;

/// So many sizes of a class are each checked by a trial. After that, one stands for all that the
/// same powers of two divide.
const CHECKED_SIZES: usize = 32;
/// With more choices than this, it starts again. The disk still has the rankings.
const MOST_CHOICES: usize = 4096;

/// One use of a `tune!`.
pub(super) struct Keys {
    /// Of the instance, the device and the candidates that are valid.
    setting: u64,
    pub size: Size,
}

impl Keys {
    pub fn new(instance: TypeId, device: &Device, candidates: u64, size: Size) -> Self {
        let instance = FxBuildHasher.hash_one(instance);
        Self { setting: mix(mix(candidates, device.id() as u64), instance), size }
    }

    fn exact(&self) -> u64 {
        mix(self.setting, self.size.exact)
    }

    fn class(&self) -> u64 {
        mix(self.setting, self.size.class)
    }

    fn alignment(&self) -> u64 {
        mix(self.class(), self.size.alignment)
    }
}

pub(super) struct Memory {
    choices: FxHashMap<u64, Tuned>,
    /// Each with the number of sizes that have been checked against it.
    rankings: FxHashMap<u64, (Arc<Ranking>, usize)>,
}

impl Memory {
    pub const fn new() -> Self {
        Self {
            choices: FxHashMap::with_hasher(FxBuildHasher),
            rankings: FxHashMap::with_hasher(FxBuildHasher),
        }
    }

    pub fn choice(&self, keys: &Keys) -> Option<Tuned> {
        self.choices.get(&keys.exact()).or_else(|| self.choices.get(&keys.alignment())).cloned()
    }

    pub fn ranking(&self, keys: &Keys) -> Option<Arc<Ranking>> {
        self.rankings.get(&keys.class()).map(|(ranking, _)| ranking.clone())
    }

    pub fn remember(&mut self, keys: &Keys, tuned: &Tuned) {
        if tuned.ranking.basis == Basis::DataNotReady {
            return;
        } else if self.choices.len() >= MOST_CHOICES {
            *self = Self::new();
        }
        let checked = self.rankings.get(&keys.class()).map_or(0, |(_, checked)| *checked);
        self.rankings.insert(keys.class(), (tuned.ranking.clone(), checked + 1));
        let key = if checked < CHECKED_SIZES { keys.exact() } else { keys.alignment() };
        self.choices.insert(key, Tuned { was_timed_now: false, ..tuned.clone() });
    }
}
