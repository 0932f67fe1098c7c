//! Moves and borrows that end before a wait, of variables that go on after it.

use crate::harness::{SHAPES, kernels, number, place};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

/// It is not `Copy`.
#[gpu_device]
struct Token(u32);

#[gpu_device]
fn spend(token: Token) -> u32 {
    token.0
}

kernels! {
    CpuPath::Split, &SHAPES;

    fn fields_that_are_copied_out(x: &[u32], out: &mut [u32]) {
        let (mut token, mut best) = (Token(x[number()]), 0);
        token.0 += 1;
        if token.0 > best {
            best = token.0;
        }
        sync_threads();
        if best > 500 {
            best = 7;
        }
        out[number()] = token.0 + best;
    }

    fn a_type_that_only_a_later_sweep_settles(x: &[u32], out: &mut [u32]) {
        let mut best = None;
        out[number()] = u32::from(best.is_none());
        sync_threads();
        if x[number()] > 500 {
            best = Some(Token(x[number()]));
        }
        sync_threads();
        out[number()] += best.map_or(0, spend);
    }

    fn a_move_on_the_way_out(x: &[u32], out: &mut [u32]) {
        let mut token = Token(x[number()]);
        if block_idx().x == 1 {
            sync_threads();
            token.0 += 1;
            out[number()] = spend(token);
            sync_threads();
            return;
        }
        out[number()] = spend(token);
    }

    fn a_range_that_both_arms_consume(x: &[u32], out: &mut [u32]) {
        let range = 1..x.len() / 1000;
        if place().0 < 64 {
            let backwards = range.rev();
            warp::sync();
            out[number()] = backwards.map(|step| x[step]).sum();
        } else {
            let odd = range.step_by(2);
            warp::sync();
            out[number()] = odd.map(|step| x[step]).sum();
        }
    }

    fn a_borrow_of_an_array_that_then_changes(x: &[u32], out: &mut [u32]) {
        let mut steps = [1, 2];
        let borrowed = &steps;
        let at = thread_idx().x + borrowed[0];
        steps[0] = 30;
        sync_threads();
        out[number()] = x[at] + x[steps[0]];
    }

    fn a_borrow_of_a_value_that_then_moves(x: &[u32], out: &mut [u32]) {
        let token = Token(3);
        let borrowed = &token;
        let at = thread_idx().x + borrowed.0 as usize;
        let kept = Some(token);
        sync_threads();
        out[number()] = x[at] + kept.map_or(0, spend);
    }
}

mod unsplit {
    use super::*;

    kernels! {
        CpuPath::Coroutines, &SHAPES;

        fn a_moved_variable_that_each_arm_renews(x: &[u32], out: &mut [u32]) {
            let mut token = Token(x[number()]);
            token.0 += 1;
            let spent = spend(token);
            sync_threads();
            if spent > 500 { token = Token(1) } else { token = Token(spent) }
            out[number()] = token.0;
        }

        fn a_moved_field(x: &[u32], out: &mut [u32]) {
            let mut pair = (Token(x[number()]), 1);
            let spent = spend(pair.0);
            pair.1 += 1;
            sync_threads();
            out[number()] = pair.1 + spent;
        }

        fn a_field_that_a_pattern_moves(x: &[u32], out: &mut [u32]) {
            let mut pair = (Token(x[number()]), 1);
            pair.1 += 1;
            let (token, _) = pair;
            sync_threads();
            out[number()] = pair.1 + spend(token);
        }

        fn a_field_that_the_block_moves(x: &[u32], out: &mut [u32]) {
            let mut pair = (Token(5), 1);
            pair.1 += 1;
            let kept = Some(pair.0);
            sync_threads();
            out[number()] = x[number()] + pair.1 + kept.map_or(0, spend);
        }

        fn an_earlier_variable_that_borrows_a_later(x: &[u32], out: &mut [u32]) {
            let (mut target, mut own) = (None, x[number()]);
            if own > 100 {
                target = Some(&mut own);
            }
            sync_threads();
            if let Some(target) = target {
                *target += 1;
            }
            out[number()] = own;
        }
    }
}
