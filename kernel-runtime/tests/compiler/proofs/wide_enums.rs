//! Enums with so many fields that they stay in one piece.

use super::scale::source_bytes;
use crate::common::device;
use kernel_runtime::prelude::*;

/// Defines an enum with these variants, and a kernel that builds each and takes it apart.
macro_rules! wide {
    ($name:ident, $kernel:ident: $($variant:ident)*) => {
        #[gpu_device]
        #[derive(Clone, Copy)]
        enum $name {
            Empty,
            $($variant(u32, (), u8, u64, u32, u32, u32, u32, u32, u32),)*
        }

        #[gpu_kernel]
        fn $kernel(x: &[u32], y: &mut [u64]) {
            let (mut value, mut rank) = ($name::Empty, x[0]);
            $(
                if rank == 0 {
                    value = $name::$variant(x[1], (), 2, 3, 0, 0, 0, 0, 0, x[0]);
                }
                rank = rank.wrapping_sub(1);
            )*
            y[0] = match value {
                $name::Empty => rank.into(),
                $($name::$variant(a, _, b, c, .., d) => u64::from(a * d + b as u32) * c,)*
            };
        }
    };
}

#[test]
fn ten_times_the_variants_give_at_most_twelve_times_the_source() {
    wide!(Few, few: A B C D);
    wide!(Many, many: A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9
        C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 D0 D1 D2 D3 D4 D5 D6 D7 D8 D9);
    let (short, long) = (source_bytes(kernel!(few)), source_bytes(kernel!(many)));
    assert!(long <= 12 * short, "{short} bytes became {long}");
    let mut y = device().zeros(1).unwrap();
    for (rank, expected) in [(0, 6), (17, 363), (39, 825), (45, 5)] {
        launch!(many, 1, 1, (&device().upload(&[rank, 7]).unwrap(), &mut y)).unwrap();
        assert_eq!(y.to_vec().unwrap(), [expected]);
    }
}

#[gpu_device]
#[derive(Clone, Copy, PartialEq)]
enum Command {
    Halt,
    Load(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8),
    Marker(()),
    Store(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8),
    Jump { pad: (), to: Option<u32>, by: [i16; 2] },
}

const JUMP: Command = Command::Jump { pad: (), to: Some(4), by: [1, -2] };
const SCRIPT: [Command; 5] = [
    Command::Load(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
    Command::Store(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17),
    Command::Halt,
    Command::Marker(()),
    JUMP,
];

#[gpu_device]
fn promoted() -> &'static Command {
    &Command::Jump { pad: (), to: Some(1 + 2), by: [5, 6] }
}

#[gpu_device]
fn obeyed(at: u32) -> i32 {
    let command = match at {
        0..5 => SCRIPT[at as usize],
        5 => *promoted(),
        _ => Command::Jump { pad: (), to: (at - 2).checked_sub(2), by: [1, -2] },
    };
    match command {
        JUMP => -1,
        Command::Load(a, .., z) | Command::Store(z, .., a) => a as i32 - z as i32,
        Command::Jump { to, by, .. } => to.unwrap_or(9) as i32 * by[1] as i32,
        other => 100 + (other == Command::Halt) as i32,
    }
}

#[test]
fn one_may_be_a_constant_a_pattern_or_promoted() {
    #[gpu_kernel]
    fn obey(y: &mut [i32]) {
        y[global_idx().x] = obeyed(global_idx().x as u32);
    }
    let mut y = device().zeros(10).unwrap();
    launch!(obey, 1, 10, (&mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), Vec::from_iter((0..10).map(obeyed)));
}
