//! What is remembered within a process.

use super::{double, is_checked, unseen};
use crate::common::device;
use kernel_runtime::Result;
use kernel_runtime::prelude::*;

/// How many times the body ran.
fn runs_for<const INSTANCE: u8>(n: usize) -> usize {
    let (mut x, mut runs) = (device().zeros(n).unwrap(), 0);
    let tuned = tune!(&device(), unseen(n), block in [32, 64] => {
        runs += 1;
        launch!(double, 1, block, (&mut x,))
    });
    tuned.map(|_| runs).unwrap()
}

#[test]
fn a_size_is_tuned_once_and_a_like_one_is_only_tried() {
    assert!(runs_for::<0>(1000) >= 3);
    assert_eq!(runs_for::<0>(1000), 1);
    // `Checked` tries every candidate at every size.
    assert_eq!(runs_for::<0>(600) == 2, !is_checked());
    assert_eq!(runs_for::<0>(600), 1);
    assert!(runs_for::<0>(1025) >= 3);
    assert!(runs_for::<1>(1000) >= 3);
}

#[test]
fn a_size_that_keeps_changing_soon_costs_no_trial() {
    (129..230).for_each(|n| _ = runs_for::<2>(n));
    assert!((230..256).all(|n| runs_for::<2>(n) == 1));
}

#[test]
fn threads_that_tune_at_once_each_get_one_run() {
    let run = || -> Result<Vec<f32>> {
        let mut x = device().upload(&[1.0; 50])?;
        tune!(&device(), unseen(50), block in [32, 64] => launch!(double, 1, block, (&mut x,)))?;
        x.to_vec()
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(run().unwrap(), [2.0; 50]));
        }
    });
}
