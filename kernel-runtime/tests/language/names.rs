use kernel_runtime::prelude::*;

#[gpu_device]
#[allow(non_snake_case)]
fn words_of_cpp(class: u64) -> u64 {
    struct Slice {
        int: u64,
        größe: u64,
        r#if: u64,
        tag: u64,
    }
    let (threadIdx, template, NULL, __restrict__, π, λ, panic, t0) = (1, 2, 3, 4, 5, 6, 7, 8);
    let Slice { int, größe, r#if, tag } = Slice { int: class % 5, größe: 9, r#if: 10, tag: 11 };
    threadIdx + template * NULL + __restrict__ * π + λ * panic + t0 + int * größe + r#if * tag
}

#[gpu_device]
fn shadowing(x: u64) -> u64 {
    let x = x % 10 + 1;
    let y = {
        let x = x * 2;
        let x = x + 1;
        x
    };
    match x {
        x if x > 5 => x * 100 + y,
        _ => x + y,
    }
}

mod halve {
    #[kernel_runtime::gpu_device]
    pub fn scale(x: u64) -> u64 {
        x / 2
    }
}

#[gpu_device]
mod third {
    pub fn scale(x: u64) -> u64 {
        super::halve::scale(x) / 3
    }
}

use third::scale as renamed;

#[gpu_device]
fn paths(seed: u64) -> u64 {
    fn nested(x: u64) -> u64 {
        x % 1000
    }
    use halve::*;
    nested(scale(seed)) + nested(renamed(seed)) + crate::names::third::scale(12)
}

macro_rules! with_own_local {
    ($name:ident, $input:ident, $factor:expr, $use:expr) => {
        #[gpu_device]
        fn $name($input: u64) -> u64 {
            let x = 1000;
            let mut total = 0;
            'round: for _ in 0..2 {
                total += x + $use * $factor;
                continue 'round;
            }
            total
        }
    };
}

// Its `x` is not the macro's, and each `$expression` keeps its brackets.
with_own_local!(hygiene, x, 1 + 2, x % 7 + 1);

agrees_with_rustc!(names: words_of_cpp, shadowing, paths, hygiene);
