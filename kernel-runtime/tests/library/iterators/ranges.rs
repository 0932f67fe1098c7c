//! Ranges.

use kernel_runtime::prelude::*;

traced! { ranges_iterate_from_both_ends:
    half_open |t| {
        t.exactly(t.below(4) as i32 - 2..t.below(12) as i32 - 3);
        t.exactly(250 + t.below(6) as u8..255);
    }
    inclusive |t| {
        t.exactly(120 + t.below(8) as i8..=127 - t.below(2) as i8);
        t.both_ways(t.below(4)..=t.below(9));
    }
    around_the_surrogates |t| {
        let ends = ['\u{D7FA}', '\u{D7FF}', '\u{E000}', '\u{E004}'];
        t.both_ways(ends[t.below(4)]..ends[t.below(4)]);
        t.both_ways(ends[t.below(4)]..=ends[t.below(4)]);
        t.see((ends[t.below(4)]..).nth(t.below(9)));
    }
    wider_than_usize |t| {
        let end = 1_i128 << (60 + t.below(8));
        let mut range = -end..end;
        t.see((range.size_hint(), (range.nth(usize::MAX), range.nth_back(t.below(9)))));
        t.see((0..=u64::MAX - t.below(2) as u64).size_hint());
        t.see((i64::MIN..i64::MAX).nth(usize::MAX - t.below(3)));
    }
}

traced! { ranges_step:
    by_steps |t| {
        t.exactly((t.below(4)..t.below(20)).step_by(1 + t.below(5)));
        t.exactly((-128..=127 - t.below(3) as i8).step_by(40 + t.below(300)));
        t.exactly((0..t.below(20) as u32).rev().step_by(1 + t.below(5)));
        t.forwards((t.below(4)..=t.below(20)).step_by(1 + t.below(5)));
    }
    by_huge_steps |t| {
        t.exactly((t.below(3)..usize::MAX).step_by(usize::MAX / (1 + t.below(4))));
        t.see((0_i128..).step_by(usize::MAX / 3).nth(t.below(12)));
    }
    own_methods |t| {
        let (low, high, x) = (t.below(4), t.below(4), t.below(4));
        t.see(((low..high).contains(&x), (low..high).is_empty()));
        t.see((((low..).contains(&x), (..high).contains(&x)), (..=high).contains(&x)));
        t.see(((0.0..f32::NAN).is_empty(), (0.5..=2.0).contains(&(x as f32))));
        let mut range = low..=high;
        t.see((*range.start(), *range.end()));
        range.nth(x);
        t.see(((range.contains(&high), range.is_empty()), range.into_inner()));
    }
}

#[gpu_device]
fn open_range_overflows(x: u64) -> u64 {
    (x as u8..).take(3).fold(0, |sum, i| sum + i as u64)
        + (x as i8..).nth(x as usize % 300).unwrap() as u8 as u64
}

#[gpu_device]
fn characters_run_out(x: u64) -> u64 {
    ('\u{10FFF0}'..).nth(x as usize % 32).unwrap() as u64
}

#[gpu_device]
fn count_overflows(x: u64) -> u64 {
    (x..=u64::MAX).count() as u64 ^ (0..x as i128 * 2).count() as u64
}

#[gpu_device]
fn step_is_zero(x: u64) -> u64 {
    (0..10).step_by(x as usize % 4).sum()
}

agrees_with_rustc!(ranges_panic: open_range_overflows, characters_run_out, count_overflows, step_is_zero);

#[gpu_device]
fn answered_without_steps(seed: u64) -> u64 {
    let ends = [(seed..!0).min(), (seed..!0).max(), (seed..=!1).min(), (seed..=!1).max()];
    let are_sorted = (seed..!0).is_sorted() && (seed..=!0).is_sorted();
    let count = std::iter::repeat_n(1, seed as usize).count() as u64 ^ are_sorted as u64;
    ends.iter().fold(count, |all, end| all.rotate_left(9) ^ end.unwrap_or(5))
}

agrees_with_rustc!(vast_ranges: answered_without_steps);
