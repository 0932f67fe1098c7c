//! Programs that were once translated wrongly.

use kernel_runtime::prelude::*;

#[gpu_device]
fn bump(place: &mut u64) -> u64 {
    *place += 1;
    *place
}

/// A literal lies in read-only memory, so each write needs a copy.
#[gpu_device]
fn literals_are_written(seed: u64) -> u64 {
    let (index, mut total) = (seed as usize % 2, 0);
    for _ in 0..2 {
        let (_, ref mut second) = (1, 2);
        let element = &mut [10, 20][index];
        total += bump(second) + bump(element) + bump(&mut [(0, 30); 2][index].1);
        if let [ref mut first, 50] = [40, 50] {
            total += bump(first);
        }
    }
    total
}

#[gpu_device]
struct Token(u64);

#[gpu_device]
fn spend(tokens: [Token; 2]) -> u64 {
    tokens[0].0 * 100 + tokens[1].0
}

#[gpu_device]
fn owning(seed: u64) -> Option<impl FnOnce() -> u64> {
    let (tokens, mut token) = ([Token(seed % 7), Token(2)], Token(seed % 5));
    Some(|| spend(tokens) * bump(&mut token.0) + spend([token, Token(3)]))
}

/// A closure takes what it consumes, even without `move`.
#[gpu_device]
fn closures_outlive_what_they_consume(seed: u64) -> u64 {
    let (first, second) = (owning(seed), owning(seed / 2));
    first.unwrap()() * 10_000 + second.unwrap()()
}

agrees_with_rustc!(regressions: literals_are_written, closures_outlive_what_they_consume);
