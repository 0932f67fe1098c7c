//! Runs a table of expressions, all in one kernel, and compares results and panics with the host's.
// Every table relies on these conversions, so they call none of the methods under test.
#![allow(clippy::eq_op, clippy::needless_range_loop)]

use crate::common::device;
use kernel_runtime::Result;
use kernel_runtime::prelude::*;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{self, catch_unwind};
use std::sync::Once;

/// How many operands are tried for each message of an expression. Each costs a launch.
const PANICS_TRIED: usize = 6;

/// The bits of three operands.
pub type Operands = [u128; 3];

/// A result, in a form that all results share.
pub type Bits = [u128; 2];

#[gpu_device]
pub trait ToBits {
    fn bits(self) -> Bits;
}

macro_rules! to_bits {
    ($([$($generics:tt)*] $type:ty: |$value:pat_param| $bits:expr;)*) => {$(
        #[gpu_device]
        impl<$($generics)*> ToBits for $type {
            fn bits(self) -> Bits {
                let $value = self;
                $bits
            }
        }
    )*};
    ($($type:ty)*) => { to_bits!($([] $type: |value| [value as u128, 0];)*); };
}

to_bits!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool char);
to_bits! {
    // Rust leaves open which NaN an operation gives.
    [] f32: |x| if x != x { [0, 1] } else { x.to_bits().bits() };
    [] f64: |x| if x != x { [0, 1] } else { x.to_bits().bits() };
    [A: ToBits, B: ToBits] (A, B): |(a, b)| [a.bits()[0], b.bits()[0]];
    [T: ToBits] Option<T>: |option| if let Some(value) = option { value.bits() } else { [0, 2] };
    [T: ToBits, E] Result<T, E>: |result| if let Ok(value) = result { value.bits() } else { [0, 3] };
    [const N: usize] [u8; N]: |bytes| {
        let mut number = 0;
        for i in 0..N {
            number = number << 8 | bytes[i] as u128;
        }
        [number, 0]
    };
}

/// Defines `TABLE`. The statements turn the operands' bits into what the expressions use.
macro_rules! table {
    (|$operands:pat_param| { $($setup:tt)* } $($expression:expr),* $(,)?) => {
        #[kernel_runtime::gpu_device]
        #[allow(unused_assignments)]
        fn evaluate(mut row: usize, $operands: $crate::table::Operands) -> $crate::table::Bits {
            use $crate::table::ToBits;
            $($setup)*
            $(
                if row == 0 {
                    return ToBits::bits($expression);
                }
                row = row.wrapping_sub(1);
            )*
            unreachable!()
        }

        #[kernel_runtime::gpu_kernel]
        fn apply(row: usize, input: &[$crate::table::Operands], output: &mut [$crate::table::Bits]) {
            for i in kernel_runtime::grid_stride(input.len()) {
                output[i] = evaluate(row, input[i]);
            }
        }

        const TABLE: $crate::table::Table = $crate::table::Table {
            rows: &[$(stringify!($expression)),*],
            on_host: evaluate,
            launch: |row, input, output| kernel_runtime::launch!(apply, 2, 32, (row, input, output)),
        };
    };
}

pub struct Table {
    pub rows: &'static [&'static str],
    pub on_host: fn(usize, Operands) -> Bits,
    pub launch: fn(usize, &Buffer<Operands>, &mut Buffer<Bits>) -> Result<()>,
}

impl Table {
    pub fn on_device(&self, row: usize, operands: &[Operands]) -> Result<Vec<Bits>> {
        let mut output = device().zeros(operands.len())?;
        (self.launch)(row, &device().upload(operands)?, &mut output)?;
        output.to_vec()
    }

    pub fn assert_agrees(&self, operands: &[Operands]) {
        for (row, name) in self.rows.iter().enumerate() {
            let (mut returning, mut expected) = (Vec::new(), Vec::new());
            let mut panicking = BTreeMap::<_, Vec<_>>::new();
            for &case in operands {
                match outcome(self.on_host, row, case) {
                    Ok(bits) => {
                        returning.push(case);
                        expected.push(bits);
                    }
                    Err(message) => {
                        let kind = message.split('=').next().unwrap().to_owned();
                        panicking.entry(kind).or_default().push((case, message));
                    }
                }
            }
            assert!(!returning.is_empty(), "`{name}` always panics");
            let results =
                self.on_device(row, &returning).unwrap_or_else(|e| panic!("`{name}`: {e}"));
            for ((case, got), expected) in returning.iter().zip(results).zip(expected) {
                assert!(got == expected, "`{name}` of {case:x?} gives {got:x?}, not {expected:x?}");
            }
            for cases in panicking.values() {
                for (case, message) in cases.iter().step_by(cases.len().div_ceil(PANICS_TRIED)) {
                    let got = self.on_device(row, &[*case]);
                    let got = got.as_ref().err().and_then(|error| error.panic());
                    assert_eq!(got.map(|got| &got.message), Some(message), "`{name}` of {case:x?}");
                }
            }
        }
    }
}

/// The host's result, or the message of its panic. Thousands are expected, so none is printed.
fn outcome(
    on_host: fn(usize, Operands) -> Bits,
    row: usize,
    case: Operands,
) -> Result<Bits, String> {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_EXPECTED.get() {
                print(info);
            }
        }));
    });
    IS_EXPECTED.set(true);
    let result = catch_unwind(|| on_host(row, case));
    IS_EXPECTED.set(false);
    result.map_err(|payload| match payload.downcast_ref::<&str>() {
        Some(text) => text.to_string(),
        None => *payload.downcast().unwrap(),
    })
}
