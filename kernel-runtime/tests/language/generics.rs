use kernel_runtime::prelude::*;
use std::ops::{Add, Mul};

#[gpu_device]
trait Ring: Copy + Add<Output = Self> + Mul<Output = Self> {
    const ONE: Self;
    type Wide: Ring;
    fn from_seed(seed: u64) -> Self;
    fn widen(self) -> Self::Wide;
    fn digest(&self) -> u64;

    fn power<const N: u32>(self) -> Self {
        let mut result = Self::ONE;
        for _ in 0..N {
            result = result * self;
        }
        result
    }
}

#[gpu_device]
impl Ring for u32 {
    const ONE: u32 = 1;
    type Wide = f64;
    fn from_seed(seed: u64) -> u32 {
        seed as u32 % 20
    }
    fn widen(self) -> f64 {
        self as f64
    }
    fn digest(&self) -> u64 {
        *self as u64
    }
}

#[gpu_device]
impl Ring for f64 {
    const ONE: f64 = 1.0;
    type Wide = Self;
    fn from_seed(seed: u64) -> f64 {
        (seed % 100) as f64 / 8.0
    }
    fn widen(self) -> f64 {
        self
    }
    fn digest(&self) -> u64 {
        (self * 64.0) as u64
    }
    fn power<const N: u32>(self) -> f64 {
        self + N as f64
    }
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Dual<T>(T, T);

#[gpu_device]
impl<T: Add<Output = T>> Add for Dual<T> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Dual(self.0 + other.0, self.1 + other.1)
    }
}

#[gpu_device]
impl<T> Mul for Dual<T>
where
    T: Ring,
{
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Dual(self.0 * other.0, self.0 * other.1 + self.1 * other.0)
    }
}

#[gpu_device]
impl<T: Ring> Ring for Dual<T> {
    const ONE: Self = Dual(T::ONE, T::ONE);
    type Wide = Dual<T::Wide>;
    fn from_seed(seed: u64) -> Self {
        Self(T::from_seed(seed), <T as Ring>::from_seed(seed >> 8))
    }
    fn widen(self) -> Self::Wide {
        Dual(self.0.widen(), Ring::widen(self.1))
    }
    fn digest(&self) -> u64 {
        self.0.digest() ^ self.1.digest() << 20
    }
}

#[gpu_device]
fn evaluate<T: Ring>(seed: u64) -> u64 {
    (T::from_seed(seed).power::<3>() + T::ONE).widen().power::<2>().digest()
}

#[gpu_device]
fn traits(seed: u64) -> u64 {
    evaluate::<u32>(seed)
        ^ evaluate::<f64>(seed)
        ^ evaluate::<Dual<u32>>(seed)
        ^ evaluate::<Dual<Dual<f64>>>(seed)
}

#[gpu_device]
struct Stack<T, const N: usize> {
    items: [Option<T>; N],
    len: usize,
}

#[gpu_device]
impl<T, const N: usize> Stack<T, N> {
    const FULL: usize = N;

    fn new() -> Self {
        Self { items: [const { None }; N], len: 0 }
    }

    fn push(&mut self, item: T) -> bool {
        self.items[self.len] = Some(item);
        self.len += 1;
        self.len == Self::FULL
    }
}

#[gpu_device]
fn const_generics(seed: u64) -> u64 {
    let mut stack = Stack::<_, 3>::new();
    let mut full = false;
    for item in 0..seed % 5 {
        full = stack.push((item, true));
    }
    (if let Some((item, _)) = stack.items[1] { item } else { 9 }) + 10 * full as u64
}

#[gpu_device]
trait Describe {
    fn code(&self) -> u64 {
        1
    }
}

#[gpu_device]
impl Describe for u8 {}

#[gpu_device]
impl<T: Describe> Describe for &T {
    fn code(&self) -> u64 {
        10 + (**self).code()
    }
}

#[gpu_device]
trait Dot {
    fn dot(&self, other: &Self) -> u64;
}

#[gpu_device]
impl Dot for [u64] {
    fn dot(&self, other: &Self) -> u64 {
        self[0] * other[other.len() - 1]
    }
}

#[gpu_device]
fn method_resolution(seed: u64) -> u64 {
    let byte = seed as u8;
    byte.code() + 100 * (&byte).code() + 10_000 * (&&byte).code() + [seed % 4, 1].dot(&[2, 3, 4])
}

#[test]
fn the_host_keeps_dyn() {
    let described: &dyn Describe = &&7_u8;
    assert_eq!(described.code(), 11);
}

#[gpu_device]
struct Countdown(u64);

#[gpu_device]
impl Iterator for Countdown {
    type Item = (u64, bool);
    fn next(&mut self) -> Option<Self::Item> {
        (self.0 > 0 || return None, self.0 -= 1);
        Some((self.0, self.0 % 2 == 0))
    }
}

#[gpu_device]
fn countdown(from: u64) -> impl Iterator<Item = (u64, bool)> {
    Countdown(from)
}

#[gpu_device]
fn even_total<I: IntoIterator<Item = (u64, bool)>>(items: I) -> u64 {
    let mut total = 0;
    for (value, is_even) in items {
        total += value * is_even as u64;
    }
    total
}

#[gpu_device]
fn users_iterators(seed: u64) -> u64 {
    even_total(countdown(seed % 12))
}

agrees_with_rustc!(generics: traits, const_generics, method_resolution, users_iterators);

#[gpu_device]
fn through_shared_memory<T: bytemuck::Pod>(cells: &[DeviceCell<T>]) -> T {
    let mut staged = shared!([T; 2]);
    staged[1] = cells[0];
    staged[1]
}

#[gpu_device]
fn from_first_lane<T: Copy>(value: T) -> T {
    warp::shuffle(value, 0)
}

#[gpu_kernel]
fn spread<T>(values: &mut [T])
where
    T: bytemuck::Pod,
{
    values[1] = from_first_lane(through_shared_memory(values));
}

#[test]
fn pod_and_copy_are_bounds_enough() {
    let mut values = Device::best().unwrap().upload(&[7_u16, 0]).unwrap();
    launch!(spread, 1, 1, (&mut values,)).unwrap();
    assert_eq!(values.to_vec().unwrap(), [7, 7]);
}

#[gpu_device]
mod handles {
    pub struct Handle<T>(pub u64, pub std::marker::PhantomData<T>);

    impl<T> Copy for Handle<T> {}

    impl<T> Clone for Handle<T> {
        fn clone(&self) -> Self {
            *self
        }
    }

    pub fn cloned_in_a_module(seed: u64) -> u64 {
        Handle::<f32>(seed, std::marker::PhantomData).clone().0
    }
}

agrees_with_rustc!(written_clones: handles::cloned_in_a_module);
