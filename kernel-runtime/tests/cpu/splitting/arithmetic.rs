//! Guards and loops whose operators are the user's, or overflow, or whose steps are not fixed.

#![allow(clippy::suspicious_arithmetic_impl)]

use super::harness::{BLOCKS, SHAPES, ends_alike, kernels, number};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;
use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Div, Rem, Sub};

/// Each operator gives something that a number's would not.
#[gpu_device]
#[derive(Clone, Copy)]
struct Odd(usize);

macro_rules! operators {
    ($($trait:ident $method:ident)*) => {$(
        #[gpu_device]
        impl $trait<Odd> for usize {
            type Output = usize;

            fn $method(self, odd: Odd) -> usize {
                (self * 7 + odd.0) % 11
            }
        }
    )*};
}
operators!(Add add Sub sub Div div Rem rem);

#[gpu_device]
impl Add<usize> for Odd {
    type Output = u32;

    fn add(self, other: usize) -> u32 {
        (self.0 ^ other) as u32
    }
}

#[gpu_device]
impl AddAssign<Odd> for usize {
    fn add_assign(&mut self, odd: Odd) {
        *self = *self * 2 + odd.0;
    }
}

#[gpu_device]
impl PartialEq<Odd> for usize {
    fn eq(&self, odd: &Odd) -> bool {
        *self % odd.0 == 1
    }
}

#[gpu_device]
impl PartialOrd<Odd> for usize {
    fn partial_cmp(&self, odd: &Odd) -> Option<Ordering> {
        (*self % 5).partial_cmp(&odd.0)
    }
}

kernels! {
    CpuPath::Split, &SHAPES;

    fn guards_with_the_users_operators(x: &[u32], out: &mut [u32]) {
        let (t, odd, mut bits) = (thread_idx().x, Odd(3), x[number()] << 8);
        sync_threads();
        if t + odd < 4 { bits |= 1; }
        if t - odd >= 6 { bits |= 2; }
        if t / odd == 2 { bits |= 4; }
        if t % odd > 5 { bits |= 8; }
        if odd + t < 9 { bits |= 16; }
        if t < odd { bits |= 32; }
        if t == odd { bits |= 64; }
        out[number()] = bits;
    }

    fn guards_that_wrap_round_their_limit(x: &[u32], out: &mut [u32]) {
        let (t, near, mut bits) = (thread_idx().x, usize::MAX - 200, x[number()] << 8);
        sync_threads();
        if t + near > usize::MAX - 195 { bits |= 1; }
        if near + 3 >= t + near { bits |= 2; }
        if 7 > t || 9 == t || 70 <= t { bits |= 4; }
        if t <= 2 || 60 < t { bits |= 8; }
        out[number()] = bits;
    }

    /// It would not compile if the copy doubled with each level.
    fn a_guard_of_many_remainders(x: &[u32], out: &mut [u32]) {
        let (t, n) = (thread_idx().x, x.len() / 100);
        sync_threads();
        if t % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n % n < 20 {
            out[number()] = x[t];
        }
    }

    fn a_start_from_the_users_operator(x: &[u32], out: &mut [u32]) {
        let (start, mut sum) = (thread_idx().x + Odd(1), 0);
        sync_threads();
        for k in (start..40).step_by(8) {
            sum += x[k];
        }
        out[number()] = sum;
    }

    fn a_step_and_a_limit_that_read_the_counter(x: &[u32], out: &mut [u32]) {
        let (mut k, mut j, mut sum) = (thread_idx().x, thread_idx().x, 0);
        sync_threads();
        while k < 300 {
            sum += x[k];
            k += k / 32 + 1;
        }
        while j < 200 - j / 16 {
            sum += x[j];
            j += 3;
        }
        out[number()] = sum;
    }

    fn a_step_that_the_body_declares(x: &[u32], out: &mut [u32]) {
        let (mut k, mut sum) = (thread_idx().x, 0);
        sync_threads();
        while k < 300 {
            let step = x[k] as usize % 9 + 1;
            sum += x[k];
            k += step;
        }
        out[number()] = sum;
    }
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn a_step_with_the_users_operator(x: &[u32], out: &mut [u32]) {
        let (mut k, mut sum) = (thread_idx().x, 0);
        sync_threads();
        while k < 300 {
            sum += x[k];
            k += Odd(1);
        }
        out[number()] = sum;
    }

    fn a_limit_with_the_users_operator(x: &[u32], out: &mut [u32]) {
        let (mut k, mut sum) = (thread_idx().x, 0);
        sync_threads();
        while k < Odd(3) {
            sum += x[k];
            k += 1;
        }
        out[number()] = sum;
    }

    fn a_range_of_another_type(x: &[u32], out: &mut [u32]) {
        let (start, mut sum) = (Odd(5) + thread_idx().x, 0);
        sync_threads();
        for k in (start..200).step_by(64) {
            sum += x[k as usize];
        }
        out[number()] = sum;
    }
}

/// A test for each kernel that it panics or wraps just as on `Checked`.
macro_rules! edges {
    ($(fn $name:ident $inputs:tt $body:block)*) => {$(
        #[test]
        fn $name() {
            #[gpu_kernel] fn $name $inputs $body
            _ = ends_alike(kernel!($name), SHAPES[1], &|shape, x, out| {
                launch!($name, BLOCKS, shape, (usize::MAX, x, out))
            });
        }
    )*};
}

edges! {
    fn a_sum_that_overflows_on_the_way(most: usize, x: &[u32], out: &mut [u32]) {
        let (t, large) = (thread_idx().x, most - 9);
        sync_threads();
        if t + large - large < 50 {
            out[number()] = x[t];
        }
    }

    fn a_difference_below_zero(most: usize, x: &[u32], out: &mut [u32]) {
        sync_threads();
        if thread_idx().x - 9 < most - 4 {
            out[number()] = x[number()];
        }
    }

    fn a_step_that_overflows(most: usize, x: &[u32], out: &mut [u32]) {
        let (mut k, mut sum) = (thread_idx().x, 0);
        sync_threads();
        while k < 60 {
            sum += x[k];
            k += most - 6;
        }
        out[number()] = sum;
    }

    fn a_range_whose_step_ends_it(most: usize, x: &[u32], out: &mut [u32]) {
        let mut sum = 0;
        sync_threads();
        for k in (thread_idx().x..60).step_by(most - 6) {
            sum += x[k];
        }
        out[number()] = sum;
    }

    fn a_body_that_panics_before_its_step(most: usize, x: &[u32], out: &mut [u32]) {
        let (mut k, none) = (thread_idx().x, most - usize::MAX);
        sync_threads();
        while k < 60 {
            out[number()] = x[k + 5000];
            k += 8 / none;
        }
    }

    fn a_sum_that_starts_with_a_meeting(most: usize, x: &[u32], out: &mut [u32]) {
        out[number()] = block::sum(x[number()]) + most as u32;
    }

    fn a_thread_that_panics_before_the_block(most: usize, x: &[u32], out: &mut [u32]) {
        let none = most - usize::MAX;
        let own = thread_idx().x % none;
        let common = x[5000];
        sync_threads();
        out[number()] = x[own] + common;
    }
}
