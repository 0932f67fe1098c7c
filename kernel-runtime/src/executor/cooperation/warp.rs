//! What the lanes of one warp are waiting for, as masks.

use super::board::Seat;
use crate::executor::checked;
use crate::executor::mask::{first_lanes, lanes};

/// A live lane that is in no other mask is at the barrier.
#[derive(Clone, Copy, Default)]
pub(super) struct Warp {
    pub live: u64,
    pub ready: u64,
    pub paused: u64,
    /// By the logarithm of the collective's width.
    pub collective: [u64; 7],
}

impl Warp {
    /// Readies the lanes whose collectives are complete. No lane may be ready yet.
    pub fn complete_collectives(&mut self, seats: &[Seat]) {
        let widths = 0..self.collective.len();
        let Some(narrowest) = widths.clone().find(|&width| self.collective[width] != 0) else {
            return;
        };
        widths.for_each(|width_log2| self.release(width_log2, self.live, seats));
        if self.ready | self.paused == 0 {
            // The missing lanes wait elsewhere, and so will never come.
            self.release(narrowest, self.collective[narrowest], seats);
        }
    }

    /// Readies each group of one width to which all its `expected` lanes have come.
    fn release(&mut self, width_log2: usize, expected: u64, seats: &[Seat]) {
        let (width, mut waiting) = (1 << width_log2, self.collective[width_log2]);
        while let Some(lane) = lanes(waiting).next() {
            let group = first_lanes(width) << (lane & !(width - 1));
            let present = waiting & group;
            waiting &= !group;
            if present == expected & group {
                self.collective[width_log2] &= !present;
                self.ready |= present;
                checked::complete_collective(lane, width);
                for seat in lanes(present).map(|lane| &seats[lane]) {
                    seat.shown.set(seat.posted.get());
                    seat.present.set(present);
                }
            }
        }
    }
}
