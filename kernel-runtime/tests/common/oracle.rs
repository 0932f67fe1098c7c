//! Compares a device's results and panics with those of rustc's own build of a function.
//!
//! Declare it with `#[macro_use] #[path = "../common/oracle.rs"] mod oracle;`.
#![allow(dead_code, unused_macros)]

use crate::common::{cpu, device};
use kernel_runtime::prelude::*;
use kernel_runtime::{KernelPanic, Result};
use std::panic::catch_unwind;

/// How many of the inputs that make one function panic are tried. Each costs a launch.
const PANICS_TRIED: usize = 12;

/// Words that look random.
pub fn noise() -> impl Iterator<Item = u64> {
    let next = |state: &u64| Some(state.wrapping_mul(0xD134_2543_DE82_EF95).rotate_left(29) ^ 1);
    std::iter::successors(Some(0x243F_6A88_85A3_08D3), next)
}

/// Edge values, then a fixed pseudo-random tail.
pub fn inputs() -> Vec<u64> {
    let powers = [7, 8, 15, 16, 31, 32, 63].into_iter().flat_map(|bit| [(1 << bit) - 1, 1 << bit]);
    (0..20).chain(powers).chain([u64::MAX - 1, u64::MAX]).chain(noise().take(150)).collect()
}

/// A test that each `#[gpu_device] fn(u64) -> u64` returns, or panics, as it does on the host.
macro_rules! agrees_with_rustc {
    ($test:ident: $($function:path),+ $(,)?) => {
        #[test]
        fn $test() {
            #[kernel_runtime::gpu_kernel]
            #[allow(unused_assignments)]
            fn apply(chosen: usize, input: &[u64], output: &mut [u64]) {
                for i in kernel_runtime::grid_stride(input.len()) {
                    let mut index = 0;
                    $(
                        if index == chosen {
                            output[i] = $function(input[i]);
                        }
                        index += 1;
                    )+
                }
            }
            $crate::oracle::compare(&[$((stringify!($function), $function)),+], |chosen, input, output| {
                kernel_runtime::launch!(apply, 2, 32, (chosen, input, output))
            });
        }
    };
}

type Function = fn(u64) -> u64;
type Launch = fn(usize, &Buffer<u64>, &mut Buffer<u64>) -> Result<()>;

pub fn compare(functions: &[(&str, Function)], launch: Launch) {
    let (device, cpu) = (device(), cpu());
    for (chosen, (name, function)) in functions.iter().enumerate() {
        let run = |device: &Device, values: &[u64]| {
            let mut output = device.zeros(values.len())?;
            launch(chosen, &device.upload(values)?, &mut output)?;
            output.to_vec()
        };
        let panic_of = |device: &Device, value: u64| -> KernelPanic {
            let error =
                run(device, &[value]).expect_err(&format!("{name}({value:#x}) should panic"));
            error.panic().unwrap_or_else(|| panic!("{name}({value:#x}): {error}")).clone()
        };
        let (mut returning, mut expected, mut panics) = (Vec::new(), Vec::new(), Vec::new());
        for value in inputs() {
            match catch_unwind(|| function(value)) {
                Ok(result) => {
                    returning.push(value);
                    expected.push(result);
                }
                Err(_) => panics.push((value, panic_of(&cpu, value))),
            }
        }
        let results = run(&device, &returning).unwrap_or_else(|error| panic!("{name}: {error}"));
        for ((value, got), expected) in returning.iter().zip(results).zip(expected) {
            assert_eq!(got, expected, "{name}({value:#x})");
        }
        // One of each message first, so that a common panic does not crowd out a rare one.
        let mut seen = std::collections::HashSet::new();
        panics.sort_by_cached_key(|(_, panic)| !seen.insert((panic.line, panic.message.len())));
        for (value, expected) in panics.iter().take(PANICS_TRIED) {
            let got = panic_of(&device, *value);
            assert_eq!(got.message, expected.message, "{name}({value:#x})");
            // Where rustc names `core`'s source or a macro's call, a GPU names the user's expression.
            if !expected.file.contains("/library/core/") && expected.column > 1 {
                assert_eq!(
                    (got.file.as_str(), got.line),
                    (expected.file.as_str(), expected.line),
                    "{name}({value:#x})"
                );
            }
        }
    }
}
