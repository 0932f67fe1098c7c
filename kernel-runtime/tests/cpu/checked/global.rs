//! Races in buffers.

use kernel_runtime::prelude::*;

caught! { 1, 2, ["race", "element 7 of `data`", "write at", "read at"];
    fn count_without_an_atomic(data: &mut [u32], _flags: &[Atomic<u32>]) {
        data[7] += 1; // 1 2
    }
}

caught! { (1, 2), 4, ["race", "block (0, 0, 0)", "block (0, 1, 0)", "give each block"];
    fn grid_has_an_axis_too_many(data: &mut [u32], _flags: &[Atomic<u32>]) {
        data[global_idx().x] = block_idx().y as u32; // 1 2
    }
}

caught! { 2, 8, ["race", "element 1 of `data`"];
    fn stencil_in_place(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let i = global_idx().x;
        let next = data[i + 1]; // 1
        data[i] = next + 1; // 2
    }
}

caught! { 2, 32, ["race", "element 0 of", "block (1, 0, 0)"];
    fn barrier_does_not_span_blocks(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let i = global_idx().x;
        data[i] = 1; // 1
        sync_threads();
        data[100 + i] = data[i % 32]; // 2
    }
}

caught! { 1, 3, ["race", "thread (2, 0, 0)"];
    fn flag_gets_two_values(data: &mut [u32], _flags: &[Atomic<u32>]) {
        data[0] = 1 + thread_idx().x as u32 / 2; // 1 2
    }
}

caught! { 1, 2, ["race", "element 3 of"];
    fn fills_overlap(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let me = thread_idx().x;
        data[3 * me..3 * me + 4].fill(me as u32); // 1 2
    }
}

caught! { 1, 4, ["race"];
    fn each_pair_is_swapped_twice(data: &mut [u32], _flags: &[Atomic<u32>]) {
        data.swap(thread_idx().x, 3 - thread_idx().x); // 1 2
    }
}

caught! { 1, 2, ["race", "element 1 of"];
    fn sum_of_what_others_write(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let sum = data[..2].iter().sum::<u32>(); // 1
        data[thread_idx().x * 100 + 100] = sum;
        if thread_idx().x == 1 {
            data[1] = 5; // 2
        }
    }
}

caught! { 1, 2, ["race", "element 0 of"];
    fn loop_over_what_others_write(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut sum = 0;
        data[thread_idx().x * 9] = 1; // 1
        for value in &data[..2] { // 2
            sum += value;
        }
        data[100 + thread_idx().x] = sum;
    }
}

caught! { 1, 2, ["race"];
    fn in_a_closure_with_cell_methods(data: &mut [u32], _flags: &[Atomic<u32>]) {
        let bump = |cells: &[DeviceCell<u32>]| cells[0].update(|old| old + 1); // 1 2
        bump(data);
    }
}

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Pixel {
    pub colour: [u8; 2],
    pub depth: u16,
}

caught! { 1, 2, ["race", "byte 1 of element 0"];
    fn whole_element_against_a_field(_data: &mut [u32], _flags: &[Atomic<u32>]) {
        let mut pixels = shared!([Pixel; 1]);
        if thread_idx().x == 0 {
            pixels[0].colour[1] = 9; // 1
        } else {
            pixels[0] = Pixel { colour: [1, 2], depth: 3 }; // 2
        }
    }
}

#[gpu_device]
fn as_atomic(cells: &[DeviceCell<u32>]) -> &Atomic<u32> {
    // SAFETY: both are a `u32` that is only ever accessed whole.
    unsafe { &*cells.as_ptr().cast::<Atomic<u32>>() }
}

caught! { 2, 1, ["race", "atomic write at", "  read at"];
    fn atomic_against_a_plain_read(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if block_idx().x == 0 {
            as_atomic(data).fetch_add(1); // 1
        } else {
            data[1] = data[0]; // 2
        }
    }
}

caught! { 1, 2, ["race", "  write at", "atomic write at", "thread (1, 0, 0)"];
    fn plain_reset_against_atomics(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if thread_idx().x == 0 {
            data[0] = 0; // 1
        }
        as_atomic(data).fetch_add(1); // 2
    }
}

caught! { 1, 64, ["race", "thread (0, 0, 0)", "thread (1, 0, 0)"];
    fn flag_is_reset_with_no_barrier_before_it_is_set(data: &mut [u32], _flags: &[Atomic<u32>]) {
        if thread_idx().x == 0 {
            data[0] = 2; // 1
        }
        data[0] = 1; // 2
    }
}
