//! Which bytes a kernel's panic has spoiled, and how that spreads. One rule serves every backend:
//! the CPU applies it after each piece of work, and a GPU's queue once it sees that work end.

use super::{DeviceSlice, Span};
use crate::backend::lock;
use crate::divert::Work;
use crate::launch::Access;
use crate::{Error, Result};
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

    /// Whether someone has been [refused](Span::vouch) because of it.
    pub fn has_refused(&self) -> bool {
        self.0.has_refused.load(Relaxed)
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

impl From<Access> for Role {
    #[inline]
    fn from(access: Access) -> Self {
        if access == Access::Write { Self::Update } else { Self::Read }
    }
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
    fn set(self, poison: Option<&Poison>) {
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

/// Whether any has poison that work in flight does not overwrite. It waits only for those that have some.
pub(crate) fn any_is_poisoned<'a>(spans: impl Iterator<Item = Span<'a>>) -> Result<bool> {
    let has_poison = |span: &Span<'_>| span.touch(Role::Read).poison().is_some();
    for span in spans.filter(has_poison) {
        span.settle(Access::Read)?;
        if has_poison(&span) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl<'a> Span<'a> {
    #[inline(always)]
    pub fn touch(self, role: Role) -> Touch<'a> {
        Touch { map: &self.storage.poison, start: self.offset, end: self.range().end, role }
    }

    /// Fails if it is poisoned. The work that writes it must have been seen to end.
    pub fn vouch(self, action: &str) -> Result<()> {
        let Some(poison) = self.touch(Role::Read).poison() else { return Ok(()) };
        poison.0.has_refused.store(true, Relaxed);
        Err(poison.explained(&format!("cannot {action} elements that are poisoned")))
    }

    /// Like [`Self::vouch`], for work that does not wait to find out. It waits only if the span has
    /// poison now, which work in flight may yet overwrite.
    pub fn vouch_so_far(self, action: &str) -> Result<()> {
        if any_is_poisoned([self].into_iter())? { self.vouch(action) } else { Ok(()) }
    }

    /// Takes its poison away, once the work that uses it has ended.
    pub fn clear_poison(self) -> Result<()> {
        self.settle(Access::Write).map(|()| self.touch(Role::Overwrite).set(None))
    }
}

impl<T> DeviceSlice<T> {
    /// Accepts the elements as they are, after a panic has *poisoned* them. It waits for the work
    /// that uses them.
    ///
    /// A launch that panics poisons its outputs, and work that reads poisoned elements poisons what
    /// it writes. Reading them on the host is an `Err` until they are overwritten or accepted.
    ///
    /// ```
    /// use kernel_runtime::prelude::*;
    ///
    /// #[gpu_kernel]
    /// fn share(among: &[u32], out: &mut [u32]) {
    ///     let i = global_idx().x;
    ///     out[i] = 12 / among[i];
    /// }
    ///
    /// let device = Device::best()?;
    /// let (among, mut out) = (device.upload(&[3, 0])?, device.zeros(2)?);
    /// let _ = launch!(share, 1, 2, (&among, &mut out));
    /// assert!(out.to_vec().unwrap_err().to_string().contains("divide by zero"));
    /// out.clear_poison();
    /// assert_eq!(out.to_vec()?, [4, 0]);
    /// # Ok::<(), kernel_runtime::Error>(())
    /// ```
    pub fn clear_poison(&mut self) {
        // If the driver fails, the poison stays, and the next read says so.
        let _ = Work::ClearPoison(self.span()).submit();
    }
}
