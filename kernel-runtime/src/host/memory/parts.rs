//! Parts of a slice. Taking one asks nothing of the device.

use super::DeviceSlice;
use super::slice::Words;
use crate::{Error, ErrorKind, Result};
use std::ops::{Bound, Index, IndexMut, Range, RangeBounds};

impl<T> DeviceSlice<T> {
    /// The elements in `range`. `&slice[range]` is the same, but panics where this fails.
    ///
    /// # Errors
    /// If the range runs backwards or past the end.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<&Self> {
        let range = within(range, self.len())?;
        // SAFETY: they are among these elements.
        Ok(unsafe { self.part(range).shared() })
    }

    /// Like [`slice`](Self::slice), for writing.
    ///
    /// # Errors
    /// The same.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<&mut Self> {
        let range = within(range, self.len())?;
        // SAFETY: they are among these elements.
        Ok(unsafe { self.part(range).exclusive() })
    }

    /// Several parts for writing, which one launch or several can use at once.
    ///
    /// # Errors
    /// If a range runs backwards or past the end, or two of them share an element.
    pub fn slices_mut<const N: usize>(
        &mut self,
        ranges: [Range<usize>; N],
    ) -> Result<[&mut Self; N]> {
        check_disjoint(&mut ranges.clone(), self.len())?;
        // SAFETY: they are among these elements, and no two share one.
        Ok(ranges.map(|range| unsafe { self.part(range).exclusive() }))
    }

    /// The first `middle` elements, and the rest.
    ///
    /// # Errors
    /// If `middle` is more than the length.
    pub fn split_at(&self, middle: usize) -> Result<(&Self, &Self)> {
        Ok((self.slice(..middle)?, self.slice(middle..)?))
    }

    /// Like [`split_at`](Self::split_at), for writing.
    ///
    /// # Errors
    /// The same.
    pub fn split_at_mut(&mut self, middle: usize) -> Result<(&mut Self, &mut Self)> {
        self.slices_mut([0..middle, middle..self.len()]).map(Into::into)
    }

    /// Consecutive parts of `len` elements each. The last has what is left.
    ///
    /// # Errors
    /// If `len` is zero.
    pub fn split_chunks(
        &self,
        len: usize,
    ) -> Result<impl ExactSizeIterator<Item = &Self> + DoubleEndedIterator> {
        // SAFETY: they are among these elements.
        Ok(self.cut(len)?.map(|part| unsafe { part.shared() }))
    }

    /// Like [`split_chunks`](Self::split_chunks), for writing. These are parts for the host to
    /// hand out; [`chunks_mut`](Self::chunks_mut) gives one to each thread of a kernel.
    ///
    /// # Errors
    /// The same.
    pub fn split_chunks_mut(
        &mut self,
        len: usize,
    ) -> Result<impl ExactSizeIterator<Item = &mut Self> + DoubleEndedIterator> {
        // SAFETY: they are among these elements, and each comes once.
        Ok(self.cut(len)?.map(|part| unsafe { part.exclusive() }))
    }

    /// How many chunks of `len` there are.
    pub(crate) fn count_chunks(&self, len: usize) -> Result<usize> {
        if len == 0 {
            let message =
                format!("cannot cut {} elements into chunks of 0: give at least 1", self.len());
            return Err(Error::new(ErrorKind::InvalidShape, message));
        }
        Ok(self.len().div_ceil(len))
    }

    fn cut(
        &self,
        len: usize,
    ) -> Result<impl ExactSizeIterator<Item = Words> + DoubleEndedIterator> {
        let starts = (0..self.count_chunks(len)?).map(move |number| number * len);
        Ok(starts.map(move |start| self.part(start..start + len.min(self.len() - start))))
    }

    /// `range` lies within the slice.
    #[inline]
    fn part(&self, range: Range<usize>) -> Words {
        self.words().part(range.start * size_of::<T>(), range.len())
    }
}

#[inline]
fn within(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    if start <= end && end <= len { Ok(start..end) } else { Err(outside(start..end, len)) }
}

#[cold]
fn outside(range: Range<usize>, len: usize) -> Error {
    let why = if range.start.max(range.end) > len { "is past the end" } else { "runs backwards" };
    let message = format!("cannot take {range:?} of {len} elements: the range {why}");
    Error::new(ErrorKind::InvalidShape, message)
}

fn check_disjoint(ranges: &mut [Range<usize>], len: usize) -> Result<()> {
    ranges.iter().try_for_each(|range| within(range.clone(), len).map(drop))?;
    ranges.sort_unstable_by_key(|range| (range.is_empty(), range.start));
    match ranges.array_windows().find(|[a, b]| !b.is_empty() && a.end > b.start) {
        Some([a, b]) => Err(Error::new(
            ErrorKind::InvalidShape,
            format_args!("cannot take both {a:?} and {b:?} for writing: the ranges overlap"),
        )),
        None => Ok(()),
    }
}

/// Any range of `usize`.
#[diagnostic::on_unimplemented(
    message = "a buffer cannot be indexed by `{Self}` on the host",
    label = "expected a range of `usize`, which gives a part",
    note = "its elements are on a device: read one with `.get(index)?`, or all with `.to_vec()?`"
)]
pub trait PartRange {
    /// Its bounds.
    fn ends(&self) -> (Bound<usize>, Bound<usize>);
}

#[diagnostic::do_not_recommend]
impl<R: RangeBounds<usize>> PartRange for R {
    fn ends(&self) -> (Bound<usize>, Bound<usize>) {
        (self.start_bound().cloned(), self.end_bound().cloned())
    }
}

/// As for `[T]`, a range out of bounds panics. [`DeviceSlice::slice`] gives an error instead.
impl<T, R: PartRange> Index<R> for DeviceSlice<T> {
    type Output = Self;

    #[track_caller]
    fn index(&self, range: R) -> &Self {
        match self.slice(range.ends()) {
            Ok(part) => part,
            Err(error) => panic!("{error}"),
        }
    }
}

impl<T, R: PartRange> IndexMut<R> for DeviceSlice<T> {
    #[track_caller]
    fn index_mut(&mut self, range: R) -> &mut Self {
        match self.slice_mut(range.ends()) {
            Ok(part) => part,
            Err(error) => panic!("{error}"),
        }
    }
}
