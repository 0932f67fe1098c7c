//! `DoubleEndedIterator` and `ExactSizeIterator`.

use super::fallible::Fallible;
use super::forward::IteratorTwin;
use kernel_macros::gpu_library;

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated over backwards in GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` above the `impl DoubleEndedIterator`"
)]
pub trait DoubleEndedIteratorTwin: DoubleEndedIterator + IteratorTwin {
    /// It has the same two halves as `next`.
    fn next_back(&mut self) -> Option<Self::Item> {
        if self.is_spent_at_back() { None } else { self.next_back_unless_spent() }
    }

    fn is_spent_at_back(&self) -> bool {
        false
    }

    fn next_back_unless_spent(&mut self) -> Option<Self::Item> {
        self.next_back()
    }

    fn nth_back(&mut self, mut n: usize) -> Option<Self::Item> {
        loop {
            let item = self.next_back()?;
            if n == 0 {
                return Some(item);
            }
            n -= 1;
        }
    }

    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, mut total: B, mut f: F) -> B {
        for item in self.rev() {
            total = f(total, item);
        }
        total
    }

    fn try_rfold<B, F: FnMut(B, Self::Item) -> R, R: Fallible<B>>(&mut self, total: B, f: F) -> R {
        self.rev().try_fold(total, f)
    }

    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, mut predicate: P) -> Option<Self::Item> {
        self.rev().find_map(move |item| if predicate(&item) { Some(item) } else { None })
    }
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "the length of `{Self}` is not known in GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` above the `impl ExactSizeIterator`"
)]
pub trait ExactSizeIteratorTwin: ExactSizeIterator + IteratorTwin {
    fn len(&self) -> usize {
        let (lower, upper) = self.size_hint();
        if !Self::ON_GPU_IS_PURE && !matches!(upper, Some(upper) if upper == lower) {
            panic!(
                "assertion `left == right` failed\n  left: {:?}\n right: Some({})",
                upper, lower
            );
        }
        lower
    }
}
