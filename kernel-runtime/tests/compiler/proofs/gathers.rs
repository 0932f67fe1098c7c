//! A loop that loads its indices stops at the first bad one, with Rust's panic.

use crate::common::{device, failure};
use kernel_runtime::prelude::*;

#[test]
fn one_index_passes_a_check_and_fails_the_next() {
    #[gpu_kernel]
    fn dot(limit: usize, picks: &[usize], x: &[f32], y: &[f32], sum: &mut [f32]) {
        let mut so_far = 0.0;
        for &pick in picks {
            assert!(pick < limit);
            so_far += x[pick] * y[pick];
        }
        sum[0] = so_far;
    }
    let far = 1 << 44;
    let (x, mut sum) = (device().upload(&[3.0_f32, 4.0]).unwrap(), device().zeros(1).unwrap());
    let picks = device().upload(&[1_usize, 0, far]).unwrap();
    launch!(dot, 1, 1, (far + 1, &picks[..2], &x, &x, &mut sum)).unwrap();
    assert_eq!(sum.to_vec().unwrap(), [25.0]);
    let error = failure(launch!(dot, 1, 1, (far + 1, &picks, &x, &x, &mut sum)));
    let message = &error.panic().unwrap_or_else(|| panic!("{error}")).message;
    assert_eq!(*message, format!("index out of bounds: the len is 2 but the index is {far}"));
}

#[test]
fn a_limit_is_not_worked_out_before_its_own_check() {
    #[gpu_kernel]
    fn below(total: usize, parts: usize, picks: &[u32], all: &mut [usize]) {
        let mut bits = 0;
        for at in 0..picks.len() {
            let pick = picks[at] as usize;
            assert!(pick < total / parts);
            bits |= pick;
        }
        all[0] = bits;
    }
    let (picks, mut all) = (device().upload(&[1_u32, 4]).unwrap(), device().zeros(1).unwrap());
    launch!(below, 1, 1, (10, 2, &picks, &mut all)).unwrap();
    assert_eq!(all.to_vec().unwrap(), [5]);
    let error = failure(launch!(below, 1, 1, (10, 0, &picks, &mut all)));
    assert_eq!(error.panic().unwrap().message, "attempt to divide by zero");
}

#[test]
fn the_first_index_of_a_chain_comes_from_before_the_loop() {
    #[gpu_kernel]
    fn follow(first: usize, hops: u32, next: &[u32], last: &mut [usize]) {
        let mut at = first;
        for _ in 0..hops {
            at = next[at] as usize;
        }
        last[0] = at;
    }
    let next = device().upload(&[1_u32, 2, 3, 4, 9]).unwrap();
    let mut last = device().zeros(1).unwrap();
    for first in 0..3 {
        launch!(follow, 1, 1, (first, 2, &next, &mut last)).unwrap();
        assert_eq!(last.to_vec().unwrap(), [first + 2]);
    }
    let error = failure(launch!(follow, 1, 1, (3, 3, &next, &mut last)));
    assert!(error.panic().unwrap().message.ends_with("the len is 5 but the index is 9"));
}

#[track_caller]
fn assert_panics(launched: kernel_runtime::Result<()>, ending: &str) {
    let error = failure(launched);
    assert!(error.panic().is_some_and(|panic| panic.message.ends_with(ending)), "{error}");
}

#[test]
fn only_its_panic_ends_a_chase() {
    #[gpu_kernel]
    fn wander(links: &[u32], last: &mut [u32]) {
        let mut node = 0;
        for _ in 0..usize::MAX {
            node = links[node as usize];
        }
        last[0] = node;
    }
    let (links, mut last) = (device().upload(&[2, 70, 1]).unwrap(), device().zeros(1).unwrap());
    assert_panics(launch!(wander, 1, 1, (&links, &mut last)), "the index is 70");
}

#[test]
fn a_bad_length_guards_no_load() {
    #[gpu_kernel]
    fn column(which: usize, lasts: &[u32], x: &[u32], all: &mut [u32]) {
        let rows = lasts.iter().map(|&last| &x[..=last as usize]);
        all[0] = rows.filter_map(|row| row.get(which)).fold(0, |all, it| all ^ it);
    }
    let (lasts, x) = (device().upload(&[1, 1 << 31]).unwrap(), device().zeros(3).unwrap());
    let mut all = device().zeros(1).unwrap();
    assert_panics(launch!(column, 1, 1, (1 << 30, &lasts, &x, &mut all)), "slice of length 3");
}

#[test]
fn a_bad_index_finds_nothing() {
    #[gpu_kernel]
    fn seek(picks: &[u32], x: &[u32], found: &mut [usize]) {
        found[0] = picks.iter().position(|&pick| x[pick as usize] == 7).unwrap_or(usize::MAX);
    }
    let (picks, x) = (device().upload(&[0, 40, 1]).unwrap(), device().upload(&[3, 7]).unwrap());
    let mut found = device().zeros(1).unwrap();
    assert_panics(launch!(seek, 1, 1, (&picks, &x, &mut found)), "the index is 40");
}
