//! Correct kernels that come close to a race.

use super::global::Pixel;
use kernel_runtime::prelude::*;

/// A kernel, and a test that it raises no alarm and leaves `data` starting with these values.
macro_rules! accepted {
    ($grid:expr, $block:expr, $start:expr; fn $name:ident $($rest:tt)*) => {
        #[test]
        fn $name() {
            #[gpu_kernel]
            fn $name $($rest)*

            for outcome in outcomes!($name, $grid, $block) {
                assert_eq!(outcome.unwrap()[..$start.len()], $start);
            }
        }
    };
}

accepted! { 4, 100, [1];
    fn many_threads_raise_one_flag(data: &mut [u32], _flags: &[Atomic<u32>]) {
        data[0] = 1;
    }
}

accepted! { 1, 3, [6; 3];
    fn neighbouring_fields(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut pixels = shared!([Pixel; 1]);
        match thread_idx().x {
            2 => pixels[0].depth = 3,
            me => pixels[0].colour[me] = me as u8 + 1,
        }
        sync_threads();
        let Pixel { colour: [red, green], depth } = pixels[0];
        data[thread_idx().x] = red as u32 + green as u32 + depth as u32;
    }
}

accepted! { 1, 70, [1, 0, 3, 2];
    fn lanes_meet_in_parts(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let me = thread_idx().x;
        data[100 + me] = me as u32;
        warp::part(2).sync();
        data[me] = data[100 + (me ^ 1)];
        warp::sync();
        data[100 + (me ^ 3)] = 0;
    }
}

accepted! { 1, 2, [7, 7];
    fn thread_that_left_counts_as_come(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if thread_idx().x == 1 {
            data[1] = 7;
            return;
        }
        sync_threads();
        data[0] = data[1];
    }
}

accepted! { 1, 128, [64, 64];
    fn shuffles_past_the_end_of_a_part(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut sum = 2;
        for by in [16, 8, 4, 2, 1] {
            sum += warp::part(32).shuffle_down(sum, by);
        }
        if thread_idx().x & 31 == 0 {
            data[thread_idx().x / 32] = sum;
        }
    }
}

accepted! { 1, 45, [45, 44];
    fn reductions_step_round_absent_lanes(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let (total, before) = (block::sum(1), block::exclusive_sum(1));
        if thread_idx().x == 44 {
            data[..2].copy_from_slice(&[total, before]);
        }
    }
}

accepted! { 5, 1, [5];
    fn message_passes_back_through_later_blocks(data: &mut [u32], flags: &[Atomic<u32>]) {
        let me = block_idx().x;
        while me < 4 && flags[me + 1].load_acquire() == 0 {}
        data[0] += 1;
        flags[me].store_release(1);
    }
}

accepted! { 1, 128, [9, 9];
    fn message_within_a_block(data: &mut [u32], flags: &[Atomic<u32>]) {
        if thread_idx().x == 127 {
            data[0] = 9;
            fence_block();
            flags[0].store(1);
        } else if thread_idx().x == 0 {
            while flags[0].load() == 0 {}
            fence_block();
            data[1] = data[0];
        }
    }
}

accepted! { 30, 70, [2100];
    fn lock(data: &mut [u32], flags: &[Atomic<u32>]) {
        while flags[0].compare_exchange_acq_rel(0, 1).is_err() {}
        data[0] += 1;
        flags[0].store_release(0);
    }
}

accepted! { 30, 70, [2100];
    fn last_thread_done(data: &mut [u32], flags: &[Atomic<u32>]) {
        data[1 + global_idx().x] = 1;
        fence_device();
        if flags[0].fetch_add(1) == 2099 {
            fence_device();
            data[0] = data[1..].iter().sum();
        }
    }
}

accepted! { 30, 70, [2100];
    fn last_block_done(data: &mut [u32], flags: &[Atomic<u32>]) {
        let me = thread_idx().x;
        data[1 + global_idx().x] = 1;
        fence_device();
        sync_threads();
        if sync_threads_any(me == 0 && flags[0].fetch_add(1) == 29) {
            fence_device();
            let total = block::sum((0..30).map(|block| data[1 + 70 * block + me]).sum::<u32>());
            if me == 0 {
                data[0] = total;
            }
        }
    }
}

accepted! { 100, 64, [64, 128, 192];
    fn decoupled_look_back(data: &mut [u32], flags: &[Atomic<u32>]) {
        let (me, own) = (block_idx().x, block::sum(1));
        if thread_idx().x != 0 {
            return;
        }
        data[100 + me] = own;
        flags[me].store_release(1);
        // Some blocks dawdle, so that others must look further back.
        (0..me % 3 * 700).for_each(|_| _ = flags[me].load());
        let mut prefix = own;
        for earlier in (0..me).rev() {
            while flags[earlier].load() == 0 {}
            if flags[earlier].load_acquire() == 2 {
                prefix += data[earlier];
                break;
            }
            prefix += data[100 + earlier];
        }
        data[me] = prefix;
        flags[me].store_release(2);
    }
}

accepted! { 6, 40, [2; 240];
    fn barrier_across_the_grid(data: &mut [u32], flags: &[Atomic<u32>]) {
        let me = global_idx().x;
        data[1000 + me] = 2;
        sync_threads();
        if thread_idx().x == 0 {
            flags[0].fetch_add_acq_rel(1);
            while flags[0].load_acquire() < 6 {}
        }
        sync_threads();
        data[me] = data[1239 - me];
    }
}
