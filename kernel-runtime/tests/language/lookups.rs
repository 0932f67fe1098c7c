//! Names that come close to meaning something else, and that GPU code must still take as rustc does.

use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span<T>(T, T);

#[gpu_device]
impl<T: Ord + Copy> Span<T> {
    fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.max(other.1))
    }
}

/// No trait of its has these, so the host may keep them to itself.
impl Span<u64> {
    #[allow(dead_code)]
    fn len(&self) -> String {
        format!("{}", self.1 - self.0)
    }
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Coin(u64);

#[gpu_device]
fn from_a_blanket_impl(seed: u64) -> u64 {
    let Span(low, high) = Span(seed % 7, 1).max(Span(3, 9)).min(Span(5, 0));
    Coin(seed).thrice().2.0 % 5 + seed.twice().1 % 7 + copies(Coin(low)).0 + high
}

// These come after the types on purpose.
#[gpu_device]
trait Repeat: Copy {
    fn twice(self) -> (Self, Self);

    fn thrice(self) -> (Self, Self, Self) {
        let (first, second) = self.twice();
        (first, second, self)
    }
}

#[gpu_device]
impl<T: Copy> Repeat for T {
    fn twice(self) -> (T, T) {
        (self, self)
    }
}

/// The prelude has a type of this name.
#[gpu_device]
trait Vector: Copy {
    fn worth(&self) -> u64;
}

#[gpu_device]
impl Vector for Coin {
    fn worth(&self) -> u64 {
        self.0
    }
}

#[gpu_device]
impl<T: Vector> Vector for Span<T> {
    fn worth(&self) -> u64 {
        self.0.worth() ^ self.1.worth()
    }
}

#[gpu_device]
fn copies<T: Vector + Copy + kernel_runtime::DeviceValue>(value: T) -> T {
    value.twice().1
}

#[gpu_device]
fn through_references(seed: u64) -> u64 {
    let (mut words, span) = ([seed, 4, 2], Span(Coin(seed), Coin(1)));
    (&mut &mut words).reverse();
    (&&&words).len() as u64 + (&&&&seed).count_ones() as u64 + (&&span).worth() % 9 + words[0]
}

/// It is unmarked, but later in each lookup than the method that is.
#[allow(dead_code)]
trait Later {
    fn worth(&mut self) -> u64 {
        0
    }
}
impl Later for Coin {}

#[gpu_device]
struct Steps(u64);

#[gpu_device]
impl Iterator for Steps {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
}

/// The library's iterators have a twin of this name, for their own use.
#[gpu_device]
trait Leap {
    fn leap(&mut self, by: usize);
}

#[gpu_device]
impl Leap for Steps {
    fn leap(&mut self, by: usize) {
        self.0 += by as u64;
    }
}

#[gpu_device]
fn before_a_later_method(seed: u64) -> u64 {
    let mut steps = Steps(seed % 5);
    steps.leap(2);
    Coin(seed).worth() % 3 + steps.sum::<u64>()
}

agrees_with_rustc!(methods: from_a_blanket_impl, through_references, before_a_later_method);

#[gpu_device]
mod tools {
    pub fn offset(x: u64) -> u64 {
        x ^ 5
    }

    pub fn apply(x: u64, change: impl Fn(u64) -> u64) -> u64 {
        change(x)
    }

    pub fn zero<T: Default>() -> T {
        T::default()
    }

    pub fn halves(x: u64) -> impl Iterator<Item = u8> {
        [1, 2].into_iter().map(move |by| (x as u8 >> by).max(by))
    }

    pub unsafe fn first<T: Copy>(values: *const T) -> T {
        // SAFETY: the caller's pointer is valid.
        unsafe { *values }
    }
}
use tools::*;

#[gpu_device]
fn offset(x: u64) -> u64 {
    x ^ 6
}

#[gpu_device]
fn behind_a_glob(seed: u64) -> u64 {
    let start: u64 = zero();
    // SAFETY: it points to a local.
    let copy = unsafe { first(&raw const seed) };
    (self::offset(seed) ^ apply(copy, tools::offset))
        + start
        + halves(seed).map(u64::from).sum::<u64>()
}

#[gpu_device]
struct Bits;

#[gpu_device]
impl std::ops::Mul<f32> for Bits {
    type Output = u64;

    fn mul(self, _: f32) -> u64 {
        32
    }
}

impl std::ops::Mul<f64> for Bits {
    type Output = u64;

    fn mul(self, _: f64) -> u64 {
        64
    }
}

#[gpu_device]
fn bits_of<T>(value: T) -> u64
where
    Bits: std::ops::Mul<T, Output = u64>,
{
    Bits * value
}

#[gpu_device]
fn literals_that_rustc_settles(seed: u64) -> u64 {
    let (half, width) = (0.5, 3);
    let _ = [const { Steps(1) }; 2].len() + usize::from(matches!(seed, 2 if width > 2,));
    let _: f32 = half;
    assert!(seed != 7, "{seed:width$}");
    bits_of(half) + *[seed % 9].get(seed as usize % 2).unwrap_or_else(|| &4)
}

agrees_with_rustc!(functions: behind_a_glob, literals_that_rustc_settles);

#[gpu_device]
#[derive(Clone, Copy)]
enum Reading<'a, T: Copy> {
    None,
    One(T),
    Many { values: &'a [T] },
}

#[gpu_device]
fn imported_variants(seed: u64) -> u64 {
    use Reading::*;
    let values = [seed, 2];
    let reading = [None, One(seed), Many { values: &values }][seed as usize % 3];
    let doubled = Some(|x: u64| x % 100 * 2);
    let mut total = 0;
    for Ok(part) | Err(part) in [Ok(1), Err(2)] {
        total += part;
    }
    match (&reading, doubled) {
        (None, _) => total,
        (One(value) | &Many { values: [value, ..] }, Some(change)) => change(*value),
        _ => 0,
    }
}

#[gpu_device]
fn locals_named_like_macros(seed: u64) -> u64 {
    use core::panic;
    let (matches, assert) = (matches!(seed, 1..5), seed % 2);
    assert!(assert < 2);
    if seed == 9 {
        panic!("nine");
    }
    u64::from(matches) + u64::from(std::matches!(assert, 0))
}

agrees_with_rustc!(variants_and_macros: imported_variants, locals_named_like_macros);

#[gpu_device]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Level(u64);

#[gpu_device]
impl Level {
    /// `Ord` has a method of this name.
    fn max() -> Self {
        Self(99)
    }

    fn raised(self) -> u64 {
        use std::cmp::{self};
        struct Step(u64);
        impl Step {
            fn doubled(&self) -> u64 {
                self.0 * 2
            }
        }
        assert!(self <= Self::max(), "{self:?}");
        Step(cmp::min(self.0, 7)).doubled() + self.0
    }
}

macro_rules! calling_its_crate {
    ($name:ident) => {
        #[gpu_device]
        fn $name(seed: u64) -> u64 {
            $crate::lookups::tools::offset(seed)
        }
    };
}
calling_its_crate!(through_a_macros_crate);

#[gpu_device]
fn with_items_inside(seed: u64) -> u64 {
    Level(seed % 50).raised()
}

mod namesake {
    use super::*;

    /// The glob brings in another trait of this name.
    #[gpu_device]
    trait Leap {
        fn height(&self) -> u64 {
            3
        }
    }

    #[gpu_device]
    impl Leap for Level {}

    #[gpu_device]
    pub fn hiding_a_trait(seed: u64) -> u64 {
        Level(seed).height() ^ seed
    }
}
use namesake::hiding_a_trait;

agrees_with_rustc!(items: through_a_macros_crate, with_items_inside, hiding_a_trait);

#[gpu_device]
fn coerced_inside_a_pattern(seed: u64) -> u64 {
    let words = [seed, 2];
    let Some(all): Option<&[u64]> = Some(&words) else { return 0 };
    all[0] ^ all.len() as u64
}

agrees_with_rustc!(patterns: coerced_inside_a_pattern);

mod geometry {
    use kernel_runtime::prelude::*;

    #[gpu_device]
    pub struct Point<T> {
        pub x: T,
        pub(super) y: T,
        pub(crate) z: T,
    }
    type Whole = Point<u64>;

    /// It cannot be `dyn`, and yet does not ask for `Sized`.
    #[gpu_device]
    pub trait Norm {
        fn norm(self) -> u64;
        fn longer(self, other: Self) -> Self;
    }

    #[gpu_device]
    impl Norm for Whole {
        fn norm(self) -> u64 {
            self.x ^ self.y ^ self.z
        }

        fn longer(self, other: Self) -> Self {
            if self.x < other.x { other } else { self }
        }
    }

    #[gpu_device]
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Score(pub u64);

    #[gpu_device]
    impl Score {
        pub fn max(&self, other: Self) -> Self {
            Self(self.0 ^ other.0)
        }
    }
}

mod sibling {
    use super::geometry::{Norm, Point, Score};
    use kernel_runtime::prelude::*;

    #[gpu_device]
    pub fn through_an_alias(seed: u64) -> u64 {
        let point = Point { x: seed, y: 5, z: 6 }.longer(Point { x: 1 << 60, y: 2, z: 3 });
        point.y + point.z + point.norm() / 2
    }

    #[gpu_device]
    pub fn a_traits_method_before_the_types(seed: u64) -> u64 {
        let score = &Score(seed);
        (*score).max(Score(1 << 60)).0 ^ score.max(Score(7)).0 >> 1
    }
}
use sibling::{a_traits_method_before_the_types, through_an_alias};

#[gpu_device]
enum Either<A, B> {
    Left(A),
    Right { it: B },
}

#[gpu_device]
fn variants_that_hold_closures(seed: u64) -> u64 {
    use std::cmp::*;
    let either = if seed & 1 == 0 { Either::Left(|| seed) } else { Either::Right { it: || 3 } };
    match either {
        Either::Left(it) => it(),
        Either::Right { it } => min(it(), seed),
    }
}

agrees_with_rustc!(
    modules: through_an_alias,
    a_traits_method_before_the_types,
    variants_that_hold_closures
);

trait Settings {
    const STEP: u64;
}

impl Settings for u8 {
    const STEP: u64 = 3;
}

#[gpu_device]
trait Total: Iterator<Item = u64> + Sized {
    fn total(self) -> u64 {
        self.sum()
    }
}

#[gpu_device]
impl<I: Iterator<Item = u64>> Total for I {}

#[gpu_device]
fn beside_settings<S: Settings + Into<u64> + Ord>(a: S, b: S) -> u64 {
    (0..S::STEP).into_iter().total() + a.max(b).into()
}

#[gpu_device]
trait Sealed: Settings + Copy + Into<u64> + TryInto<i8> {}

#[gpu_device]
impl Sealed for u8 {}

#[gpu_device]
fn of_sealed_items<I: IntoIterator<Item: Sealed>>(items: I) -> u64 {
    fn widened(item: impl Sealed) -> u64 {
        item.into() + item.try_into().is_ok() as u64
    }
    (0..items.into_iter().map(|item| widened(item)).sum()).take(9).total()
}

#[gpu_device]
fn of_two_items<S: Settings, I: Iterator<Item = S>>(mut items: I) -> u64
where
    I::Item: Into<u64>,
{
    items.by_ref().take(2).count() as u64
}

#[gpu_device]
fn with_an_unmarked_bound(seed: u64) -> u64 {
    beside_settings(seed as u8, 9) + of_sealed_items(0..seed as u8) + of_two_items(0..seed as u8)
}

agrees_with_rustc!(unmarked_bounds: with_an_unmarked_bound);

#[gpu_device]
mod never_imported {
    pub trait Twice {
        fn abs(&self) -> Self;
    }

    impl<T: Copy + std::ops::Add<Output = T>> Twice for T {
        fn abs(&self) -> T {
            *self + *self
        }
    }

    pub trait Holds {
        type Held;
    }

    pub trait Known: Holds {}

    impl<T> Holds for [T; 1] {
        type Held = T;
    }

    impl<T: std::ops::Neg> Known for [T; 1] where Self::Held: Copy {}
}

#[gpu_device]
fn beside_an_impl_out_of_scope(seed: u64) -> u64 {
    [seed as i32 >> 1].iter().map(|v| v.abs() as u64).sum()
}

#[gpu_device]
impl Default for Unit {
    fn default() -> Self {
        struct Pair<T> {
            private: T,
        }
        Self(Pair { private: 3 }.private)
    }
}

#[gpu_device]
struct Unit(u64);

#[gpu_device]
fn private_field_in_a_traits_method(seed: u64) -> u64 {
    Unit::default().0 ^ seed
}

agrees_with_rustc!(scopes: beside_an_impl_out_of_scope, private_field_in_a_traits_method);
