//! One impl of the iterator traits for all that have a length at the start, and an item per number.

use crate::describe::Shaped;
use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::model::{Modelled, from_model, into_model, model, model_mut};
use kernel_macros::gpu_library;
use std::iter::{
    DoubleEndedIterator as RealDoubleEnded, ExactSizeIterator as RealExactSize,
    Iterator as RealIterator,
};
// Under other names, so that these bounds gain no twins.

/// The model of such an iterator, which has the items `front..back` still to give.
#[gpu_library]
pub struct Cursor<S> {
    pub source: S,
    pub front: usize,
    pub back: usize,
}

/// Such an iterator.
pub trait Numbered: RealIterator + Shaped + Modelled<Model = Cursor<Self::Source>> {
    /// What its items come from.
    type Source;
    /// Flags from the `promise` module.
    const PROMISES: u8;
}

/// Implemented for `[I; 0]` where `I` is [`Numbered`]. Unlike that trait, no other crate could give
/// it to a `&mut I`, so rustc sees that the impls here overlap no others.
pub trait IsNumbered {}

#[gpu_library]
pub trait ItemByNumber: Numbered {
    fn item_by_number(source: &Self::Source, number: usize) -> Self::Item;
}

/// `numbered! { promises; [generics] Type: Source, |source, number| item; … }`
macro_rules! numbered {
    (
        $promises:expr;
        $([$($generics:tt)*] $type:ty: $from:ty, |$source:ident, $number:ident| $item:expr;)*
    ) => {$(
        $crate::device_lib::library::model::models! {
            [$($generics)*] $type => super::numbered::Cursor<$from>;
        }

        impl<$($generics)*> super::numbered::IsNumbered for [$type; 0] {}

        impl<$($generics)*> super::numbered::Numbered for $type {
            type Source = $from;
            const PROMISES: u8 = $promises;
        }

        #[gpu_library]
        impl<$($generics)*> super::numbered::ItemByNumber for $type {
            fn item_by_number($source: &$from, $number: usize) -> Self::Item {
                $item
            }
        }
    )*};
}
pub(super) use numbered;

/// The iterator over the `len` items of `source`.
#[gpu_library]
pub fn cursor<I: Numbered>(source: I::Source, len: usize) -> I {
    from_model(Cursor { source, front: 0, back: len })
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<I: ItemByNumber> Iterator for I
where
    [I; 0]: IsNumbered,
{
    const ON_GPU_PROMISES: u8 = I::PROMISES;

    fn is_spent(&self) -> bool {
        model(self).front >= model(self).back
    }

    fn next_unless_spent(&mut self) -> Option<I::Item> {
        let this = model_mut(self);
        let number = this.front;
        this.front = number.wrapping_add(1);
        Some(I::item_by_number(&this.source, number))
    }

    fn can_leap(&self, count: usize) -> bool {
        model(self).front <= !count
    }

    fn leap(&mut self, count: usize) {
        model_mut(self).front = model(self).front.wrapping_add(count);
    }

    fn size_hint(&self) -> SizeHint {
        let len = model(self).back.saturating_sub(model(self).front);
        (len, Some(len))
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        let this = model_mut(self);
        this.front = this.front.wrapping_add(n.min(this.back.saturating_sub(this.front)));
        self.next()
    }

    fn count(self) -> usize {
        self.size_hint().0
    }

    fn last(self) -> Option<I::Item> {
        let Cursor { source, front, back } = into_model(self);
        if front < back { Some(I::item_by_number(&source, back - 1)) } else { None }
    }

    fn fold<A, G: FnMut(A, I::Item) -> A>(self, mut total: A, mut g: G) -> A {
        let Cursor { source, front, back } = into_model(self);
        for number in front..back {
            total = g(total, I::item_by_number(&source, number));
        }
        total
    }
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<I: ItemByNumber + RealDoubleEnded> DoubleEndedIterator for I
where
    [I; 0]: IsNumbered,
{
    fn is_spent_at_back(&self) -> bool {
        self.is_spent()
    }

    fn next_back_unless_spent(&mut self) -> Option<I::Item> {
        let this = model_mut(self);
        this.back = this.back.wrapping_sub(1);
        Some(I::item_by_number(&this.source, this.back))
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        let this = model_mut(self);
        this.back = this.back.wrapping_sub(n.min(this.back.saturating_sub(this.front)));
        self.next_back()
    }
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<I: ItemByNumber + RealExactSize> ExactSizeIterator for I where [I; 0]: IsNumbered {}
