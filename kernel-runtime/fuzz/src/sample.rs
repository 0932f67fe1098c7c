//! Draws values from a trace, and mixes values into it.
//!
//! A generated function's trace starts as its input and ends as its result, so the result depends
//! on every value that was seen, and on their order.

use kernel_runtime::prelude::*;

/// A type that generated functions compute with.
#[gpu_device]
pub trait Sample: Copy {
    /// An arbitrary value, which is often an edge of the type.
    fn draw(trace: &mut u64) -> Self;

    /// Mixes all of the value into the trace.
    fn mix(self, trace: &mut u64);

    /// Stores `new`, and returns what was there.
    fn exchange(&mut self, new: Self) -> Self {
        let old = *self;
        *self = new;
        old
    }

    /// The receiver, as it is once `other` has been evaluated.
    fn after(&self, other: u8, trace: &mut u64) -> Self {
        see(other, trace);
        *self
    }
}

/// [`Sample::draw`]
#[gpu_device]
pub fn draw<T: Sample>(trace: &mut u64) -> T {
    T::draw(trace)
}

/// Mixes a value into the trace, and returns it.
#[gpu_device]
pub fn see<T: Sample>(value: T, trace: &mut u64) -> T {
    value.mix(trace);
    value
}

#[gpu_device]
fn stir(word: u64, trace: &mut u64) -> u64 {
    let product = (*trace ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    *trace = product ^ product >> 29;
    *trace
}

/// One of the numbers below `count`.
#[gpu_device]
pub fn choice(count: u64, trace: &mut u64) -> u64 {
    (stir(0, trace) >> 20) % count
}

#[gpu_device]
fn integer(bits: u32, trace: &mut u64) -> u128 {
    match choice(8, trace) {
        0 => (1_u128 << (bits - 1)) - choice(2, trace) as u128,
        1 => !(choice(3, trace) as u128),
        2..5 => choice(12, trace) as u128,
        _ => (stir(0, trace) as u128) << 64 | stir(0, trace) as u128,
    }
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        #[gpu_device]
        impl Sample for $type {
            fn draw(trace: &mut u64) -> Self {
                integer($type::BITS, trace) as $type
            }

            fn mix(self, trace: &mut u64) {
                stir(self as u64, trace);
                stir((self as u128 >> 64) as u64, trace);
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($type:ident)*) => {$(
        #[gpu_device]
        impl Sample for $type {
            fn draw(trace: &mut u64) -> Self {
                const EDGES: [$type; 5] =
                    [-0.0, $type::NAN, $type::INFINITY, $type::MIN, $type::MIN_POSITIVE];
                match choice(6, trace) {
                    0 => EDGES[choice(5, trace) as usize],
                    1 => draw::<i64>(trace) as $type,
                    _ => draw::<i16>(trace) as $type / 7.0,
                }
            }

            // Rust leaves the bits of a NaN open.
            fn mix(self, trace: &mut u64) {
                stir(if self.is_nan() { 1 } else { self.to_bits() as u64 }, trace);
            }
        }
    )*};
}
floats!(f32 f64);

#[gpu_device]
impl Sample for bool {
    fn draw(trace: &mut u64) -> Self {
        choice(2, trace) == 0
    }

    fn mix(self, trace: &mut u64) {
        stir(self as u64, trace);
    }
}

#[gpu_device]
impl Sample for char {
    fn draw(trace: &mut u64) -> Self {
        ['\0', 'a', 'q', 'é', '√', char::MAX][choice(6, trace) as usize]
    }

    fn mix(self, trace: &mut u64) {
        stir(self as u64, trace);
    }
}

#[gpu_device]
impl Sample for () {
    fn draw(_: &mut u64) {}

    fn mix(self, _: &mut u64) {}
}

#[gpu_device]
impl<A: Sample, B: Sample> Sample for (A, B) {
    fn draw(trace: &mut u64) -> Self {
        (A::draw(trace), B::draw(trace))
    }

    fn mix(self, trace: &mut u64) {
        self.0.mix(trace);
        self.1.mix(trace);
    }
}

#[gpu_device]
impl<A: Sample, B: Sample, C: Sample> Sample for (A, B, C) {
    fn draw(trace: &mut u64) -> Self {
        (A::draw(trace), B::draw(trace), C::draw(trace))
    }

    fn mix(self, trace: &mut u64) {
        ((self.0, self.1), self.2).mix(trace);
    }
}

// Plain loops keep the library's iterators out of every batch.
#[gpu_device]
#[allow(clippy::needless_range_loop)]
impl<T: Sample, const N: usize> Sample for [T; N] {
    fn draw(trace: &mut u64) -> Self {
        let mut array = [T::draw(trace); N];
        for index in 1..N {
            array[index] = T::draw(trace);
        }
        array
    }

    fn mix(self, trace: &mut u64) {
        for index in 0..N {
            self[index].mix(trace);
        }
    }
}

#[gpu_device]
impl<T: Sample> Sample for Option<T> {
    fn draw(trace: &mut u64) -> Self {
        if choice(4, trace) == 0 { None } else { Some(T::draw(trace)) }
    }

    fn mix(self, trace: &mut u64) {
        stir(2, trace);
        if let Some(value) = self {
            value.mix(trace);
        }
    }
}
