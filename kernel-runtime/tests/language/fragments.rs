//! What `macro_rules!` passes into marked code stays whole.

use kernel_runtime::prelude::*;

macro_rules! with_label {
    ($label:lifetime) => {
        #[gpu_device]
        fn label_from_outside(mut seed: u64) -> u64 {
            $label: while seed > 9 {
                'turn: loop {
                    seed /= 2;
                    match seed % 3 {
                        0 => break $label,
                        1 => break 'turn,
                        _ => {}
                    }
                }
            }
            seed
        }
    };
}
with_label!('turn);

macro_rules! with_patterns {
    ($small:pat, $range:pat, $binding:pat, $name:ident) => {
        #[gpu_device]
        fn patterns_from_outside(seed: u64) -> u64 {
            let &$binding = &seed;
            $name %= 8;
            match ($name, &$name) {
                (n @ $small, _) => n,
                (_, &$range) => 20,
                _ => 30,
            }
        }
    };
}
with_patterns!(1 | 3, 2..=6, mut rest, rest);

agrees_with_rustc!(labels_and_patterns: label_from_outside, patterns_from_outside);

macro_rules! with_statements {
    ($name:ident, $block:block, $branch:expr, $repeat:stmt, $choice:expr) => {
        #[gpu_device]
        fn statements_from_outside(mut $name: u64) -> u64 {
            $block
            $branch
            $repeat
            *&mut $name ^= 5;
            if $name > 9 $block
            $choice.wrapping_mul($choice - 1)
        }
    };
}
with_statements!(
    x,
    {
        x /= 3;
    },
    if x % 2 == 1 {
        x += 7
    },
    while x > 999 {
        x /= 5
    },
    match x % 3 {
        0 => 4_u64,
        _ => x + 1,
    }
);

agrees_with_rustc!(statements: statements_from_outside);

macro_rules! with_expressions {
    ($sum:expr, $negative:expr, $(#[$condition:meta])*) => {
        #[gpu_kernel]
        fn multiply(given: i32, out: &mut [i32]) {
            if thread_idx().x > 0 {
                return;
            }
            let tile = shared!([u32; 3 * $sum]);
            out[0] = given;
            out[1] = block_dim().x as i32;
            out[2] = tile.len() as i32;
            out[3] = 9 * matches!(3 * $sum, 9) as i32;
            assert_eq!($negative.abs() * $sum, 9);
            $(#[$condition])*
            {
                out[0] = 0;
            }
            #[cfg(true)]
            {
                out[4] = $sum * 3;
            }
        }

        /// The host's own build of a marked function is no oracle here.
        #[test]
        fn an_expression_keeps_its_operators() {
            let mut out = Device::best().unwrap().zeros(5).unwrap();
            launch!(multiply, 1, 3 * $sum, (3 * $sum, &mut out)).unwrap();
            assert_eq!(out.to_vec().unwrap(), [9; 5]);
        }
    };
}
with_expressions!(1 + 2, -3_i32, #[cfg(false)]);
