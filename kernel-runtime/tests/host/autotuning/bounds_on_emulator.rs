//! How many variants a kernel gets, by the emulator's count of compiles.

use super::automatic::block_for;
use crate::common::{assert_mentions, device};
use kernel_emulator::{Emulator, Setting, counters};
use kernel_runtime::Precompile;
use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
struct Step {
    width: u32,
    number: u32,
}

#[gpu_kernel]
fn note(#[specialize] step: Step, total: &[Atomic<u32>]) {
    total[0].fetch_add(step.width ^ step.number);
}

fn step(number: u32) -> Step {
    Step { width: 768, number }
}

#[test]
fn a_value_that_keeps_changing_is_let_go_alone_and_taken_back_once_it_settles() {
    Emulator::cuda().isolate(|| {
        let mut total = device().zeros(1).unwrap();
        (0..5000).for_each(|number| launch!(note, 1, 1, (step(number), &mut total)).unwrap());
        assert_eq!(total.to_vec().unwrap(), [(0..5000).map(|number| 768 ^ number).sum()]);
        assert_eq!((counters().compiles, counters().modules), (9, 9));

        let mut constants = |number| variant!(note, 1, 1, (step(number), &mut total)).unwrap();
        assert_mentions(&constants(3), &["step.width = 768, step.number = 3"]);
        assert!(constants(4000).to_string().ends_with("(1, 1, 1), step.width = 768"));

        (0..1100).for_each(|_| launch!(note, 1, 1, (step(4000), &mut total)).unwrap());
        assert_eq!(counters().compiles, 10);
        let settled = variant!(note, 1, 1, (step(4000), &mut total)).unwrap();
        assert_mentions(&settled, &["step.number = 4000"]);
    });
}

#[gpu_kernel]
fn count_threads(total: &[Atomic<u32>]) {
    total[0].fetch_add(block_dim().x as u32);
}

#[test]
fn a_block_that_keeps_changing_is_let_go() {
    Emulator::hip().isolate(|| {
        let mut total = device().zeros(1).unwrap();
        (1..=100).for_each(|block| launch!(count_threads, 1, block, (&mut total,)).unwrap());
        assert_eq!(total.to_vec().unwrap(), [(1..=100).map(|block| block * block).sum()]);
        assert_eq!(counters().compiles, 5);
    });
}

#[gpu_kernel]
fn combine(#[specialize] digits: [u32; 3], #[specialize] base: u32, total: &[Atomic<u32>]) {
    total[0].fetch_add((digits[0] * base + digits[1]) * base + digits[2]);
}

#[test]
fn many_combinations_of_few_values_are_let_go_and_a_precompiled_kernel_compiles_none() {
    Emulator::cuda().isolate(|| {
        Precompile::of([kernel!(combine)]).load(&device()).unwrap();
        let (mut total, compiles) = (device().zeros(1).unwrap(), counters().compiles);
        for number in 0..216 {
            let digits = [number / 36, number / 6 % 6, number % 6];
            launch!(combine, 1, 1, (digits, 6, &mut total)).unwrap();
        }
        assert_eq!((total.get(0).unwrap(), counters().compiles), ((0..216).sum(), compiles));
        let last = variant!(combine, 1, 1, ([5; 3], 6, &mut total)).unwrap();
        assert_eq!(last.to_string(), "combine with block_dim() = (1, 1, 1), base = 6");
    });
}

#[test]
fn an_automatic_block_fits_the_kernels_registers() {
    Emulator::cuda().set(Setting::KernelMaxThreads, 128).isolate(|| {
        assert_eq!(block_for(1 << 24), "(128, 1, 1)");
        let calls = counters().calls;
        block_for(1 << 25);
        assert_eq!(counters().calls, calls);
    });
}
