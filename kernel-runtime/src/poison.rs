//! Which bytes a kernel's panic has spoiled, and how that spreads. One rule serves every backend:
//! the CPU applies it after each piece of work, and a GPU's queue once it sees that work end.

use crate::Error;
use kernel_support::lock;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex};

/// One panic, shared by all the bytes that it has spoiled.
#[derive(Clone)]
pub(crate) struct Poison(Arc<Cause>);

struct Cause {
    panic: Error,
    has_refused: AtomicBool,
}

impl Poison {
    pub fn new(panic: Error) -> Self {
        Self(Arc::new(Cause { panic, has_refused: false.into() }))
    }

    pub fn panic(&self) -> &Error {
        &self.0.panic
    }

    /// Whether anything but this value still has it.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Whether someone has been [refused](Self::refuse) because of it.
    pub fn has_refused(&self) -> bool {
        self.0.has_refused.load(Relaxed)
    }

    /// The error for one who wanted to do `action` to poisoned elements.
    pub fn refuse(&self, action: &str) -> Error {
        self.0.has_refused.store(true, Relaxed);
        self.explained(&format!("cannot {action} elements that are poisoned"))
    }

    /// `problem` says what happened to poisoned elements.
    pub fn explained(&self, problem: &str) -> Error {
        self.panic().reworded(format!(
            "{problem}, since {}\n  \
             help: overwrite them with `fill` or a copy, or accept them with `clear_poison`",
            self.panic()
        ))
    }
}

/// The poisoned stretches of one allocation.
#[derive(Default)]
pub(crate) struct PoisonMap {
    has_any: AtomicBool,
    /// The end and the poison of each, by its start. None is empty, and no two overlap.
    stretches: Mutex<BTreeMap<usize, (usize, Poison)>>,
}

impl PoisonMap {
    #[inline]
    pub fn has_any(&self) -> bool {
        self.has_any.load(Acquire)
    }
}

/// What a piece of work does to some bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Read,
    /// It may read and write any of them, as a kernel may its outputs.
    Update,
    /// It writes all of them, and reads none.
    Overwrite,
}

/// One operand of a piece of work.
#[derive(Clone, Copy)]
pub(crate) struct Touch<'a> {
    pub map: &'a PoisonMap,
    pub start: usize,
    pub end: usize,
    pub role: Role,
}

impl Touch<'_> {
    /// For work that failed, and so may have left any of the old bytes.
    pub fn in_doubt(self) -> Self {
        if self.role == Role::Overwrite { Self { role: Role::Update, ..self } } else { self }
    }

    fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.map, other.map) && self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        std::ptr::eq(self.map, other.map) && self.start < other.end && other.start < self.end
    }

    fn without(self, other: Self) -> impl Iterator<Item = Self> {
        let (start, end) = if self.overlaps(other) { (other.start, other.end) } else { (0, 0) };
        let parts = [Self { end: start, ..self }, Self { start: end.max(self.start), ..self }];
        parts.into_iter().filter(|it| it.start < it.end)
    }

    /// The poison of its first spoiled byte.
    pub fn poison(self) -> Option<Poison> {
        let Self { map, start, end, .. } = self;
        if !map.has_any() || start == end {
            return None;
        }
        let stretches = lock(&map.stretches);
        let before = stretches.range(..start).next_back().filter(|(_, (end, _))| *end > start);
        before.or_else(|| stretches.range(start..end).next()).map(|(_, (_, it))| it.clone())
    }

    /// Gives all its bytes this poison, or none.
    pub fn set(self, poison: Option<&Poison>) {
        let Self { map, start, end, .. } = self;
        if start == end || poison.is_none() && !map.has_any() {
            return;
        }
        let mut stretches = lock(&map.stretches);
        for cut in [start, end] {
            if let Some((_, (old_end, old))) = stretches.range_mut(..cut).next_back()
                && *old_end > cut
            {
                let rest = (std::mem::replace(old_end, cut), old.clone());
                stretches.insert(cut, rest);
            }
        }
        stretches.extract_if(start..end, |_, _| true).for_each(drop);
        stretches.extend(poison.map(|poison| (start, (end, poison.clone()))));
        map.has_any.store(!stretches.is_empty(), Release);
    }
}

/// Accounts for a piece of work that has ended, with its `own` panic if any. All earlier work on
/// its operands must have been accounted for.
#[inline]
pub(crate) fn spread<'a>(touches: impl Iterator<Item = Touch<'a>> + Clone, own: Option<&Poison>) {
    if own.is_none() && !touches.clone().any(|touch| touch.map.has_any()) {
        return;
    }
    // A spoiled input comes first, since it is the likely cause of the work's own panic.
    let inherited = touches.clone().filter(|it| it.role != Role::Overwrite).find_map(Touch::poison);
    touches.filter(|it| it.role != Role::Read).for_each(|it| it.set(inherited.as_ref().or(own)));
}

/// Follows [`spread`] backwards. It replaces the `bytes` after a piece of work by those before it whose
/// poison would reach them, and says whether the work's own panic would.
pub(crate) fn trace<'a>(
    bytes: &mut Vec<Touch<'a>>,
    work: impl Iterator<Item = Touch<'a>> + Clone,
) -> bool {
    let is_wanted = |it: Touch<'_>| bytes.iter().any(|wanted| wanted.overlaps(it));
    if !work.clone().any(|it| it.role != Role::Read && is_wanted(it)) {
        return false;
    }
    for touch in work {
        if touch.role == Role::Overwrite {
            *bytes = bytes.iter().flat_map(|it| it.without(touch)).collect();
        } else if !bytes.iter().any(|it| it.contains(touch)) {
            bytes.push(touch);
        }
    }
    true
}
