//! `zip`.

use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::{PURE, promised_item};
use crate::device_lib::library::model::{from_model, into_model, model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Zip;

/// The model of `Zip`.
#[gpu_library]
pub struct Zipped<A, B> {
    left: A,
    right: B,
    /// The number of pairs to come, if both sides are counted.
    pairs: usize,
}

models! { [A, B] Zip<A, B> => Zipped<A, B>; }

/// `left.zip(right)`
#[gpu_library]
pub fn zipping<A: Iterator, B: Iterator>(left: A, right: B) -> Zip<A, B> {
    let mut pairs = 0;
    if Zip::<A, B>::ON_GPU_IS_COUNTED {
        pairs = left.size_hint().0.min(right.size_hint().0);
    }
    from_model(Zipped { left, right, pairs })
}

#[gpu_library]
impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;
    const ON_GPU_PROMISES: u8 = A::ON_GPU_PROMISES & B::ON_GPU_PROMISES & !PURE;

    fn is_spent(&self) -> bool {
        let Zipped { left, pairs, .. } = model(self);
        if Self::ON_GPU_IS_COUNTED { *pairs == 0 } else { left.is_spent() }
    }

    fn next_unless_spent(&mut self) -> Option<(A::Item, B::Item)> {
        let Zipped { left, right, pairs } = model_mut(self);
        if Self::ON_GPU_IS_COUNTED {
            *pairs -= 1;
            return Some((promised_item(left), promised_item(right)));
        }
        let Some(left) = left.next_unless_spent() else { return None };
        let Some(right) = right.next() else { return None };
        Some((left, right))
    }

    fn size_hint(&self) -> SizeHint {
        let Zipped { left, right, pairs } = model(self);
        if Self::ON_GPU_IS_COUNTED {
            return (*pairs, Some(*pairs));
        }
        let (left, right) = (left.size_hint(), right.size_hint());
        let upper = match (left.1, right.1) {
            (Some(left), Some(right)) => Some(left.min(right)),
            (upper, None) | (None, upper) => upper,
        };
        (left.0.min(right.0), upper)
    }

    fn fold<T, G: FnMut(T, Self::Item) -> T>(self, mut total: T, mut g: G) -> T {
        if Self::ON_GPU_IS_TRUSTED
            && let (_, Some(pairs)) = self.size_hint()
        {
            let Zipped { mut left, mut right, .. } = into_model(self);
            for _ in 0..pairs {
                total = g(total, (promised_item(&mut left), promised_item(&mut right)));
            }
            return total;
        }
        for pair in self {
            total = g(total, pair);
        }
        total
    }
}

#[gpu_library]
impl<A, B> DoubleEndedIterator for Zip<A, B>
where
    A: DoubleEndedIterator + ExactSizeIterator,
    B: DoubleEndedIterator + ExactSizeIterator,
{
    fn is_spent_at_back(&self) -> bool {
        Self::ON_GPU_IS_COUNTED && model(self).pairs == 0
    }

    fn next_back_unless_spent(&mut self) -> Option<(A::Item, B::Item)> {
        let Zipped { left, right, pairs } = model_mut(self);
        let (left_len, right_len) = (left.len(), right.len());
        drop_last(left, left_len.saturating_sub(right_len));
        drop_last(right, right_len.saturating_sub(left_len));
        if Self::ON_GPU_IS_COUNTED {
            *pairs -= 1;
            return Some((promised_item(&mut left.rev()), promised_item(&mut right.rev())));
        }
        match (left.next_back(), right.next_back()) {
            (Some(left), Some(right)) => Some((left, right)),
            (None, None) => None,
            _ => unreachable!(),
        }
    }
}

#[gpu_library]
impl<A: ExactSizeIterator, B: ExactSizeIterator> ExactSizeIterator for Zip<A, B> {}

/// Discards the items at the end of the longer side, which have no partners.
#[gpu_library]
fn drop_last<I: DoubleEndedIterator>(side: &mut I, count: usize) {
    if !I::ON_GPU_IS_PURE {
        for _ in 0..count {
            side.next_back();
        }
    } else if count > 0 {
        side.nth_back(count - 1);
    }
}
