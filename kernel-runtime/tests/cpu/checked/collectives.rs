//! Threads that do not come to the same barrier or warp operation.

use kernel_runtime::prelude::*;

caught! { 1, 128, ["different places", "barrier at", "thread (0, 0, 0)", "thread (64, 0, 0)"];
    fn barrier_in_each_branch(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if thread_idx().x < 64 {
            sync_threads(); // 1
        } else {
            data[thread_idx().x] = 1;
            sync_threads(); // 2
        }
    }
}

caught! { 1, 8, ["different places", "thread (2, 0, 0)"];
    fn barrier_in_a_loop_of_uneven_length(_data: &mut [u32], _flags: &[Atomic<u32>]) {
        for _ in (thread_idx().x..10).step_by(8) {
            sync_threads(); // 1
        }
        sync_threads(); // 2
    }
}

caught! { 1, 128, ["different places"];
    fn block_sum_in_a_branch(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if thread_idx().x < 64 {
            data[thread_idx().x] = block::sum(1); // 1
        }
        sync_threads(); // 2
    }
}

caught! { 1, 32, ["different places", "warp operation of", "barrier at", "thread (16, 0, 0)"];
    fn half_a_warp_sums(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if thread_idx().x < 16 {
            data[thread_idx().x] = warp::sum(1); // 1
        }
        sync_threads(); // 2
    }
}

caught! { 2, 96, ["different places", "block (1, 0, 0), thread (65, 0, 0)"];
    fn lanes_vote_and_shuffle(data: &mut [u32], _flags: &[Atomic<u32>]) {
        data[global_idx().x] = if global_idx().x != 96 + 65 {
            warp::ballot(true) as u32 // 1
        } else {
            warp::shuffle(1, 0) // 2
        };
    }
}

caught! { 1, 32, ["lane 20", "absent", "has returned", "thread (16, 0, 0)"];
    fn shuffle_from_a_lane_that_returned(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if thread_idx().x < 20 {
            data[thread_idx().x] = warp::shuffle_down(1, 4); // 1
        }
    }
}

caught! { 1, 80, ["absent", "past the end of the block", "thread (64, 0, 0)"];
    fn shuffle_in_a_partial_warp(data: &mut [u32], _flags: &[Atomic<u32>]) {
        data[thread_idx().x] = warp::shuffle_xor(1, 16); // 1
    }
}
