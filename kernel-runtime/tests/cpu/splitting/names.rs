//! Names that change their meaning, and calls that do more than their names say.

use super::harness::{SHAPES, ends_alike, kernels, number, place};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;
use std::cmp::min;

const FLAT: [(usize, usize); 2] = [(128, 1), (75, 1)];
const TABLE: [u32; 4] = [1, 2, 3, 4];

#[gpu_device]
struct Offset(usize);

/// Counts down to the thread's own x.
#[gpu_device]
struct Countdown(usize);

#[gpu_device]
impl Iterator for Countdown {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.0 = self.0.checked_sub(1)?;
        Some(thread_idx().x + self.0)
    }
}

#[gpu_device]
trait Advance {
    fn advance(&mut self);
}

#[gpu_device]
impl Advance for &[DeviceCell<u32>] {
    fn advance(&mut self) {
        *self = &self[1..];
    }
}

#[gpu_device]
fn at_one(function: impl Fn(usize) -> usize) -> usize {
    function(1)
}

kernels! {
    CpuPath::Split, &FLAT;

    fn a_name_that_is_taken_twice_more(x: &[u32], out: &mut [u32]) {
        let offset = block_idx().x * block_dim().x;
        let i = offset + thread_idx().x;
        let offset = x[i] as usize % 8;
        let offset = block::max(offset);
        out[i] = offset as u32;
    }

    fn a_constant_that_an_inner_block_declares_again(x: &[u32], out: &mut [u32]) {
        const LEN: usize = 128;
        let tile = shared!([u32; LEN]);
        let at = thread_idx().x + LEN;
        {
            const LEN: usize = 4;
            tile[place().0] = x[at];
            sync_threads();
            out[number()] = tile[LEN] + x[at];
        }
    }

    fn a_variable_with_the_name_of_a_function(x: &[u32], out: &mut [u32]) {
        let row = min(thread_idx().y + 1, 3);
        let min = block::min(x[number()]);
        out[number()] = min + x[row];
    }

    fn values_that_the_block_moves_from(x: &[u32], out: &mut [u32]) {
        let (range, pair) = (1..x.len() / 1000, (Offset(2), 3));
        let at = range.start + thread_idx().x;
        let (odd, offset) = (range.step_by(2), Some(pair.0));
        sync_threads();
        let start = at + pair.1 + offset.unwrap().0;
        out[number()] = odd.map(|step| x[start + step]).sum();
    }

    #[allow(clippy::needless_late_init)]
    fn arms_that_end_their_threads(x: &[u32], out: &mut [u32]) {
        let scale;
        match block_idx().x {
            0 => scale = block::sum(1),
            1 => scale = 2,
            2 => return,
            _ => unreachable!(),
        }
        let range = 1..4;
        if scale > 2 {
            let backwards = range.rev();
            sync_threads();
            out[number()] = backwards.map(|step| x[step] * scale).sum();
            return;
        }
        let odd = range.step_by(2);
        out[number()] = odd.map(|step| x[step] * scale).sum();
    }

    fn a_step_that_is_a_reference(x: &[u32], out: &mut [u32]) {
        let step = &(x.len() / 32);
        let (mut k, mut sum) = (thread_idx().x, 0);
        while k < 1000 {
            sum += x[k];
            k += step;
        }
        out[number()] = block::sum(sum);
    }

    #[allow(clippy::needless_late_init, clippy::uninlined_format_args)]
    fn words_in_strings_that_are_no_variables(x: &[u32], out: &mut [u32]) {
        let e;
        sync_threads();
        assert!(x.len() > "{e}".len(), "{e} {{e}} {:e}", 1.5, e = x.len());
        e = x[block_idx().x + 1];
        out[number()] = e;
    }

    fn a_coercion_in_a_let(x: &[u32], out: &mut [u32]) {
        let array = &TABLE;
        let slice: &[u32] = array;
        sync_threads();
        out[number()] = slice[x[number()] as usize % 4];
    }

    fn an_or_pattern_in_a_loop(x: &[u32], out: &mut [u32]) {
        for (0, step) | (step, _) in [(0, 1), (2, 3)] {
            out[number()] += block::sum(x[number() + step]);
        }
    }

    fn the_largest_item_of_a_threads_own_iterator(x: &[u32], out: &mut [u32]) {
        let at = Countdown(3).max().unwrap();
        sync_threads();
        out[number()] = x[at];
    }

    #[allow(clippy::redundant_slicing)]
    fn a_method_that_moves_a_slice_of_shared_memory(x: &[u32], out: &mut [u32]) {
        let tile = shared!([u32; 129]);
        tile[place().0 + 1] = x[number()];
        let mut rest = &tile[..];
        rest.advance();
        sync_threads();
        out[number()] = rest[place().0];
    }

    fn parts_of_parameters_that_a_helper_picks(x: &[u32], out: &mut [u32]) {
        let (row, own) = (&x[number() * 4..][..4], &mut out[number()..]);
        let rest = &row[number() % 2..];
        own[0] = block::sum(row[0]) + rest[1];
    }
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn a_helper_that_calls_a_named_closure(x: &[u32], out: &mut [u32]) {
        let own = |step: usize| thread_idx().x + step;
        let at = at_one(own);
        if at < x.len() {
            sync_threads();
        }
        out[number()] = x[at];
    }

    fn arms_that_are_coerced_to_one_type(x: &[u32], out: &mut [u32]) {
        let table: &[u32] = if block_idx().x == 0 {
            sync_threads();
            &TABLE
        } else {
            x
        };
        out[number()] = table[number() % 4];
    }

    fn a_part_of_a_slice_that_now_leads_to_a_local(x: &[u32], out: &mut [u32]) {
        let (local, mut source) = ([x[number()], 1], x);
        if number() > 9 {
            source = &local;
        }
        let part = &source[number() % 2..];
        sync_threads();
        out[number()] = part[0];
    }
}

#[gpu_kernel]
fn divide_by_zero(x: &[u32], out: &mut [u32]) {
    let lanes = x[0] as usize;
    sync_threads();
    for k in (thread_idx().x % lanes..10).step_by(4) {
        out[number()] += x[k];
    }
}

#[test]
fn a_division_in_a_loops_range_panics_in_its_own_place() {
    ends_alike(kernel!(divide_by_zero), FLAT[0], &|shape, x, out| {
        launch!(divide_by_zero, 1, shape, (x, out))
    })
    .unwrap_err();
}

mod like_the_preludes {
    use crate::splitting::harness::{SHAPES, kernels, number};
    use kernel_runtime::CpuPath;
    use kernel_runtime::prelude::*;
    use kernel_runtime::warp::*;

    #[gpu_device]
    fn grid_stride(len: u32) -> std::ops::Range<u32> {
        1..len
    }

    #[gpu_device]
    fn lane() -> usize {
        size() / 8
    }

    kernels! {
        CpuPath::Coroutines, &SHAPES;

        fn functions_that_hide_imported_ones(x: &[u32], out: &mut [u32]) {
            sync_threads();
            for step in grid_stride(4) {
                out[number()] += step * x[number() + self::lane()];
            }
        }
    }
}

/// The `$label` is the caller's, and is not the macro's of the same name.
macro_rules! leaving {
    ($label:lifetime) => {
        kernels! {
            CpuPath::Split, &SHAPES;

            fn a_loop_that_waits(x: &[u32], out: &mut [u32]) {
                $label: for _ in 0..3 {
                    'turns: for turn in 0..3 {
                        out[number()] += block::sum(x[number()]);
                        if turn == 0 { continue 'turns } else { break $label }
                    }
                }
            }

            fn a_loop_inside_one_that_waits(x: &[u32], out: &mut [u32]) {
                $label: for _ in 0..3 {
                    sync_threads();
                    'turns: for turn in 0..3 {
                        out[number()] += x[number()];
                        if turn == 0 { continue 'turns } else { break $label }
                    }
                }
            }
        }
    };
}

leaving!('turns);

mod traits {
    use super::*;

    /// It takes `self`, and so comes before `Option`'s own method.
    #[allow(dead_code, clippy::wrong_self_convention)]
    trait Denial: Sized {
        fn is_some(self) -> bool {
            false
        }
    }

    impl Denial for Option<usize> {}

    kernels! {
        CpuPath::Split, &SHAPES;

        fn a_for_loop_calls_no_method_of_the_users(x: &[u32], out: &mut [u32]) {
            for turn in 0..3 {
                out[number()] += block::max(x[turn + number()]);
            }
        }
    }
}
