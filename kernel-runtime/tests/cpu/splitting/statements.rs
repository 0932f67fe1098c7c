//! Statements that mean more whole than in pieces: by their temporaries, coercions and literals.

use super::harness::{SHAPES, fail, kernels, number};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

#[gpu_device]
fn pair(first: u32) -> [u32; 2] {
    [first, first + 1]
}

#[gpu_device]
fn second(pair: &[u32; 2]) -> &u32 {
    &pair[1]
}

#[gpu_device]
fn tolerance(len: usize) -> u32 {
    len as u32 / 1000
}

/// It is not `Copy`.
#[gpu_device]
struct Two {
    first: u32,
    second: u32,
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

    fn a_loop_over_an_array_that_borrows_a_temporary(x: &[u32], out: &mut [u32]) {
        for item in [pair(x[1]).last(), Some(&2)] {
            out[number()] += block::sum(*item.unwrap());
        }
    }

    fn a_block_that_borrows_a_temporary(x: &[u32], out: &mut [u32]) {
        let both = ({ let own = x[number()]; &(own + 1) }, block::sum(1_u32));
        out[number()] = both.0 + both.1;
    }

    fn a_place_that_a_comparison_borrows(x: &[u32], out: &mut [u32]) {
        out[number()] = 1 + u32::from(x[number()..number() + 1] == [block::min(x[number()])]);
    }

    fn a_base_that_gives_only_some_fields(x: &[u32], out: &mut [u32]) {
        let all = [Two { first: 1, second: 2 }, Two { first: 3, second: 4 }];
        let both = (Two { first: 5, ..all[number() % 2] }, block::sum(x[number()]));
        out[number()] = both.0.first + both.0.second + both.1;
    }

    fn such_an_operand_on_the_way_to_a_barrier(x: &[u32], out: &mut [u32]) {
        let turns = second(&pair(x[1])) + block::sum(x[number()]);
        for _ in 0..turns % 3 {
            sync_threads();
        }
        out[number()] = turns;
    }

    fn an_index_that_hides_what_it_moves(x: &[u32], out: &mut [u32]) {
        let range = 1..4;
        out[number()] = x[{ let moved = range; let range = moved.end; range + 1 }] + block::sum(1);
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

kernels! {
    CpuPath::Split, &SHAPES;

    fn results_that_are_changed_as_temporaries(x: &[u32], out: &mut [u32]) {
        let sum = &mut block::sum(x[number()]);
        *sum += number() as u32;
        out[number()] = *sum;
        out[number()] += { sync_threads(); 3..9 }.next().unwrap();
    }

    fn an_index_that_moves_the_rest_of_a_variable(x: &[u32], out: &mut [u32]) {
        let ranges = (1..5, 2..9);
        let second = Some(ranges.1);
        let item = x[ranges.0][block::min(number() % 4)];
        out[number()] = item + second.map_or(0, |range| range.end);
    }

    fn a_helpers_result_on_the_way_to_a_barrier(x: &[u32], out: &mut [u32]) {
        let mut error = x[number()];
        while tolerance(x.len()) < block::max(error) {
            error /= 2;
        }
        out[number()] = error + 1;
    }

    #[allow(clippy::unnecessary_literal_unwrap)]
    fn a_literal_whose_type_a_later_operand_gives(x: &[u32], out: &mut [u32]) {
        let shift = thread_idx().x % 2 + 40;
        let sum = Some(1 << shift).unwrap_or(0) + block::sum(u64::from(x[number()]));
        out[number()] = (sum >> 12) as u32;
    }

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
