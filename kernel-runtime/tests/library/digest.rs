//! Folds results of any shape into the one number that the oracle compares.
// Plain loops keep out the iterators, which are under test, and one macro serves every scalar.
#![allow(clippy::needless_range_loop, clippy::let_unit_value, clippy::unnecessary_cast)]

use kernel_runtime::gpu_device;
use std::cmp::Ordering;

#[gpu_device]
pub trait Digest {
    fn digest(&self) -> u64;
}

#[gpu_device]
fn mix(state: u64, value: u64) -> u64 {
    let mixed = (state ^ value).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ mixed >> 29 ^ state >> 7
}

/// Everything that a test has seen, in order.
#[gpu_device]
pub struct Log(pub u64);

#[gpu_device]
impl Log {
    pub fn add(&mut self, value: impl Digest) {
        self.0 = mix(self.0, value.digest());
    }
}

/// `N` numbers below `limit`, which depend on `seed`.
#[gpu_device]
pub fn numbers<const N: usize>(mut seed: u64, limit: u64) -> [u32; N] {
    let mut numbers = [0; N];
    for index in 0..N {
        seed = mix(seed, index as u64);
        numbers[index] = (seed % limit) as u32;
    }
    numbers
}

macro_rules! scalars {
    ($($($type:ty),+: |$value:pat_param| $digest:expr;)*) => {$($(
        #[gpu_device]
        impl Digest for $type {
            fn digest(&self) -> u64 {
                let $value = *self;
                $digest
            }
        }
    )+)*};
}
scalars! {
    u8, u16, u32, u64, usize, i8, i32, i64, isize, bool, char, Ordering: |value| value as u64;
    i128: |value| (value ^ (value >> 64)) as u64;
    f32: |value| value.to_bits() as u64;
    (): |_| 0;
}

#[gpu_device]
mod compound {
    use super::{Digest, mix};

    impl<T: Digest> Digest for Option<T> {
        fn digest(&self) -> u64 {
            if let Some(value) = self { mix(1, value.digest()) } else { 0 }
        }
    }

    impl<T: Digest, E: Digest> Digest for Result<T, E> {
        fn digest(&self) -> u64 {
            match self {
                Ok(value) => mix(2, value.digest()),
                Err(error) => mix(3, error.digest()),
            }
        }
    }

    impl<A: Digest, B: Digest> Digest for (A, B) {
        fn digest(&self) -> u64 {
            mix(mix(4, self.0.digest()), self.1.digest())
        }
    }

    impl<T: Digest> Digest for &T {
        fn digest(&self) -> u64 {
            T::digest(self)
        }
    }

    impl<T: Digest> Digest for &mut T {
        fn digest(&self) -> u64 {
            T::digest(self)
        }
    }

    fn of_slice<T: Digest>(slice: &[T]) -> u64 {
        let mut state = 5;
        for index in 0..slice.len() {
            state = mix(state, slice[index].digest());
        }
        state
    }

    impl<T: Digest> Digest for &[T] {
        fn digest(&self) -> u64 {
            of_slice(self)
        }
    }

    impl<T: Digest> Digest for &mut [T] {
        fn digest(&self) -> u64 {
            of_slice(self)
        }
    }

    impl<T: Digest, const N: usize> Digest for [T; N] {
        fn digest(&self) -> u64 {
            of_slice(self)
        }
    }
}
