//! Variables of many kinds that live across barriers.

use super::harness::{BLOCKS, SHAPES, compare, kernels, number, place};
use kernel_runtime::prelude::*;
use kernel_runtime::{CpuPath, Number};

/// It is not `Copy`.
#[gpu_device]
struct Random(u32);

#[gpu_device]
impl Random {
    fn step(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.0 >> 20
    }

    fn finish(self) -> u32 {
        self.0 % 1000
    }
}

kernels! {
    CpuPath::Split, &SHAPES;

    #[allow(unused_assignments, clippy::unit_cmp)]
    fn an_assignment_that_is_no_named_argument(x: &[u32], out: &mut [u32]) {
        let mut own = 0;
        assert_eq!(own = x[number()], (), "{own}", own = 1);
        sync_threads();
        out[number()] = own;
    }

    fn values_that_change_and_move(x: &[u32], out: &mut [u32]) {
        let (mut random, mut sums, mut best) = (Random(x[number()]), [0_u32; 4], None);
        for round in 0..4 {
            sums[round] = random.step();
            sync_threads();
            if sums[round] % 2 == 0 {
                best = Some((round as u8, sums[round]));
            }
        }
        let first = random.finish();
        sync_threads();
        random = Random(first);
        sync_threads();
        out[number()] = random.finish() + sums.iter().sum::<u32>() + best.map_or(0, |it| it.1);
    }

    fn shadowing(x: &[u32], out: &mut [u32]) {
        let step = 3;
        let at = thread_idx().x * step;
        let step = step + 2;
        let block_idx = block_idx().x;
        sync_threads();
        let x = x[at + step + block_idx];
        {
            let x = x + block::max(x);
            let at = x % 7;
            sync_threads();
            out[number()] = at;
        }
        out[number()] += x + at as u32;
    }

    fn types_that_only_a_later_use_settles(x: &[u32], out: &mut [u32]) {
        let (bit, third) = (1 << (thread_idx().x % 40), 1.0 / 3.0);
        let mut sum = 0.0;
        sync_threads();
        let wide: u64 = bit;
        sum += third * x[number()] as f32;
        sync_threads();
        out[number()] = (wide >> 20) as u32 + f32::to_bits(sum) % 1000;
    }

    fn slices_of_inputs_and_of_shared_memory(x: &[u32], out: &mut [u32]) {
        const HALF: usize = 128;
        let both = shared!([u32; 2 * HALF]);
        let (mut from, mut to) = both.split_at(HALF);
        let (me, count) = place();
        let own = &x[4 * me..][..4];
        from[me] = own[0];
        for round in 1..4 {
            sync_threads();
            to[me] = from[(me + 1) % count] + own[round];
            std::mem::swap(&mut from, &mut to);
        }
        sync_threads();
        out[number()] = from[count - 1 - me];
    }

    #[allow(clippy::needless_late_init)]
    fn closures_and_late_values(x: &[u32], out: &mut [u32]) {
        let scale = x[block_idx().x] % 5 + 1;
        let scaled = |index: usize| x[index + thread_idx().x] * scale;
        let late;
        if thread_idx().x.is_multiple_of(2) { late = scaled(1) } else { late = 2 }
        let mut total = 0;
        let mut add = |value| total += value;
        add(late);
        add(scaled(2));
        sync_threads();
        assert!(late < 10_000, "{late} is too large");
        out[number()] = total + scaled(3);
    }

    fn counts_that_a_counted_loop_reads(x: &[u32], out: &mut [u32]) {
        let (counts, mut seen) = (shared!([Atomic<u32>; 2]), 0);
        for bit in 0..3 {
            if place().0 < 2 {
                counts[place().0].store(0);
            }
            sync_threads();
            counts[(x[number()] >> bit & 1) as usize].fetch_add(1);
            sync_threads();
            seen += counts[1].load();
            sync_threads();
        }
        out[number()] = seen;
    }

    fn borrows_across_a_uniform_let(x: &[u32], out: &mut [u32]) {
        let rows: [_; 2] = std::array::from_fn(|row| &x[place().0 + row..][..4]);
        let bias = x[block_idx().x] + 1;
        let own: u32 = rows.iter().map(|row| row[3]).sum();
        let most = warp::part(4).max(own);
        out[number()] = most + own + bias;
    }
}

#[gpu_kernel]
fn generic<T: Number, const N: usize>(mut offset: usize, x: &[T], out: &mut [T]) {
    let (fixed, sized) = (shared!([T; N]), shared!([T]));
    let (me, count) = place();
    offset += me;
    let own = x[offset];
    let most = block::max(own);
    (fixed[me], sized[me]) = (own, x[me]);
    sync_threads();
    out[number()] = fixed[count - 1 - me]
        .plus(sized[(me + 1) % sized.len()])
        .plus(own)
        .plus(most)
        .plus(x[offset + 1]);
}

#[test]
fn generics_and_dynamic_shared_memory() {
    compare(kernel!(generic::<u32, 128>), CpuPath::Split, &SHAPES, &|shape, x, out| {
        launch!(
            generic::<u32, 128>,
            BLOCKS,
            shape,
            (5, x, out),
            shared_bytes = 4 * shape.0 * shape.1
        )
    });
}
