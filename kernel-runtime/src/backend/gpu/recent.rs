//! Each thread's latest launches, so that one that is like them takes no lock and proves nothing.

use super::{Context, Loaded};
use crate::Kernel;
use crate::launch::Geometry;
use std::cell::{Cell, RefCell};
use std::ptr;

const PLACES: usize = 32;
/// A launch whose choice depends on more words than this is not remembered.
const MOST_WORDS: usize = 16;
/// After so many uses a choice is made afresh, since there may be a better one by then.
const USES: u32 = 1000;

struct Choice {
    /// The addresses of the kernel's descriptor and of the context.
    key: (usize, usize),
    geometry: Geometry,
    watched: &'static [(usize, u64)],
    words: [u64; MOST_WORDS],
    loaded: &'static Loaded,
    uses_left: Cell<u32>,
}

thread_local! {
    // With no destructor, it needs no check that it is alive.
    static RECENT: [RefCell<Option<Choice>>; PLACES] = const { [const { RefCell::new(None) }; PLACES] };
}

/// A launch, as far as the choice of its code goes.
#[derive(Clone, Copy)]
pub(super) struct Likeness<'a> {
    key: (usize, usize),
    geometry: &'a Geometry,
    parameters: &'a [u64],
}

pub(super) enum Recall {
    Known(&'static Loaded),
    /// It has been made many times in a row.
    Settled,
    New,
}

impl<'a> Likeness<'a> {
    #[inline]
    pub fn new(
        context: &Context,
        kernel: Kernel,
        geometry: &'a Geometry,
        parameters: &'a [u64],
    ) -> Self {
        let key = (ptr::from_ref(kernel.0).addr(), ptr::from_ref(context).addr());
        Self { key, geometry, parameters }
    }

    /// The grid is part of it, so that one kernel on several sizes keeps them all.
    #[inline]
    fn place(&self) -> usize {
        let [x, y, _] = self.geometry.grid.map(u64::from);
        let mixed = (self.key.0 as u64 ^ self.key.1 as u64 ^ x << 20 ^ y << 40)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> (u64::BITS - PLACES.ilog2())) as usize
    }

    #[inline]
    pub fn recall(&self) -> Recall {
        RECENT.with(|recent| match &*recent[self.place()].borrow() {
            Some(choice) if self.is_like(choice) => match choice.uses_left.get().checked_sub(1) {
                Some(left) => {
                    choice.uses_left.set(left);
                    Recall::Known(choice.loaded)
                }
                None => Recall::Settled,
            },
            _ => Recall::New,
        })
    }

    #[inline]
    fn is_like(&self, choice: &Choice) -> bool {
        let mut words = choice.watched.iter().zip(&choice.words);
        choice.key == self.key
            && choice.geometry == *self.geometry
            && words.all(|(&(index, bits), word)| (self.parameters[index] ^ word) & bits == 0)
    }

    pub fn remember(&self, watched: &'static [(usize, u64)], loaded: &'static Loaded) {
        if watched.len() > MOST_WORDS {
            return;
        }
        let mut words = [0; MOST_WORDS];
        for (word, &(index, _)) in words.iter_mut().zip(watched) {
            *word = self.parameters[index];
        }
        let (key, geometry, uses_left) = (self.key, *self.geometry, Cell::new(USES));
        let choice = Choice { key, geometry, watched, words, loaded, uses_left };
        RECENT.with(|recent| *recent[self.place()].borrow_mut() = Some(choice));
    }
}

/// Makes this thread's next launches choose afresh.
pub(crate) fn forget_recent_launches() {
    RECENT.with(|recent| recent.iter().for_each(|place| *place.borrow_mut() = None));
}
