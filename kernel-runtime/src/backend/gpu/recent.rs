//! Each thread's latest launches, so that one that is like them checks nothing and takes no lock.

use super::Context;
use super::select::Selection;
use crate::backend::Sizes;
use crate::jit::Demand;
use crate::{Kernel, Result};
use std::cell::Cell;
use std::ptr;

const PLACES: usize = 32;
/// A launch whose selection depends on more words than this is not remembered.
const MOST_WORDS: usize = 16;
/// After so many uses a selection is made afresh, since there may be a better one by then.
const USES: u32 = 1000;

struct Earlier {
    /// The addresses of the kernel's descriptor and of the context.
    key: (usize, usize),
    sizes: Sizes,
    /// The words of its parameter block that the selection watches.
    words: [u64; MOST_WORDS],
    selection: Selection,
    uses_left: u32,
}

thread_local! {
    // With no destructor, it needs no check that it is alive.
    static RECENT: [Cell<Option<Earlier>>; PLACES] = const { [const { Cell::new(None) }; PLACES] };
}

/// All of a launch that its geometry and its code depend on.
pub(super) struct Likeness<'a> {
    key: (usize, usize),
    sizes: &'a Sizes,
    parameters: &'a [u64],
}

impl<'a> Likeness<'a> {
    #[inline(always)]
    pub fn new(context: &Context, kernel: Kernel, sizes: &'a Sizes, parameters: &'a [u64]) -> Self {
        let key = (ptr::from_ref(kernel.0).addr(), ptr::from_ref(context).addr());
        Self { key, sizes, parameters }
    }

    #[inline(always)]
    fn place(&self) -> usize {
        let bits = (self.key.0 ^ self.key.1) as u64 ^ self.sizes.hint() << 20;
        (bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - PLACES.ilog2())) as usize
    }

    /// What a like launch got, if that is still fresh.
    #[inline(always)]
    pub fn recall(&self) -> Option<Selection> {
        let all = RECENT.with(ptr::from_ref);
        // SAFETY: it lasts as long as the thread, and nothing sets it while this function runs.
        let earlier = unsafe { &mut *(*all)[self.place()].as_ptr() }.as_mut()?;
        if !self.is_like(earlier) {
            return None;
        }
        earlier.uses_left = earlier.uses_left.checked_sub(1)?;
        Some(earlier.selection)
    }

    /// Selects for a launch that could not be [recalled](Self::recall), and remembers the result.
    pub fn renew(&self, select: impl FnOnce(Demand) -> Result<Selection>) -> Result<Selection> {
        let earlier = RECENT.with(|recent| recent[self.place()].take());
        let has_settled = earlier.is_some_and(|earlier| self.is_like(&earlier));
        let selection = select(if has_settled { Demand::Settled } else { Demand::Ordinary })?;
        if selection.watched.len() <= MOST_WORDS {
            let mut words = [0; MOST_WORDS];
            for (word, &(index, _)) in words.iter_mut().zip(selection.watched) {
                *word = self.parameters[index];
            }
            let (key, sizes) = (self.key, *self.sizes);
            let earlier = Earlier { key, sizes, words, selection, uses_left: USES };
            RECENT.with(|recent| recent[self.place()].set(Some(earlier)));
        }
        Ok(selection)
    }

    #[inline(always)]
    fn is_like(&self, earlier: &Earlier) -> bool {
        let mut words = earlier.selection.watched.iter().zip(&earlier.words);
        earlier.key == self.key
            && earlier.sizes.is(self.sizes)
            && words.all(|(&(index, bits), word)| (self.parameters[index] ^ word) & bits == 0)
    }
}

/// Makes this thread's next launches select afresh.
pub(crate) fn forget_recent_launches() {
    RECENT.with(|recent| recent.iter().for_each(|place| place.set(None)));
}
