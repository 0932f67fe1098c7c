//! Passes values between lanes on the CPU, where a meeting carries one word from each.

use crate::DeviceValue;
use crate::backend::cpu;
use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::ptr;

#[inline(always)]
#[track_caller]
pub fn wait(width: u32) {
    cpu::meet(width as usize, 0);
}

#[inline(always)]
#[track_caller]
pub fn ayes(width: u32, vote: bool) -> u64 {
    let met = cpu::meet(width as usize, vote.into());
    let first = cpu::lane() & !(width as usize - 1);
    let lanes = first..first + width as usize;
    lanes.filter(|&lane| met.word(lane) == Some(1)).fold(0, |ayes, lane| ayes | 1 << lane)
}

/// The value of the lane `source`, or the caller's own if there is none.
#[inline(always)]
#[track_caller]
pub fn fetch<T: DeviceValue>(width: u32, value: T, source: Option<usize>) -> T {
    if !fits_in_word::<T>() {
        return fetch_from_shelf(width, value, source);
    }
    let mut word = 0_u64;
    // SAFETY: the number is no larger than the word, no more aligned, and has no padding.
    unsafe { ptr::from_mut(&mut word).cast::<T>().write(value) };
    let met = cpu::meet(width as usize, word);
    let word = source.and_then(|source| met.word(source)).unwrap_or(word);
    // SAFETY: as above, and any bits are a valid number.
    unsafe { ptr::from_ref(&word).cast::<T>().read() }
}

#[inline(always)]
fn fits_in_word<T: 'static>() -> bool {
    macro_rules! is_any_of {
        ($($type:ty),*) => { $(TypeId::of::<T>() == TypeId::of::<$type>())||* };
    }
    is_any_of!(f32, u32, i32, f64, u64, i64, usize, isize, u16, i16, u8, i8)
}

/// The word is a place on the shelf. In diverged code it may be anything, so it is checked.
#[inline(always)]
#[track_caller]
fn fetch_from_shelf<T: DeviceValue>(width: u32, value: T, source: Option<usize>) -> T {
    // It stays in this frame, which gives the place back before `value` goes.
    let place = Place::of(&value);
    let met = cpu::meet(width as usize, place.0 as u64);
    let found = source.and_then(|source| met.word(source)).and_then(|word| {
        let offered = SHELF.with_borrow(|shelf| *shelf.values.get(word as usize)?)?;
        // SAFETY: the value lives for as long as it is on the shelf, and nothing writes it.
        unsafe { &*offered }.downcast_ref::<T>().copied()
    });
    // Every lane must have read before any takes its value back.
    cpu::meet(width as usize, u64::MAX);
    drop(place);
    found.unwrap_or(value)
}

/// The values that the lanes on this OS thread are offering.
struct Shelf {
    values: Vec<Option<*const dyn Any>>,
    vacant: Vec<usize>,
}

thread_local! {
    static SHELF: RefCell<Shelf> = const { RefCell::new(Shelf { values: Vec::new(), vacant: Vec::new() }) };
}

struct Place(usize);

impl Place {
    fn of(value: *const dyn Any) -> Self {
        SHELF.with_borrow_mut(|shelf| {
            let place = shelf.vacant.pop().unwrap_or(shelf.values.len());
            shelf.values.resize(shelf.values.len().max(place + 1), None);
            shelf.values[place] = Some(value);
            Self(place)
        })
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        SHELF.with_borrow_mut(|shelf| {
            shelf.values[self.0] = None;
            shelf.vacant.push(self.0);
        });
    }
}
