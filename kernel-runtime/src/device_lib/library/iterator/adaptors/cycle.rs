//! `cycle`.

use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::model::{model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::Cycle;

/// The model of `Cycle`.
#[gpu_library(endless)]
pub struct Cycling<I> {
    pub original: I,
    pub current: I,
}

models! { [I] Cycle<I> => Cycling<I>; }

#[gpu_library]
impl<I: Iterator + Clone> Iterator for Cycle<I> {
    const ON_GPU_NTH_0_IS_NEXT: bool = true;

    fn next(&mut self) -> Option<I::Item> {
        let Cycling { original, current } = model_mut(self);
        if let Some(item) = current.next() {
            return Some(item);
        }
        *current = I::clone(original);
        current.next()
    }

    fn size_hint(&self) -> SizeHint {
        match model(self).original.size_hint() {
            (0, Some(0)) => (0, Some(0)),
            (0, _) => (0, None),
            _ => (usize::MAX, None),
        }
    }
}
