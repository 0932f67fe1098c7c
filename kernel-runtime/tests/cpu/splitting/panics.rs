//! A panic in a split kernel is the one that the body as written gives.

use super::harness::{BLOCKS, ends_alike};
use crate::common::{assert_mentions, cpu};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn fail(how: usize, x: &[u32], out: &mut [u32], finished: &[Atomic<u32>]) {
    let (column, mut sum) = (thread_idx().x, 0);
    let (len, step) = (if how == 0 { 45 } else { 500 }, if how == 1 { 0 } else { 12 });
    let (part, shift) = (&x[..len], usize::from(how == 2));
    sync_threads();
    for k in (column..48).step_by(step) {
        sum += part[k];
    }
    if column < x[(1 + thread_idx().y / 3 * shift) * 4095] as usize {
        sum += 1;
    }
    sum += block::reduce(1, |a: u32, b| {
        assert!(how != 3 || a + b < 16, "{a} and {b} are too many");
        a + b
    });
    let all = x[if how == 4 { 5000 } else { 0 }];
    for _ in 0..=all {
        sync_threads();
    }
    assert!(how != 5 || sum == 0 || (column, thread_idx().y) != (7, 2), "thread {column} gave up");
    sync_threads();
    out[(block_idx().x * 7 + thread_idx().y) * 12 + column] = sum;
    finished[0].fetch_add(1);
}

#[test]
fn each_panic_keeps_its_message_line_block_and_thread() {
    let cases = [
        ["the len is 45 but the index is 45", "thread (9, 0, 0)"],
        ["step != 0", "thread (0, 0, 0)"],
        ["the index is 8190", "thread (0, 3, 0)"],
        ["8 and 8 are too many", "thread (0, 0, 0)"],
        ["the index is 5000", "thread (0, 0, 0)"],
        ["thread 7 gave up", "thread (7, 2, 0)"],
    ];
    for (how, parts) in cases.iter().enumerate() {
        let outcome = ends_alike(kernel!(fail), (12, 7), &|shape, x, out| {
            launch!(fail, BLOCKS, shape, (how, x, out, &mut x.device().zeros(1)?))
        });
        assert_mentions(&outcome.unwrap_err(), parts);
    }
}

#[test]
fn the_other_threads_carry_on() {
    let (x, mut out) = (cpu().zeros::<u32>(4096).unwrap(), cpu().zeros(BLOCKS * 84).unwrap());
    for (how, failing) in [(0, 3 * 7), (2, 4 * 12), (5, 1)] {
        let mut finished = cpu().zeros::<u32>(1).unwrap();
        launch!(fail, BLOCKS, (12, 7), (how, &x, &mut out, &mut finished)).unwrap_err();
        finished.clear_poison();
        assert_eq!(finished.to_vec().unwrap(), [BLOCKS as u32 * (84 - failing)]);
    }
}
