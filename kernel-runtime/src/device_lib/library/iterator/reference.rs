//! `&mut I` is an iterator too.

use super::SizeHint;
use super::promise::TRUSTED;
use kernel_macros::gpu_library;

#[gpu_library]
impl<I: Iterator> Iterator for &mut I {
    const ON_GPU_NTH_0_IS_NEXT: bool = I::ON_GPU_NTH_0_IS_NEXT;
    const ON_GPU_PROMISES: u8 = I::ON_GPU_PROMISES & TRUSTED;

    fn is_spent(&self) -> bool {
        I::is_spent(*self)
    }

    fn next_unless_spent(&mut self) -> Option<I::Item> {
        I::next_unless_spent(*self)
    }

    fn size_hint(&self) -> SizeHint {
        I::size_hint(*self)
    }

    fn nth(&mut self, n: usize) -> Option<I::Item> {
        I::nth(*self, n)
    }
}

#[gpu_library]
impl<I: DoubleEndedIterator> DoubleEndedIterator for &mut I {
    fn is_spent_at_back(&self) -> bool {
        I::is_spent_at_back(*self)
    }

    fn next_back_unless_spent(&mut self) -> Option<I::Item> {
        I::next_back_unless_spent(*self)
    }

    fn nth_back(&mut self, n: usize) -> Option<I::Item> {
        I::nth_back(*self, n)
    }
}

#[gpu_library]
impl<I: ExactSizeIterator> ExactSizeIterator for &mut I {
    fn len(&self) -> usize {
        I::len(*self)
    }
}
