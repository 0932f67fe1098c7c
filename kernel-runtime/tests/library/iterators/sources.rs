//! `core::iter`'s functions, and the iterators of `Option` and `Result`.

use kernel_runtime::prelude::*;
use std::iter::{self, once, repeat};

traced! { functions_and_options:
    finite |t| {
        t.exactly(once(t.below(9)));
        t.exactly(iter::repeat_n(t.below(9), t.below(6)));
        t.forwards(iter::chain(iter::empty(), iter::once_with(|| t.below(9))));
        t.exactly(iter::once_with(|| t.below(9)));
        t.forwards(iter::zip(t.digits(), 0..t.below(12)));
    }
    endless |t| {
        t.exactly(repeat(t.below(9)).take(t.below(6)));
        t.see((repeat(3).next_back(), repeat(4).nth_back(usize::MAX)));
        t.forwards(iter::repeat_with(|| t.below(9)).take(t.below(6)));
        t.see(iter::repeat_with(|| t.below(9)).take(t.below(6)).len());
        t.forwards(iter::from_fn(|| t.below(5).checked_sub(1)));
        t.forwards(iter::successors(t.below(9).checked_sub(1), |i| t.see(i).checked_sub(2)));
    }
    options |t| {
        let mut option = t.below(3).checked_sub(1);
        let mut result = option.ok_or(false);
        for value in &mut option {
            *value += 1;
        }
        for value in &mut result {
            *value += 2;
        }
        t.exactly(option.into_iter());
        t.forwards(option.iter().chain(&result).chain(&option).copied().chain(result));
    }
}

#[gpu_device]
fn repeat_has_no_end(x: u64) -> u64 {
    match x % 3 {
        0 => repeat(x).count() as u64,
        1 => repeat(x).last().unwrap(),
        _ => x,
    }
}

agrees_with_rustc!(endless_iterators_panic: repeat_has_no_end);
