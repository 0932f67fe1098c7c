use kernel_runtime::prelude::*;
use std::ops::AddAssign;

#[gpu_device]
fn next(counter: &mut usize) -> usize {
    *counter += 1;
    *counter - 1
}

#[gpu_device]
fn digits(a: usize, b: usize, c: usize) -> u64 {
    (a * 100 + b * 10 + c) as u64
}

#[gpu_device]
fn operands(seed: u64) -> u64 {
    let mut x = seed % 10;
    let sum =
        x + {
            x = 20;
            1
        } + x;
    x += {
        x *= 3;
        2
    };
    let less = x < {
        x = 0;
        30
    };
    sum * 10_000 + x * 10 + less as u64
}

#[gpu_device]
fn arguments_and_fields(seed: u64) -> u64 {
    struct Pair {
        first: usize,
        second: usize,
    }
    let mut n = seed as usize % 3;
    let called = digits(n, next(&mut n), n);
    let pair = Pair { second: next(&mut n), first: next(&mut n) };
    let (array, tuple) = ([n, next(&mut n), n], (next(&mut n), n));
    called
        + 1000 * digits(pair.first, pair.second, array[0] + array[2])
        + (tuple.0 * tuple.1) as u64
}

#[gpu_device]
fn places(seed: u64) -> u64 {
    let mut grid = [[0_usize; 4]; 4];
    let mut n = seed as usize % 2;
    grid[n][{
        n += 1;
        n
    }] = 7;
    grid[next(&mut n)][0] = n;
    n = 0;
    grid[3][next(&mut n)] += next(&mut n) + 5;
    let before = grid[3][1] + {
        grid[3][1] = 100;
        1
    };
    let mut hash = before as u64;
    for i in 0..16 {
        hash = hash.wrapping_mul(31) ^ grid[i / 4][i % 4] as u64;
    }
    hash
}

#[gpu_device]
#[derive(Clone, Copy)]
struct Tally(usize);

#[gpu_device]
impl AddAssign<usize> for Tally {
    fn add_assign(&mut self, more: usize) {
        self.0 += more;
    }
}

#[gpu_device]
fn bump<T: AddAssign<usize>>(slots: &mut [T; 2]) {
    let mut n = 0;
    slots[next(&mut n)] += next(&mut n) + 5;
}

/// `+=` takes its right side first only where both sides are known to be primitive.
#[gpu_device]
fn overloaded_assignment(_: u64) -> u64 {
    let (mut tallies, mut numbers, mut n) = ([Tally(0); 2], [0; 2], 0);
    tallies[next(&mut n)] += next(&mut n) + 5;
    bump(&mut numbers);
    digits(tallies[0].0, tallies[1].0, 0) * 1000 + digits(numbers[0], numbers[1], 0)
}

#[gpu_device]
fn short_circuits(seed: u64) -> u64 {
    let (runs, mut n) = ([4, 4, 9], 0);
    let i = seed as usize % 5;
    let guarded = i < 3 && runs[i] == 4 || next(&mut n) == 0 && i > 3;
    let eager = (i > 1) & (next(&mut n) > 0) | (next(&mut n) == 1);
    digits(guarded as usize, eager as usize, n)
}

#[gpu_device]
fn swaps(seed: u64) -> u64 {
    let (mut a, mut b, mut list) = (seed % 7, seed % 5, [1, 2, 3]);
    (a, b) = (b, a + b);
    [list[2], _, list[0]] = list;
    let mut pair = (a, b);
    pair = (pair.1, pair.0);
    pair.0 * 1000 + pair.1 * 100 + list[0] * 10 + list[2]
}

agrees_with_rustc!(evaluation_order:
    operands, arguments_and_fields, places, overloaded_assignment, short_circuits, swaps,
);

#[gpu_device]
unsafe fn clear_at(address: usize) -> u64 {
    // SAFETY: the caller's promise.
    unsafe { *(address as *mut u64) = 0 };
    1
}

#[gpu_device]
fn written_through_a_number(mut seed: u64) -> u64 {
    let address = &raw mut seed as usize;
    // SAFETY: it is the address of a live `u64`.
    seed ^ unsafe { clear_at(address) }
}

agrees_with_rustc!(addresses_as_numbers: written_through_a_number);
