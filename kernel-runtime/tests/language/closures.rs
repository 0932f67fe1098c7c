use kernel_runtime::prelude::*;

#[gpu_device]
fn times(count: u32, mut action: impl FnMut(u32)) {
    for round in 0..count {
        action(round);
    }
}

#[gpu_device]
fn twice<T, F: Fn(T) -> T>(value: T, function: &F) -> T {
    function(function(value))
}

#[gpu_device]
fn captures(seed: u64) -> u64 {
    let (mut total, mut copied, step) = (seed % 100, 5, 3);
    times(3, |round| total += round as u64 * step);
    let mut counter = move || {
        copied += 1;
        copied
    };
    let mut forked = counter;
    counter();
    let nested = |a: u64| twice(a, &|b| b + total + a);
    nested(1) * 1000 + counter() * 100 + forked() * 10 + copied
}

#[gpu_device]
fn adder(amount: u64) -> impl Fn(u64) -> u64 + Copy {
    move |value| value + amount
}

#[gpu_device]
fn compose<A, B, C>(first: impl Fn(A) -> B, second: impl Fn(B) -> C) -> impl Fn(A) -> C {
    move |value| second(first(value))
}

#[gpu_device]
fn reader<'a>(values: &'a [u64; 2]) -> impl Fn(usize) -> &'a u64 {
    |index| &values[index]
}

#[gpu_device]
fn returned(seed: u64) -> u64 {
    let add = adder(seed % 50);
    let pair = [seed % 3, 9];
    compose(add, compose(|value| (value, 2), |(a, b): (u64, u64)| a * b))(4)
        + add(1)
        + reader(&pair)(seed as usize % 3)
}

#[gpu_device]
struct Lazy<F> {
    make: F,
    uses: u64,
}

#[gpu_device]
impl<F: FnOnce(u64) -> u64> Lazy<F> {
    fn force(self) -> u64 {
        (self.make)(self.uses)
    }
}

#[gpu_device]
fn halve(value: u64) -> u64 {
    value / 2
}

#[gpu_device]
fn apply<A, R>(function: impl FnOnce(A) -> R, argument: A) -> R {
    function(argument)
}

#[gpu_device]
fn stored_and_named(seed: u64) -> u64 {
    struct Token(u64);
    let token = Token(seed % 11);
    let lazy = Lazy {
        make: |uses| {
            let moved = token;
            moved.0 + uses
        },
        uses: 2,
    };
    let named = halve;
    let Some(wrapped) = apply(Some, seed % 6) else { return 0 };
    lazy.force() + twice(seed % 64, &halve) + named(10) + wrapped + apply(Token, 4).0
}

#[gpu_device]
fn early_returns_and_borrows(seed: u64) -> u64 {
    let fallback = 77;
    let pick = |value: u64| -> u64 {
        for divisor in 2..5 {
            if value % divisor == 0 {
                return divisor;
            }
        }
        100 / (value % 7)
    };
    pick(seed) + *apply(|()| &fallback, ())
}

#[gpu_device]
fn consumed_values_are_the_closures_own(seed: u64) -> u64 {
    struct Token(u64);
    let total = |[a, b]: [Token; 2]| a.0 + b.0;
    let mut tokens = [Token(seed % 9), Token(1)];
    let first = || total(tokens);
    tokens = [Token(100), Token(200)];
    let second = 'block: {
        let inner = [Token(seed % 5), Token(2)];
        break 'block || total(inner);
    };
    first() + 10 * second() + total(tokens)
}

agrees_with_rustc!(closures: consumed_values_are_the_closures_own, captures, returned, stored_and_named, early_returns_and_borrows);

#[gpu_device]
enum Span {
    Between(u64, u64),
}

#[gpu_device]
fn constructor_of_two(seed: u64) -> u64 {
    fn build<R>(seed: u64, make: impl Fn(u64, u64) -> R) -> R {
        make(seed / 2, seed)
    }
    let Span::Between(low, high) = build(seed, Span::Between);
    high - low
}

agrees_with_rustc!(constructors_of_several_fields: constructor_of_two);
