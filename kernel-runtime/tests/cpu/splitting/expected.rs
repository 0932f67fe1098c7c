//! Values that hold a collective, or come before one, and take their type from their surroundings.

use super::harness::{SHAPES, kernels, number};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

type Table = &'static [u32];

#[gpu_device]
fn two() -> &'static [u32; 2] {
    &[4, 5]
}

#[gpu_device]
fn three() -> &'static [u32; 3] {
    &[1, 2, 3]
}

#[gpu_device]
fn any() -> Table {
    &[6]
}

#[gpu_device]
fn total(table: &[u32], more: u32) -> u32 {
    table.iter().sum::<u32>() + more
}

#[gpu_device]
fn total_of_two(first: u32, second: u32) -> u32 {
    first + second
}

#[gpu_device]
fn total_of_some(table: Option<&[u32]>, more: u32) -> u32 {
    total(table.unwrap(), more)
}

#[gpu_device]
fn apply(function: Option<impl Fn(u32) -> u32>, to: u32) -> u32 {
    function.unwrap()(to)
}

#[gpu_device]
struct Entry {
    table: Table,
    more: u32,
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn a_closure_at_the_end_of_a_block(x: &[u32], out: &mut [u32]) {
        out[number()] = x.iter().take(3).fold(0, {
            let by = block::sum(x[number()]);
            move |sum: u32, item| sum + item.wrapping_add(by)
        });
    }

    fn a_closure_inside_an_earlier_argument(x: &[u32], out: &mut [u32]) {
        out[number()] = apply((number() < 999).then_some(|it: u32| it.count_ones()), block::sum(x[number()]));
    }

    fn arms_of_an_argument(x: &[u32], out: &mut [u32]) {
        let own = x[number()];
        out[number()] = total(if block_idx().x == 0 { sync_threads(); three() } else { two() }, own);
    }

    fn arms_of_a_field(x: &[u32], out: &mut [u32]) {
        let entry = Entry {
            table: match block_idx().x {
                0 => { sync_threads(); three() }
                _ => two(),
            },
            more: x[number()],
        };
        out[number()] = total(entry.table, entry.more);
    }

    fn arms_of_an_assignment(x: &[u32], out: &mut [u32]) {
        let mut table: Table = if block_idx().x == 0 { sync_threads(); three() } else { two() };
        out[number()] = table[0];
        table = if block_idx().x == 1 { sync_threads(); three() } else { two() };
        out[number()] += total(table, x[number()]);
    }

    fn arms_of_which_a_later_one_has_the_type(x: &[u32], out: &mut [u32]) {
        let mut table = match block_idx().x {
            0 => { sync_threads(); three() }
            1 => any(),
            _ => two(),
        };
        out[number()] = table[0];
        table = &x[..number()];
        out[number()] += total(table, 0);
    }

    fn a_reference_inside_a_constructor(x: &[u32], out: &mut [u32]) {
        out[number()] = total_of_some({ sync_threads(); Some(three()) }, x[number()]);
    }

    fn an_earlier_argument_with_arms(x: &[u32], out: &mut [u32]) {
        out[number()] = total(if number() < 9 { three() } else { two() }, block::sum(x[number()]));
    }

    fn an_earlier_argument_inside_a_constructor(x: &[u32], out: &mut [u32]) {
        out[number()] = total_of_some(Some(three()), block::sum(x[number()]));
    }
}

kernels! {
    CpuPath::Split, &SHAPES;

    fn arms_of_which_one_is_a_number(x: &[u32], out: &mut [u32]) {
        let own = x[number()];
        let pair = if block_idx().x == 0 { (block::sum(own), 1) } else { Default::default() };
        out[number()] = total(x, if block_idx().x == 1 { sync_threads(); own } else { pair.0 + pair.1 });
    }

    fn arms_where_a_number_is_expected(x: &[u32], out: &mut [u32]) {
        let first: u32 = if block_idx().x == 0 { sync_threads(); total(x, 0) } else { total(two(), 0) };
        out[number()] = if block_idx().x == 1 { sync_threads(); total(x, first) } else { total(two(), first) };
    }

    fn an_earlier_argument_from_a_helper(x: &[u32], out: &mut [u32]) {
        out[number()] = total_of_two(total(&x[..9], 1), block::sum(x[number()]));
    }

    fn a_block_of_which_nothing_is_expected(x: &[u32], out: &mut [u32]) {
        let sum = { sync_threads(); total(two(), x[number()]) };
        out[number()] = sum;
    }
}
