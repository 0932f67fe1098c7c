//! The poison of a span.

use super::{Access, Span};
use crate::Result;
use crate::poison::{Role, Touch};

impl From<Access> for Role {
    #[inline]
    fn from(access: Access) -> Self {
        if access == Access::Write { Self::Update } else { Self::Read }
    }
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
        self.touch(Role::Read).poison().map_or(Ok(()), |poison| Err(poison.refuse(action)))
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
