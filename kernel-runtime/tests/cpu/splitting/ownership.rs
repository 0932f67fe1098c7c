//! Moves and borrows that end before a wait, of variables that go on after it.

use super::harness::{SHAPES, Token, kernels, number, place, spend};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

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

    fn a_binding_of_an_arm_that_then_moves(x: &[u32], out: &mut [u32]) {
        if let Some(token) = Some(Token(x[1])) {
            let at = thread_idx().x + token.0 as usize;
            let kept = Some(token);
            sync_threads();
            out[number()] = x[at] + kept.map_or(0, spend);
        }
    }

    fn a_borrow_of_a_field_by_a_pattern(x: &[u32], out: &mut [u32]) {
        let (nested, mut chosen) = (((x[1], 2), 3), &0);
        if block_idx().x > 0 {
            let (ref first, _) = nested.0;
            chosen = first;
            sync_threads();
        }
        out[number()] = *chosen;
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

/// It is not `Copy`.
#[gpu_device]
struct Real(f32);

#[gpu_device]
struct Job<F> {
    work: F,
    more: u32,
}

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

    fn a_moved_variable_whose_name_a_field_has(x: &[u32], out: &mut [u32]) {
        let (mut y, size) = (Token(x[number()]), block_dim());
        y.0 += 1;
        let spent = spend(y);
        sync_threads();
        if spent > 500 { y = Token(size.y as u32) } else { y = Token(size.y as u32 + 1) }
        out[number()] = y.0;
    }

    fn a_type_that_is_settled_after_it_is_found_not_to_be_copy(x: &[u32], out: &mut [u32]) {
        let mut best = None;
        if x[number()] > 500 {
            best = None;
        }
        out[number()] = u32::from(best.as_ref().is_some());
        sync_threads();
        if x[number()] > 500 {
            best = Some(Token(1));
        }
        out[number()] += best.map_or(0, spend);
    }

    fn a_move_in_the_last_turn_of_an_iteration(x: &[u32], out: &mut [u32]) {
        let (mut growing, mut last) = (Real(x[number()] as f32 + 1.0), Real(0.0));
        sync_threads();
        while last.0 == 0.0 {
            growing.0 = 1.5 * growing.0 * growing.0;
            if growing.0 > 5000.0 {
                last = growing;
                break;
            }
        }
        out[number()] = last.0 as u32;
    }

    fn a_closure_in_a_shorthand_field(x: &[u32], out: &mut [u32]) {
        let token = Token(3);
        let work = move || spend(token);
        let job = Job { work, more: block::sum(x[number()]) };
        out[number()] = (job.work)() + job.more;
    }

    fn a_move_after_an_operand_that_waits(x: &[u32], out: &mut [u32]) {
        let mut token = Token(x[number()]);
        token.0 += 1;
        let total = token.0 + block::sum(spend(token));
        out[number()] = total;
    }

    fn a_move_by_the_block_after_an_operand_that_waits(x: &[u32], out: &mut [u32]) {
        let mut token = Token(x[1]);
        token.0 += 1;
        let sum = token.0 + warp::shuffle(x[number()], Some(token).is_some() as usize);
        out[number()] = sum;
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
