//! `a.add(b)` is the operator's method just where its trait is in scope.

use kernel_runtime::prelude::*;

#[gpu_device]
mod tally {
    use std::ops;

    #[derive(Clone, Copy)]
    pub struct Tally(pub u64);

    impl Tally {
        pub fn add(&mut self, more: Self) -> Self {
            self.0 ^= more.0;
            *self
        }
    }

    impl ops::Add for Tally {
        type Output = Self;
        fn add(self, other: Self) -> Self {
            Self(self.0.wrapping_add(other.0))
        }
    }

    impl ops::Mul<u64> for &Tally {
        type Output = u64;
        fn mul(self, by: u64) -> u64 {
            self.0.wrapping_mul(by)
        }
    }

    pub trait Halving {
        fn div(self, times: u32) -> Self;
    }

    impl Halving for u64 {
        fn div(self, times: u32) -> Self {
            self >> times
        }
    }
}
use tally::{Halving, Tally};

#[gpu_device]
mod imported {
    use super::Tally;
    use std::ops::{Add, BitXorAssign, Div, Mul as _, Neg, Not, Rem, Shl, Sub};

    pub fn on_numbers(seed: u64) -> u64 {
        let mut bits = seed.rem(1000).add(3).shl(2_u8).not();
        bits.bitxor_assign(77_u64.div(seed % 5));
        bits ^ (seed as f32).sub(0.5).neg().mul(2.0).to_bits() as u64
    }

    pub fn on_a_struct(seed: u64) -> u64 {
        Tally(seed).add(Tally(7)).mul(3)
    }
}

#[gpu_device]
fn not_imported(seed: u64) -> u64 {
    Tally(seed).add(Tally(7)).0.div(2)
}

#[gpu_device]
fn imported_in_the_body(seed: u64) -> u64 {
    use std::ops::Add;
    let Some(less) = seed.checked_sub(1) else {
        use std::cmp::max;
        return max(seed.add(2), 1);
    };
    let table: &[u64] = {
        use std::cmp::min;
        if min(less.count_ones(), 9) < 9 { &[1] } else { &[2, 3] }
    };
    Tally(less).add(Tally(table[0])).0
}

agrees_with_rustc!(follow_the_imports: imported::on_numbers, imported::on_a_struct, not_imported, imported_in_the_body);
