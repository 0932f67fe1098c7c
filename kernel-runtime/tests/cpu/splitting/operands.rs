//! What a statement evaluates before a collective happens before it.

use super::harness::{BLOCKS, SHAPES, ends_alike, kernels, number, place};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

#[gpu_device]
fn word_plus(cells: &[DeviceCell<u32>], more: u32) -> u32 {
    cells[0] + more
}

#[gpu_device]
struct Word<'a>(&'a [DeviceCell<u32>]);

#[gpu_device]
impl Word<'_> {
    fn len(&self) -> u32 {
        word_plus(self.0, 0)
    }
}

#[gpu_device]
struct Field {
    own: u32,
}

#[gpu_device]
impl Field {
    fn plus(self, more: u32) -> u32 {
        self.own + more
    }
}

#[gpu_device]
fn adder(own: u32) -> impl Fn(u32) -> u32 {
    move |more| own + more
}

/// The first thread changes a word as soon as the last collective in `$value` allows.
macro_rules! reading {
    ($path:expr; $($name:ident: |$word:ident| $value:expr;)*) => {
        kernels! {
            $path, &SHAPES;

            $(fn $name(x: &[u32], out: &mut [u32]) {
                let $word = shared!([u32; 1]);
                if place().0 == 0 {
                    $word[0] = 3;
                }
                sync_threads();
                let seen = $value;
                if place().0 == 0 {
                    $word[0] = 9;
                }
                out[number()] = seen + x[number()];
            })*
        }
    };
}

reading! {
    CpuPath::Split;
    at_an_index_from_a_meeting: |word| word[warp::min(0_usize)] + block::sum(number() as u32);
    as_an_argument: |word| u32::wrapping_add(word[0], block::sum(number() as u32));
    inside_an_array: |word| [Word(word).len(); 2][block::min(number() % 2)];
    as_a_receiver: |word| word_plus(word, 0).pow(block::min(number() as u32 % 2 + 1));
}

reading! {
    CpuPath::Coroutines;
    by_a_familiar_name: |word| { let word = Word(word); word.len() + block::sum(number() as u32) };
    in_a_helper_between_collectives: |word| word_plus(word, warp::sum(1)) + block::sum(number() as u32);
    in_what_gives_the_function: |word| adder(word[0])(block::sum(number() as u32));
}

macro_rules! panicking {
    ($(fn $name:ident $inputs:tt $body:block)*) => {
        $(#[gpu_kernel] fn $name $inputs $body)*

        #[test]
        fn the_first_panic_is_the_one_that_is_reported() {
            $(ends_alike(kernel!($name), SHAPES[0], &|shape, x, out| {
                launch!($name, BLOCKS, shape, (x, out))
            })
            .unwrap_err();)*
        }
    };
}

panicking! {
    fn an_index(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = x[i + 5000] + block::sum(x[i + 6000]);
    }

    fn a_range_that_is_moved(x: &[u32], out: &mut [u32]) {
        let (i, range) = (global_idx().x, 1..x.len() + 1);
        out[i] = x[range][block::sum(x[i + 6000]) as usize];
    }

    fn a_division(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = (7 / x[i]).max(block::sum(x[i + 6000]));
    }

    fn a_part_of_a_tuple(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        let pair = (Some(x[i + 5000]), block::sum(x[i + 6000]));
        out[i] = pair.0.unwrap() + pair.1;
    }

    fn a_field_of_a_struct(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = Field { own: x[i + 5000] }.plus(block::sum(x[i + 6000]));
    }

    fn a_branch(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = (if i < 9 { x[i + 5000] } else { 0 }) + block::sum(x[i + 6000]);
    }

    fn a_block(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = u32::min({ let own = x[i]; 7 / own }, block::sum(x[i + 6000]));
    }

    fn a_receiver(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = x.split_at(i + 5000).0[block::sum(x[i + 6000]) as usize];
    }

    fn a_receiver_that_is_moved(x: &[u32], out: &mut [u32]) {
        let (i, pair) = (global_idx().x, (None::<Field>, 1));
        out[i] = pair.0.unwrap().plus(block::sum(x[i + 6000]));
    }

    fn a_familiar_function(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = u32::div_euclid(7, x[i]) + block::sum(x[i + 6000]);
    }

    fn the_start_of_a_range(x: &[u32], out: &mut [u32]) {
        let i = global_idx().x;
        out[i] = (7 / x[i]..9).step_by(block::sum(x[i + 6000]) as usize).sum();
    }

    fn code_that_the_block_runs(x: &[u32], out: &mut [u32]) {
        let own = x[thread_idx().x * 100];
        let common = x[5000];
        out[global_idx().x] = block::sum(own) + common;
    }
}
