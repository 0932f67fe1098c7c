//! One launch's output is bounded, and says what was dropped.

use super::child::{printed, printed_by};
use crate::common::{assert_mentions, device};
use kernel_runtime::prelude::*;

const LIMIT: &str = "GPU_KERNEL_PRINT_LIMIT";

#[gpu_kernel]
fn flood(each: u32) {
    for line in 0..each {
        println!("line {line}");
    }
}

#[test]
fn a_flood_is_cut_short_and_the_next_launch_starts_afresh() {
    let printed = printed_by(|| {
        launch!(flood, 100, 100, (100,)).unwrap();
        println!("next");
        launch!(flood, 1, 1, (2,)).unwrap();
    });
    let (first, second) = printed.stdout.split_once("next\n").unwrap();
    assert_eq!((first.lines().count(), second), (65_536, "line 0\nline 1\n"));
    assert!(first.lines().all(|line| line["line ".len()..].parse::<u8>().is_ok()));
    assert_mentions(&printed.stderr, &["`flood`", "dropped 934464 of 1000000", LIMIT]);
    assert_eq!(printed.stderr.matches("warning").count(), 1);
}

#[test]
fn the_limit_is_a_setting() {
    let five = || launch!(flood, 1, 1, (5,)).unwrap();
    let [two, exact, none, bad, raised] = printed([
        (&[(LIMIT, " 2 ")], &five),
        (&[(LIMIT, "5")], &five),
        (&[(LIMIT, "0")], &five),
        (&[(LIMIT, "lots")], &five),
        (&[(LIMIT, "70_000")], &|| launch!(flood, 1, 1, (70_000,)).unwrap()),
    ]);
    assert_eq!(two.stdout, "line 0\nline 1\n");
    assert_mentions(&two.stderr, &["dropped 3 of 5"]);
    assert_eq!((exact.stdout.lines().count(), &exact.stderr[..]), (5, ""));
    assert_eq!(none.stdout, "");
    assert_mentions(&none.stderr, &["dropped 5 of 5"]);
    assert_eq!(bad.stdout, exact.stdout);
    assert_mentions(&bad.stderr, &[LIMIT, "\"lots\"", "whole number"]);
    assert_eq!((raised.stdout.lines().count(), &raised.stderr[..]), (70_000, ""));
}

#[gpu_kernel]
fn dump(values: &[u64]) {
    print!("before");
    println!(" {values:?}");
    println!("after");
}

#[gpu_kernel]
fn pad(width: usize) {
    for _ in 0..1000 {
        println!("{:width$}", 1);
    }
}

#[test]
fn long_prints_are_bounded_too() {
    let dumps = |len| launch!(dump, 1, 1, (&device().zeros(len).unwrap(),)).unwrap();
    let [fits, huge, wide] = printed([
        (&[], &|| dumps(100_000)),
        (&[], &|| dumps(3_000_000)),
        (&[], &|| launch!(pad, 1, 1, (65_535,)).unwrap()),
    ]);
    assert!(fits.stdout == format!("before {:?}\nafter\n", vec![0; 100_000]));
    assert_eq!(huge.stdout, "before\n");
    assert_mentions(&huge.stderr, &["dropped 2 of 3", "8 MiB"]);
    assert_eq!(wide.stdout.len(), 8 << 20);
    assert_mentions(&wide.stderr, &["dropped 872 of 1000"]);
}
