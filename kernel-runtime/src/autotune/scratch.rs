//! The copies that a rehearsal writes in place of the user's elements.

use crate::backend::{Access, Contents, Held, Span};
use crate::{Buffer, Result, Stream};
use kernel_support::sort_by_key;
use std::ptr;

/// A copy lies as its original does within so many bytes, so the same code runs on it.
const ALIGN: usize = 4096;

/// No two overlap.
#[derive(Default)]
pub(super) struct Scratch(Vec<Shadow>);

struct Shadow {
    /// Only kept so that no later allocation is taken for it. It may be in use elsewhere by now.
    original: Held,
    copy: Held,
}

impl Shadow {
    fn overlaps(&self, span: Span<'_>) -> bool {
        let own = self.original.span();
        ptr::eq(own.storage, span.storage)
            && own.offset.max(span.offset) < own.range().end.min(span.range().end)
    }

    /// The copy of a span that lies within the original.
    fn of(&self, span: Span<'_>) -> Option<Span<'_>> {
        let (own, copy) = (self.original.span(), self.copy.span());
        let is_within = own.offset <= span.offset && span.range().end <= own.range().end;
        (self.overlaps(span) && is_within).then(|| Span {
            offset: copy.offset + (span.offset - own.offset),
            bytes: span.bytes,
            ..copy
        })
    }
}

impl Scratch {
    /// Makes one copy hold all of `span`, if any of it has been or will be written. It must still
    /// be borrowed, and `stream` is of its device.
    pub fn cover(&mut self, stream: &Stream, span: Span<'_>, access: Access) -> Result<()> {
        let touched = || self.0.iter().filter(|shadow| shadow.overlaps(span));
        let is_untouched = access == Access::Read && touched().next().is_none();
        if span.bytes == 0 || is_untouched || self.find(span).is_some() {
            return Ok(());
        }
        let ranges = touched().map(|shadow| shadow.original.span().range());
        let all = ranges.fold(span.range(), |all, it| all.start.min(it.start)..all.end.max(it.end));
        let original = Span { offset: all.start, bytes: all.len(), ..span };
        let room = Buffer::<u8>::new(stream, all.len() + ALIGN, Contents::Unset)?;
        let offset = original.address().wrapping_sub(room.span().address()) as usize % ALIGN;
        let copy = Span { offset, bytes: all.len(), ..room.span() }.hold();
        let merged = Shadow { original: original.hold(), copy };
        let place = |span| merged.of(span).expect("the copy was made to hold it");
        for part in self.untouched(span) {
            stream.copy_span(part, place(part))?;
        }
        for older in touched() {
            stream.copy_span(older.copy.span(), place(older.original.span()))?;
        }
        self.0.retain(|shadow| !shadow.overlaps(span));
        self.0.push(merged);
        Ok(())
    }

    /// The parts of `span` that have no copy.
    pub fn untouched<'a>(&self, span: Span<'a>) -> Vec<Span<'a>> {
        let copied = self.0.iter().filter(|shadow| shadow.overlaps(span));
        let mut copied: Vec<_> = copied.map(|shadow| shadow.original.span().range()).collect();
        sort_by_key(&mut copied, |range| range.start);
        let starts = [span.offset].into_iter().chain(copied.iter().map(|range| range.end));
        let ends = copied.iter().map(|range| range.start).chain([span.range().end]);
        let gaps = starts.zip(ends).filter(|(start, end)| start < end);
        gaps.map(|(offset, end)| Span { offset, bytes: end - offset, ..span }).collect()
    }

    /// The copy of a span that has been [covered](Self::cover), if it has one.
    pub fn find(&self, span: Span<'_>) -> Option<Span<'_>> {
        self.0.iter().find_map(|shadow| shadow.of(span))
    }
}
