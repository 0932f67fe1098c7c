//! Kernels that must not be split, and still compile and give the right result.

use super::harness::{SHAPES, kernels, number, place};
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

#[gpu_device]
#[derive(Clone, Copy)]
struct Personal(usize);

#[gpu_device]
impl Personal {
    fn len(self) -> usize {
        self.0 + thread_idx().x
    }
}

#[gpu_device]
fn twice(mut step: impl FnMut()) {
    step();
    step();
}

mod own {
    use kernel_runtime::prelude::*;

    #[gpu_device]
    pub fn block_idx() -> u32 {
        thread_idx().x as u32
    }

    #[gpu_device]
    pub struct Index {
        pub x: u32,
    }

    #[gpu_device]
    pub fn global_idx() -> Index {
        Index { x: kernel_runtime::global_idx().x as u32 }
    }
}

kernels! {
    CpuPath::Coroutines, &SHAPES;

    fn a_borrow_of_a_local(x: &[u32], out: &mut [u32]) {
        let mut local = [x[number()], 1, 2];
        let mut items = local.iter_mut();
        let first = items.next().unwrap();
        sync_threads();
        *first += *items.next().unwrap();
        sync_threads();
        out[number()] = local[0];
    }

    #[allow(unused_must_use)]
    fn arms_whose_value_is_thrown_away(x: &[u32], out: &mut [u32]) {
        if block_idx().x == 1 { None } else { Some(block::sum(x[number()])) };
        out[number()] = 1;
    }

    fn a_closure_over_a_threads_own_value(x: &[u32], out: &mut [u32]) {
        let own = x[number()];
        let plus = |more: u32| own + more;
        out[number()] = plus(block::sum(own));
    }

    fn a_barrier_in_a_closure(x: &[u32], out: &mut [u32]) {
        let mut value = x[number()];
        twice(|| value += block::min(value));
        out[number()] = value;
    }

    fn a_familiar_name_that_depends_on_the_thread(x: &[u32], out: &mut [u32]) {
        let at = Personal(2).len();
        sync_threads();
        out[number()] = x[at];
    }

    fn a_barrier_passed_as_a_function(x: &[u32], out: &mut [u32]) {
        sync_threads();
        twice(sync_threads);
        out[number()] = x[number()];
    }

    fn work_for_the_threads_that_pass_a_barrier_by(x: &[u32], out: &mut [u32]) {
        let word = shared!([u32; 1]);
        if place().0 != 5 {
            sync_threads();
            out[number()] = word[0];
        } else {
            word[0] = x[number()];
        }
    }

    fn a_barrier_that_threads_come_to_in_different_turns(x: &[u32], out: &mut [u32]) {
        for turn in 0..4 {
            if place().0 % 2 == turn % 2 {
                continue;
            }
            out[number()] += block::sum(x[number()]);
        }
    }

    fn a_comparison_of_addresses(x: &[u32], out: &mut [u32]) {
        let items = [x[0], x[1], x[2]];
        let second = &items[1];
        sync_threads();
        out[number()] = u32::from(core::ptr::eq(second, &items[number() % 3]));
    }

    fn an_overloaded_operator_whose_place_comes_first(x: &[u32], out: &mut [u32]) {
        let (mut sums, mut at) = ([f16::from_f32(0.0); 2], 0);
        sums[at] += {
            at += 1;
            block::max(f16::from_f32(x[number()] as f32))
        };
        out[number()] = sums[at - 1].to_f32() as u32;
    }

    fn a_function_that_a_later_variable_hides(x: &[u32], out: &mut [u32]) {
        let pair = (thread_idx().x, place);
        let place = x[2] as usize;
        sync_threads();
        out[number()] = x[pair.0 + pair.1().0 + place];
    }

    fn a_semaphore_that_a_later_thread_opens(x: &[u32], out: &mut [u32]) {
        let permits = shared!([Atomic<i32>; 1]);
        if place().0 == 0 {
            permits[0].store(0);
        }
        sync_threads();
        if place().0 == 70 {
            permits[0].fetch_add(1000);
        }
        loop {
            if permits[0].fetch_sub(1) > 0 {
                break;
            }
            permits[0].fetch_add(1);
        }
        out[number()] = x[number()];
    }

    fn a_counted_loop_that_an_atomic_ends(x: &[u32], out: &mut [u32]) {
        let flag = shared!([Atomic<u32>; 1]);
        if place().0 == 0 {
            flag[0].store(x[block_idx().x] + 1);
        }
        for _ in 0..1000 {
            if sync_threads_all(true) && flag[0].load() != 0 {
                break;
            }
        }
        out[number()] = flag[0].load();
    }

    fn a_spin_on_a_later_thread(x: &[u32], out: &mut [u32]) {
        let flag = shared!([Atomic<u32>; 1]);
        if place().0 == 0 {
            flag[0].store(0);
        }
        sync_threads();
        if place().0 == 70 {
            flag[0].store(x[number()] + 1);
        }
        while flag[0].load() == 0 {}
        out[number()] = flag[0].load();
    }
}

mod hidden {
    use super::own::{block_idx, global_idx};
    use super::*;

    kernels! {
        CpuPath::Coroutines, &SHAPES;

        fn a_position_of_another_type(x: &[u32], out: &mut [u32]) {
            let (at, mut sum) = (global_idx().x, 1_u32);
            sync_threads();
            if at < 100 {
                for k in (at % 32..90).step_by(32) {
                    sum += k + x[k as usize];
                }
            }
            out[number()] = sum;
        }

        fn a_position_with_the_librarys_name(x: &[u32], out: &mut [u32]) {
            let at = block_idx();
            sync_threads();
            out[number()] = x[at as usize];
        }
    }
}
