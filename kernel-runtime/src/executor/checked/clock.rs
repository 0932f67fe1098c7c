//! Vector clocks that stay small for a million threads.
//!
//! A clock is a binary trie over threads' numbers. Neighbours with one time are one leaf, and copies
//! share their nodes, so a join costs only as much as the two clocks differ.

use std::rc::Rc;

/// How many times a thread has met others or released its accesses.
pub(super) type Time = u32;

/// For each thread, the time before which its accesses are known to be over.
#[derive(Clone, Default)]
pub(super) struct Clock {
    /// It speaks of the `1 << bits` threads from this one on.
    first: u64,
    bits: u32,
    /// What holds for all of them.
    floor: Time,
    /// What more is known within each half.
    halves: Option<Rc<[Clock; 2]>>,
}

impl Clock {
    /// The clock that has `time` for the aligned group of `1 << bits` threads around `thread`.
    pub fn of_group(thread: u64, bits: u32, time: Time) -> Self {
        Self { first: thread >> bits << bits, bits, floor: time, halves: None }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.floor == 0 && self.halves.is_none()
    }

    pub fn time_of(&self, thread: u64) -> Time {
        match &self.halves {
            _ if (thread ^ self.first) >> self.bits != 0 => 0,
            Some(halves) => self.floor.max(halves[side(thread, self.bits)].time_of(thread)),
            None => self.floor,
        }
    }

    #[inline]
    pub fn absorb(&mut self, other: &Self) {
        if !other.is_empty() {
            *self = self.join(other);
        }
    }

    fn join(&self, other: &Self) -> Self {
        if other.is_empty() || self.is(other) {
            return self.clone();
        } else if self.is_empty() {
            return other.clone();
        }
        let bits = self.bits.max(other.bits).max(bits_apart(self.first, other.first));
        let floor_of = |clock: &Self| if clock.bits == bits { clock.floor } else { 0 };
        let mut joined = Self::of_group(self.first, bits, floor_of(self).max(floor_of(other)));
        let halves = [0, 1].map(|side| {
            let half = match (self.half(bits, side), other.half(bits, side)) {
                (Some(ours), Some(theirs)) => ours.join(theirs),
                (ours, theirs) => ours.or(theirs).cloned().unwrap_or_default(),
            };
            if half.halves.is_none() && half.floor <= joined.floor { Self::default() } else { half }
        });
        let [low, high] = &halves;
        let is_whole = |half: &Self| half.halves.is_none() && half.bits + 1 == bits;
        if low.is_empty() && high.is_empty() {
            return joined;
        } else if is_whole(low) && is_whole(high) && low.floor == high.floor {
            return Self { floor: low.floor, ..joined };
        }
        let mut existing = [&self.halves, &other.halves].into_iter().flatten();
        let same = existing.find(|old| old[0].is(low) && old[1].is(high)).cloned();
        joined.halves = Some(same.unwrap_or_else(|| Rc::new(halves)));
        joined
    }

    /// What it adds to the floor in one half of the group of `1 << bits` threads that holds it.
    #[inline]
    fn half(&self, bits: u32, which: usize) -> Option<&Self> {
        if self.bits == bits {
            self.halves.as_ref().map(|halves| &halves[which])
        } else {
            (side(self.first, bits) == which).then_some(self)
        }
    }

    /// Whether it is a copy of `other`.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        let key = |clock: &Self| {
            (clock.first, clock.bits, clock.floor, clock.halves.as_ref().map(Rc::as_ptr))
        };
        key(self) == key(other)
    }
}

/// The logarithm of the size of the smallest aligned group that holds both threads.
#[inline]
pub(super) fn bits_apart(a: u64, b: u64) -> u32 {
    u64::BITS - (a ^ b).leading_zeros()
}

#[inline]
fn side(thread: u64, bits: u32) -> usize {
    (thread >> (bits - 1) & 1) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_agree_with_plain_vectors() {
        let mut state = 1_u64;
        let mut random = |below: u64| {
            state = state.wrapping_mul(0xD134_2543_DE82_EF95).wrapping_add(1);
            (state >> 33) % below
        };
        let mut clocks = vec![(Clock::default(), [0; 64]); 6];
        for step in 0..3000 {
            let (thread, bits) = (random(64), (random(7) * random(7) / 6) as u32);
            let time = step / 50 + random(3) as Time;
            let (other, plain) = if step % 3 == 0 {
                clocks[random(6) as usize].clone()
            } else {
                let time_of = |n| if (n as u64 ^ thread) >> bits == 0 { time } else { 0 };
                (Clock::of_group(thread, bits, time), std::array::from_fn(time_of))
            };
            let (clock, expected) = &mut clocks[random(6) as usize];
            clock.absorb(&other);
            for (thread, expected) in expected.iter_mut().enumerate() {
                *expected = plain[thread].max(*expected);
                assert_eq!(clock.time_of(thread as u64), *expected, "step {step}");
            }
        }
    }

    #[test]
    fn neighbours_with_one_time_take_no_room() {
        let mut clock = Clock::default();
        (0..4096).for_each(|thread| clock.absorb(&Clock::of_group(thread, 0, 1)));
        assert!(clock.is(&Clock::of_group(0, 12, 1)));
    }
}
