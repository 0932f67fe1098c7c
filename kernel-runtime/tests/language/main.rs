//! The language of kernels, with rustc's build of each function as the oracle.
// These tests write on purpose what lints advise against.
#![allow(
    clippy::all,
    mixed_script_confusables,
    unused_labels,
    redundant_semicolons,
    unreachable_patterns
)]

#[macro_use]
#[path = "../common/oracle.rs"]
mod oracle;

#[path = "../common/mod.rs"]
mod common;

/// A test that the body leaves in two outputs what it leaves in two slices.
macro_rules! as_on_slices {
    ($test:ident($a:ident: $element:ty = $start:expr, $b:ident) $body:block) => {
        #[test]
        #[deny(warnings)]
        fn $test() {
            #[gpu_kernel]
            fn kernel($a: &mut [$element], $b: &mut [u32]) $body
            fn plain($a: &mut [$element], $b: &mut [u32]) $body

            let (mut first, mut second) = ($start, [0; 24]);
            let device = Device::best().unwrap();
            let (mut a, mut b) = (device.upload(&first).unwrap(), device.upload(&second).unwrap());
            launch!(kernel, 1, 1, (&mut a, &mut b)).unwrap();
            plain(&mut first, &mut second);
            assert_eq!(a.to_vec().unwrap(), first);
            assert_eq!(b.to_vec().unwrap(), second);
        }
    };
}

mod addresses;
mod captures;
mod cells;
mod closure_calls;
mod closures;
mod conditional;
mod constants;
mod control_flow;
mod copies;
mod evaluation_order;
mod fragments;
mod generics;
mod idioms;
mod inference;
mod layouts;
mod lifetimes;
mod lookups;
mod names;
mod operator_methods;
mod operators;
mod other_crates;
mod outputs;
mod panics;
mod patterns;
mod promotion;
mod references;
mod regressions;

kernel_emulator::also_on_emulator!();
