//! Bugs in the use of shared memory.

use kernel_runtime::prelude::*;

caught! { 1, 64, ["race", "element 0 of the `shared!`", "thread (0, 0, 0)", "thread (1, 0, 0)"];
    fn read_after_write(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let me = thread_idx().x;
        let mut tile = shared!([u32; 64]);
        tile[me] = 1; // 1
        data[me] = tile[0]; // 2
    }
}

caught! { 1, 64, ["race", "element 63 of", "thread (0, 0, 0)", "thread (63, 0, 0)"];
    fn read_before_write(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut tile = shared!([u32; 64]);
        tile[thread_idx().x] = 1; // 2
        data[thread_idx().x] = tile[63 - thread_idx().x]; // 1
    }
}

caught! { 2, (8, 8), ["race", "byte 4 of element 0", "thread (0, 0, 0)", "thread (1, 0, 0)"];
    fn tile_is_refilled_while_read(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut tile = shared!([[u32; 8]; 8]);
        let (x, y, mut sum) = (thread_idx().x, thread_idx().y, 0);
        for step in 0..2 {
            tile[y][x] = step; // 2
            sync_threads();
            if x == 0 {
                sum += tile[y][1]; // 1
            }
        }
        data[global_idx().x * 8 + y] = sum;
    }
}

caught! { 1, 128, ["race"];
    fn last_steps_of_a_reduction_trust_lockstep(_data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut sums = shared!([u32; 128]);
        let me = thread_idx().x;
        sums[me] = 1;
        sync_threads();
        for stride in [64, 32, 16, 8, 4, 2, 1] {
            if me < stride {
                let other = sums[me + stride]; // 1
                sums[me] += other; // 2
            }
            if stride > 32 {
                sync_threads();
            }
        }
    }
}

caught! { 1, 128, ["race", "element 64 of", "thread (64, 0, 0)"];
    fn warp_sync_in_place_of_a_barrier(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut tile = shared!([u32; 128]);
        tile[thread_idx().x] = 1; // 2
        warp::sync();
        data[thread_idx().x] = tile[thread_idx().x ^ 64]; // 1
    }
}

caught! { 1, 32, ["race", "element 8 of"];
    fn part_is_too_narrow(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut tile = shared!([u32; 32]);
        tile[thread_idx().x] = 1; // 1
        warp::part(8).sync();
        data[thread_idx().x] = tile[thread_idx().x ^ 8]; // 2
    }
}

caught! { 1, 64, ["race", "read at", "thread (63, 0, 0)"];
    fn last_reader_overwrites(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut total = shared!([u32; 1]);
        total[0] = 5;
        sync_threads();
        data[thread_idx().x] = total[0]; // 1
        if thread_idx().x == 63 {
            total[0] = 0; // 2
        }
    }
}

caught! { 1, 48, ["element 48 of", "nothing has written", "thread (15, 0, 0)"];
    fn block_is_smaller_than_its_tile(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut tile = shared!([u32; 64]);
        tile[thread_idx().x] = 1;
        sync_threads();
        if thread_idx().x >= 15 {
            data[thread_idx().x] = tile[63 - thread_idx().x]; // 1
        }
    }
}

caught! { 2, 1, ["nothing has written", "block (1, 0, 0)"];
    fn earlier_block_wrote_it(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut carry = shared!([u32; 1]);
        if block_idx().x == 0 {
            carry[0] = 1;
        }
        data[block_idx().x] = carry[0]; // 1
    }
}

caught! { 1, 32, ["nothing has written", "atomic write"];
    fn bins_are_never_cleared(_data: &mut [u32], _flags: &[Atomic<u32>]) {
        shared!([Atomic<u32>; 4])[thread_idx().x % 4].fetch_add(1); // 1
    }
}

caught! { 1, 32, ["race", "atomic write"];
    fn bins_are_cleared_without_a_barrier(_data: &mut [u32], _flags: &[Atomic<u32>]) {
        let bins = shared!([Atomic<u32>; 1]);
        if thread_idx().x == 0 {
            bins[0].store(0); // 1
        }
        bins[0].fetch_add(1); // 2
    }
}

caught! { 1, 1, ["nothing has written"];
    fn unwritten_index_causes_a_panic(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let order = shared!([u32; 1]);
        data[order[0] as usize] = 1; // 1
    }
}

caught! { 1, 64, ["race", "thread (0, 0, 0)", "thread (1, 0, 0)"];
    fn flag_is_reset_with_no_barrier_before_it_is_set(_data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut flag = shared!([u32; 1]);
        if thread_idx().x == 0 {
            flag[0] = 2; // 1
        }
        flag[0] = 1; // 2
    }
}
