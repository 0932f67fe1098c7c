//! The iterators that may go on for ever.

use crate::device_lib::library::iterator::SizeHint;
use crate::device_lib::library::iterator::promise::TRUSTED;
use crate::device_lib::library::model::{model, model_mut, models};
use kernel_macros::gpu_library;
use std::iter::{FromFn, Repeat, RepeatWith, Successors};

/// The model of them all.
#[gpu_library(endless)]
pub struct Endless<S> {
    pub state: S,
}

models! {
    [T] Repeat<T> => Endless<T>;
    [F] RepeatWith<F> => Endless<F>;
    [F] FromFn<F> => Endless<F>;
    [T, F] Successors<T, F> => Endless<(Option<T>, F)>;
}

#[gpu_library]
impl<T: Clone> Iterator for Repeat<T> {
    const ON_GPU_PROMISES: u8 = TRUSTED;

    fn next(&mut self) -> Option<T> {
        Some(T::clone(&model(self).state))
    }

    fn size_hint(&self) -> SizeHint {
        (usize::MAX, None)
    }

    fn nth(&mut self, _: usize) -> Option<T> {
        self.next()
    }

    fn last(self) -> Option<T> {
        panic!("iterator is infinite")
    }

    fn count(self) -> usize {
        panic!("iterator is infinite")
    }
}

#[gpu_library]
impl<T: Clone> DoubleEndedIterator for Repeat<T> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }

    fn nth_back(&mut self, _: usize) -> Option<T> {
        self.next()
    }
}

#[gpu_library]
impl<T, F: FnMut() -> T> Iterator for RepeatWith<F> {
    const ON_GPU_PROMISES: u8 = TRUSTED;

    fn next(&mut self) -> Option<T> {
        Some((model_mut(self).state)())
    }

    fn size_hint(&self) -> SizeHint {
        (usize::MAX, None)
    }
}

#[gpu_library]
impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    fn next(&mut self) -> Option<T> {
        (model_mut(self).state)()
    }
}

#[gpu_library]
impl<T, F: FnMut(&T) -> Option<T>> Iterator for Successors<T, F> {
    fn next(&mut self) -> Option<T> {
        let (upcoming, successor) = &mut model_mut(self).state;
        let item = upcoming.take()?;
        *upcoming = successor(&item);
        Some(item)
    }

    fn size_hint(&self) -> SizeHint {
        if let (Some(_), _) = model(self).state { (1, None) } else { (0, Some(0)) }
    }
}
