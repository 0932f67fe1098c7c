//! Rankings in the disk cache.

use super::report::{Basis, Ranking, Trial};
use crate::Device;
use kernel_support::cache::{self, EntryKind};
use kernel_support::digest::Digest;
use kernel_support::record::{Reader, Writer};
use std::time::Duration;

/// It is part of the key, so an entry in another format is never found.
const FORMAT: &str = concat!("tuning 1, ", env!("CARGO_PKG_VERSION"));

/// `code` stands for all that the candidates run, and `class` for the problem's size.
pub(super) fn key(device: &Device, code: Digest, class: u64) -> Digest {
    let mut key = Writer::default();
    key.text(FORMAT).text(device.backend().name()).text(device.name()).digest(code).number(class);
    Digest::of(&[&device.identify(&mut key).0])
}

pub(super) fn store(key: &Digest, ranking: &Ranking) {
    let mut entry = Writer::default();
    entry.number(ranking.size);
    for trial in &ranking.trials {
        let nanoseconds = trial.time.map_or(0, |time| time.as_nanos() as u64 + 1);
        entry.number(trial.candidate as u64).text(&trial.choice).number(nanoseconds);
        entry.text(trial.failure.as_deref().unwrap_or_default());
    }
    cache::put(EntryKind::Tuning, key, &entry.0);
}

/// The ranking of `count` candidates, if there is one.
pub(super) fn load(key: &Digest, count: usize) -> Option<Ranking> {
    let entry = cache::get(EntryKind::Tuning, key)?;
    let mut entry = Reader(&entry);
    let size = entry.number()?;
    let trial = |_| {
        Some(Trial {
            candidate: entry.number().filter(|&candidate| candidate < count)?,
            choice: entry.text()?.into(),
            time: entry.number::<u64>()?.checked_sub(1).map(Duration::from_nanos),
            failure: Some(entry.text()?.to_owned()).filter(|why| !why.is_empty()),
        })
    };
    Some(Ranking {
        trials: (0..count).map(trial).collect::<Option<_>>()?,
        size,
        basis: Basis::Timed,
    })
}
