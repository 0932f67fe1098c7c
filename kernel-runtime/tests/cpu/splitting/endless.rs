//! What an arm moves is still there after it, if rustc knows that the arm never ends.

use super::harness::{SHAPES, Token, fail, kernels, number, spend};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

#[gpu_device]
fn store(out: &[DeviceCell<u32>], value: u32) {
    out[number()] = value;
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn a_variable(x: &[u32], out: &mut [u32]) {
        let (token, mut count) = (Token(x[1]), 0);
        if block_idx().x > 9 {
            let moved = token;
            count += 1;
            sync_threads();
            out[number()] = moved.0 + count;
            fail();
        }
        let kept = token;
        out[number()] = block::sum(x[number()]) + kept.0 + count;
    }

    fn a_pattern(x: &[u32], out: &mut [u32]) {
        let token = Some(Token(x[1]));
        match token {
            Some(moved) if block_idx().x > 9 => {
                sync_threads();
                out[number()] = moved.0;
                fail();
            }
            _ => {}
        }
        let kept = token;
        out[number()] = block::sum(x[number()]) + kept.map_or(0, spend);
    }

    fn a_field_in_nested_arms(x: &[u32], out: &mut [u32]) {
        let pair = (Token(x[1]), 2);
        if block_idx().x > 9 {
            let moved = Some(pair.0);
            if block_idx().x > 10 {
                out[number()] = block::sum(moved.map_or(0, spend));
                return;
            } else {
                fail()
            }
        }
        let kept = pair;
        out[number()] = block::sum(x[number()]) + spend(kept.0) + kept.1;
    }

    fn a_threads_own_variable(x: &[u32], out: &mut [u32]) {
        let mut token = Token(x[number()]);
        if block_idx().x > 9 {
            token.0 += 1;
            out[number()] = spend(token);
            sync_threads();
            fail();
        }
        out[number()] = spend(token);
    }

    fn a_variable_that_is_declared_first(x: &[u32], out: &mut [u32]) {
        #[allow(clippy::needless_late_init)]
        let token;
        token = Token(x[1]);
        if block_idx().x > 9 {
            let moved = token;
            out[number()] = block::sum(moved.0);
            fail();
        }
        let kept = token;
        out[number()] = x[number()] + kept.0;
    }

    #[allow(clippy::never_loop)]
    fn the_body_of_a_loop(x: &[u32], out: &mut [u32]) {
        let token = Token(x[1]);
        out[number()] = token.0;
        while block_idx().x > x.len() {
            let moved = token;
            out[number()] = block::sum(moved.0);
            fail();
        }
    }
}

kernels! {
    CpuPath::Split, &SHAPES;

    fn only_copies_in_an_arm_that_a_call_ends(x: &[u32], out: &mut [u32]) {
        let (token, mut own) = (Token(x[1]), x[number()]);
        if block_idx().x > 0 {
            let twice = token.0 * 2;
            own += twice;
            sync_threads();
            store(out, own + twice);
        }
        out[number()] += own + spend(token);
    }
}
