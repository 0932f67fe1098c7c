//! Data passed through atomics, with an ordering missing. `accepted` has the right forms.

use kernel_runtime::prelude::*;

caught! { 2, 1, ["race", "store_release"];
    fn message_is_not_released(data: &mut [u32], flags: &[Atomic<u32>]) {
        if block_idx().x == 1 {
            data[0] = 1; // 1
            flags[0].store(1);
        } else {
            while flags[0].load_acquire() == 0 {}
            data[1] = data[0]; // 2
        }
    }
}

caught! { 2, 1, ["race"];
    fn message_is_not_acquired(data: &mut [u32], flags: &[Atomic<u32>]) {
        if block_idx().x == 0 {
            data[0] = 1; // 1
            flags[0].store_release(1);
        } else {
            fence_device();
            while flags[0].load() == 0 {}
            data[1] = data[0]; // 2
        }
    }
}

caught! { 2, 1, ["race"];
    fn message_is_written_after_the_fence(data: &mut [u32], flags: &[Atomic<u32>]) {
        if block_idx().x == 0 {
            fence_device();
            data[0] = 1; // 1
            flags[0].store(1);
        } else {
            while flags[0].load_acquire() == 0 {}
            data[1] = data[0]; // 2
        }
    }
}

caught! { 2, 1, ["race"];
    fn fence_covers_only_the_block(data: &mut [u32], flags: &[Atomic<u32>]) {
        if block_idx().x == 0 {
            data[0] = 1; // 1
            fence_block();
            flags[0].store(1);
        } else {
            while flags[0].load_acquire() == 0 {}
            data[1] = data[0]; // 2
        }
    }
}

caught! { 8, 32, ["race", "block (7, 0, 0)"];
    fn last_block_without_fences(data: &mut [u32], flags: &[Atomic<u32>]) {
        if thread_idx().x == 0 {
            data[block_idx().x] = 1; // 1
            if flags[0].fetch_add(1) == 7 {
                data[8] = (0..8).map(|block| data[block]).sum(); // 2
            }
        }
    }
}

caught! { 2, 32, ["race", "element 1 of", "thread (1, 0, 0)"];
    fn block_is_announced_before_its_barrier(data: &mut [u32], flags: &[Atomic<u32>]) {
        if block_idx().x == 0 {
            data[thread_idx().x] = 1; // 1
        }
        if thread_idx().x == 0 && flags[0].fetch_add_acq_rel(1) == 1 {
            data[100] = data[0] + data[1]; // 2
        }
    }
}

caught! { 2, 2, ["race"];
    fn lock_is_relaxed(data: &mut [u32], flags: &[Atomic<u32>]) {
        while flags[0].compare_exchange(0, 1).is_err() {}
        data[0] += 1; // 1 2
        flags[0].store(0);
    }
}

caught! { 1, 2, ["race"];
    fn two_locks_guard_one_value(data: &mut [u32], flags: &[Atomic<u32>]) {
        let lock = &flags[thread_idx().x];
        while lock.swap_acq_rel(1) == 1 {}
        data[0] += 1; // 1 2
        lock.store_release(0);
    }
}

caught! { 3, 1, ["race", "block (2, 0, 0)"];
    fn relay_drops_the_order(data: &mut [u32], flags: &[Atomic<u32>]) {
        let me = block_idx().x as u32;
        if me == 0 {
            data[0] = 1; // 1
            flags[0].store_release(1);
        } else if me == 1 {
            while flags[0].load() != 1 {}
            flags[0].store(2);
        } else {
            while flags[0].load_acquire() != 2 {}
            data[1] = data[0]; // 2
        }
    }
}
