//! Statements that mean more whole than in pieces: by their temporaries, coercions and literals.

use crate::harness::{SHAPES, kernels, number};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

#[gpu_device]
fn pair(first: u32) -> [u32; 2] {
    [first, first + 1]
}

#[gpu_device]
fn fail() -> ! {
    panic!("no block comes here")
}

#[gpu_device]
fn three() -> &'static [usize; 3] {
    &[1, 2, 3]
}

#[gpu_device]
fn some() -> &'static [usize] {
    &[4, 5]
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn arms_whose_results_are_coerced_to_each_other(x: &[u32], out: &mut [u32]) {
        let table = if block_idx().x == 0 {
            sync_threads();
            three()
        } else {
            some()
        };
        out[number()] = x[table[1]];
    }

    fn arms_whose_results_are_coerced_to_a_third_type(x: &[u32], out: &mut [u32]) {
        const TWO: &[usize; 2] = &[4, 5];
        let table: &[usize] = if block_idx().x == 0 {
            sync_threads();
            three()
        } else {
            TWO
        };
        out[number()] = x[table[1]];
    }

    fn a_loop_over_a_temporary(x: &[u32], out: &mut [u32]) {
        for item in &pair(x[number()]) {
            out[number()] += warp::sum(*item);
        }
    }

    fn an_operand_that_borrows_a_temporary(x: &[u32], out: &mut [u32]) {
        out[number()] = pair(x[number()]).last().unwrap() + block::sum(x[number()]);
    }

    fn a_literal_that_a_cast_gives_its_type(x: &[u32], out: &mut [u32]) {
        let large = {
            warp::sync();
            3_000_000_000
        } as u64;
        out[number()] = x[(large >> 31) as usize];
    }

    fn arms_whose_variables_are_coerced(x: &[u32], out: &mut [u32]) {
        let (long, short) = (&[1, 2, 3], &[4, 5]);
        let table: &[usize] = if block_idx().x == 0 {
            sync_threads();
            long
        } else {
            short
        };
        out[number()] = x[table[1]];
    }

    #[allow(clippy::needless_late_init)]
    fn an_arm_that_a_helper_ends(x: &[u32], out: &mut [u32]) {
        let total;
        if block_idx().x < 9 {
            total = block::sum(x[number()]);
        } else {
            fail();
        }
        out[number()] = total;
    }
}

mod split {
    use super::*;

    kernels! {
        CpuPath::Split, &SHAPES;

        fn an_iterator_and_an_operand_that_borrow_nothing(x: &[u32], out: &mut [u32]) {
            for (turn, step) in (3..6).enumerate() {
                out[number()] += u32::try_from(turn).unwrap() + warp::sum(x[number() + step]);
            }
        }

        fn a_constant_length_whose_function_a_variable_hides(x: &[u32], out: &mut [u32]) {
            let tile = shared!([u32; size_of::<u32>()]);
            let size_of = block::sum(x[number()]);
            if thread_idx().x + thread_idx().y == 0 {
                tile[3] = size_of;
            }
            sync_threads();
            out[number()] = tile[3];
        }
    }
}
