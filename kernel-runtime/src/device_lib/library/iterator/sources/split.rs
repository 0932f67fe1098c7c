//! The iterators over the pieces of a slice that a closure marks out.

use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::model::{from_model, model, model_mut, models};
use crate::device_lib::library::slice::unchecked::{mutable, part};
use kernel_macros::gpu_library;
use std::slice::{
    ChunkBy, ChunkByMut, RSplit, RSplitMut, RSplitN, RSplitNMut, Split, SplitInclusive,
    SplitInclusiveMut, SplitMut, SplitN, SplitNMut,
};

/// The model of them all.
#[gpu_library]
pub struct Splitting<'a, T, F> {
    rest: &'a [T],
    test: F,
    /// How many more pieces `splitn` and `rsplitn` may give.
    limit: usize,
    is_done: bool,
}

#[gpu_library]
fn splitting<T, F>(slice: &[T], test: F, limit: usize) -> Splitting<'_, T, F> {
    Splitting { rest: slice, test, limit, is_done: false }
}

/// For the iterators that drop no separator, and so give no empty piece.
#[gpu_library]
fn splitting_after<T, F>(slice: &[T], test: F) -> Splitting<'_, T, F> {
    Splitting { rest: slice, test, limit: 0, is_done: slice.len() == 0 }
}

#[gpu_library(SliceSplitTwins)]
impl<T> [T] {
    fn split<F: FnMut(&T) -> bool>(&self, is_separator: F) -> Split<'_, T, F> {
        from_model(splitting(self, is_separator, 0))
    }

    fn split_mut<F: FnMut(&T) -> bool>(&mut self, is_separator: F) -> SplitMut<'_, T, F> {
        from_model(splitting(self, is_separator, 0))
    }

    fn split_inclusive<F: FnMut(&T) -> bool>(&self, is_separator: F) -> SplitInclusive<'_, T, F> {
        from_model(splitting_after(self, is_separator))
    }

    fn split_inclusive_mut<F: FnMut(&T) -> bool>(
        &mut self,
        is_separator: F,
    ) -> SplitInclusiveMut<'_, T, F> {
        from_model(splitting_after(self, is_separator))
    }

    fn rsplit<F: FnMut(&T) -> bool>(&self, is_separator: F) -> RSplit<'_, T, F> {
        from_model(splitting(self, is_separator, 0))
    }

    fn rsplit_mut<F: FnMut(&T) -> bool>(&mut self, is_separator: F) -> RSplitMut<'_, T, F> {
        from_model(splitting(self, is_separator, 0))
    }

    fn splitn<F: FnMut(&T) -> bool>(&self, limit: usize, is_separator: F) -> SplitN<'_, T, F> {
        from_model(splitting(self, is_separator, limit))
    }

    fn splitn_mut<F: FnMut(&T) -> bool>(
        &mut self,
        limit: usize,
        is_separator: F,
    ) -> SplitNMut<'_, T, F> {
        from_model(splitting(self, is_separator, limit))
    }

    fn rsplitn<F: FnMut(&T) -> bool>(&self, limit: usize, is_separator: F) -> RSplitN<'_, T, F> {
        from_model(splitting(self, is_separator, limit))
    }

    fn rsplitn_mut<F: FnMut(&T) -> bool>(
        &mut self,
        limit: usize,
        is_separator: F,
    ) -> RSplitNMut<'_, T, F> {
        from_model(splitting(self, is_separator, limit))
    }

    fn chunk_by<F: FnMut(&T, &T) -> bool>(&self, belong_together: F) -> ChunkBy<'_, T, F> {
        from_model(splitting_after(self, belong_together))
    }

    fn chunk_by_mut<F: FnMut(&T, &T) -> bool>(
        &mut self,
        belong_together: F,
    ) -> ChunkByMut<'_, T, F> {
        from_model(splitting_after(self, belong_together))
    }
}

/// Takes the piece at one end, up to the `gap` elements that start at `cut`. With no cut, takes all.
#[gpu_library]
fn cut_off<'a, T, F>(
    this: &mut Splitting<'a, T, F>,
    cut: Option<usize>,
    gap: usize,
    is_front: bool,
) -> &'a [T] {
    let (rest, len) = (this.rest, this.rest.len());
    let Some(cut) = cut else {
        this.is_done = true;
        return part(rest, 0, len);
    };
    let (before, after) = ((0, cut), (cut + gap, len - cut - gap));
    let (taken, kept) = if is_front { (before, after) } else { (after, before) };
    this.rest = part(rest, kept.0, kept.1);
    this.is_done = gap == 0 && kept.1 == 0;
    part(rest, taken.0, taken.1)
}

#[gpu_library]
fn between<'a, T, F: FnMut(&T) -> bool>(this: &mut Splitting<'a, T, F>, is_front: bool) -> &'a [T] {
    let mut elements = this.rest.iter();
    let test = &mut this.test;
    let cut = if is_front { elements.position(test) } else { elements.rposition(test) };
    cut_off(this, cut, 1, is_front)
}

#[gpu_library]
fn limited<'a, T, F: FnMut(&T) -> bool>(this: &mut Splitting<'a, T, F>, is_front: bool) -> &'a [T] {
    this.limit -= 1;
    if this.limit == 0 { cut_off(this, None, 0, is_front) } else { between(this, is_front) }
}

#[gpu_library]
fn inclusive<'a, T, F: FnMut(&T) -> bool>(
    this: &mut Splitting<'a, T, F>,
    is_front: bool,
) -> &'a [T] {
    let (rest, test) = (this.rest, &mut this.test);
    let separator = match is_front {
        true => rest.iter().position(test),
        false => part(rest, 0, rest.len() - 1).iter().rposition(test),
    };
    let cut = if let Some(index) = separator { Some(index + 1) } else { None };
    cut_off(this, cut, 0, is_front)
}

#[gpu_library]
fn grouped<'a, T, F: FnMut(&T, &T) -> bool>(
    this: &mut Splitting<'a, T, F>,
    is_front: bool,
) -> &'a [T] {
    let (rest, test) = (this.rest, &mut this.test);
    let mut cuts = 1..rest.len();
    let is_cut = move |cut: &usize| !test(&rest[*cut - 1], &rest[*cut]);
    let cut = if is_front { cuts.find(is_cut) } else { cuts.rfind(is_cut) };
    cut_off(this, cut, 0, is_front)
}

/// `$most` bounds the number of pieces. An iterator that is `double_ended` can take either end,
/// and may find its `last` piece from there.
macro_rules! splitters {
    ($($name:ident)+: $($rest:tt)*) => {
        splitters!(@each [$($name)+] [$($rest)*]);
    };
    (@each [$($name:ident)+] $rest:tt) => {
        $(splitters!(@one $name $rest);)+
    };
    (@one $name:ident [
        $test:path, $take:ident($is_front:literal), |$this:ident| $most:expr
        $(, $double_ended:ident $(, $last:ident)?)?
    ]) => {
        models! { ['a, T, F: $test] $name<'a, T, F> => Splitting<'a, T, F>; }

        #[gpu_library]
        impl<'a, T, F: $test> Iterator for $name<'a, T, F> {
            fn next(&mut self) -> Option<Self::Item> {
                let $this = model_mut(self);
                if $this.is_done || $most == 0 {
                    return None;
                }
                let piece: Self::Item = mutable($take($this, $is_front));
                Some(piece)
            }

            fn size_hint(&self) -> SizeHint {
                let $this = model(self);
                let most = if $this.is_done { 0 } else { $most };
                ((most > 0) as usize, Some(most))
            }

            $($(
                fn $last(mut self) -> Option<Self::Item> {
                    self.next_back()
                }
            )?)?
        }

        $(
            #[gpu_library]
            impl<'a, T, F: $test> $double_ended for $name<'a, T, F> {
                fn next_back(&mut self) -> Option<Self::Item> {
                    let this = model_mut(self);
                    if this.is_done {
                        return None;
                    }
                    let piece: Self::Item = mutable($take(this, !$is_front));
                    Some(piece)
                }
            }
        )?
    };
}

splitters! {
    Split SplitMut: FnMut(&T) -> bool,
    between(true), |this| this.rest.len() + 1, DoubleEndedIterator
}
splitters! {
    RSplit RSplitMut: FnMut(&T) -> bool,
    between(false), |this| this.rest.len() + 1, DoubleEndedIterator
}
splitters! {
    SplitN SplitNMut: FnMut(&T) -> bool,
    limited(true), |this| this.limit.min(this.rest.len() + 1)
}
splitters! {
    RSplitN RSplitNMut: FnMut(&T) -> bool,
    limited(false), |this| this.limit.min(this.rest.len() + 1)
}
splitters! {
    SplitInclusive SplitInclusiveMut: FnMut(&T) -> bool,
    inclusive(true), |this| this.rest.len(), DoubleEndedIterator
}
splitters! {
    ChunkBy ChunkByMut: FnMut(&T, &T) -> bool,
    grouped(true), |this| this.rest.len(), DoubleEndedIterator, last
}
