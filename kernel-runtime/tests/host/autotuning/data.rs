//! After `tune!`, the data shows one run of the winner and nothing else.

use super::{double, unseen};
use crate::common::device;
use kernel_runtime::Result;
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn sum(x: &[f32], total: &[Atomic<u32>]) {
    for i in grid_stride(x.len()) {
        total[0].fetch_add(x[i] as u32);
    }
}

#[test]
fn a_kernel_that_updates_in_place_runs_once() -> Result<()> {
    let mut x = device().upload(&[1.5; 1000])?;
    for (call, expected) in [3.0, 6.0].into_iter().enumerate() {
        let tuned = tune!(device(), unseen(x.len()), block in [32, 64] => {
            launch!(double, 4, block, (&mut x,))
        })?;
        assert_eq!(x.to_vec()?, [expected; 1000]);
        assert_eq!((tuned.trials().len(), tuned.choice()), (2, tuned.trials()[0].choice()));
        assert!(tuned.trials().is_sorted_by_key(|trial| trial.time()));
        assert_eq!(tuned.was_timed_now(), call == 0 && !crate::autotuning::is_checked());
    }
    Ok(())
}

#[test]
fn an_atomic_sum_is_added_once() -> Result<()> {
    let (x, mut total) = (device().upload(&[2.0; 500])?, device().upload(&[7])?);
    tune!(&device(), unseen(x.len()), blocks in 1..4 => launch!(sum, blocks, 32, (&x, &mut total)))?;
    assert_eq!(total.to_vec()?, [1007]);
    Ok(())
}

#[gpu_kernel]
fn mark<const AT: usize, const WITH: u32>(x: &mut [u32]) {
    x[AT] += WITH;
}

#[test]
fn only_the_winners_writes_are_there() -> Result<()> {
    let (mut x, mut y) = (device().zeros(3)?, device().zeros(3)?);
    let mut last = (0, 0, false);
    let tuned = tune!(
        &device(), unseen(0),
        const (AT, WITH): (usize, u32) in [(0, 10), (2, 30)],
        other in [false, true]
        => {
            last = (AT, WITH, other);
            launch!(mark::<AT, WITH>, 1, 1, (if other { &mut y } else { &mut x },))
        }
    )?;
    let (at, with, other) = last;
    assert_eq!(tuned.choice(), format!("AT = {at}, WITH = {with}, other = {other}"));
    let mut expected = [[0; 3]; 2];
    expected[usize::from(other)][at] = with;
    assert_eq!([x.to_vec()?, y.to_vec()?], expected);
    Ok(())
}

#[test]
fn each_trial_of_a_sequence_sees_its_own_work_and_no_other() -> Result<()> {
    let (mut x, mut total) = (device().upload(&[1.0; 12])?, device().upload(&[100])?);
    let (mut kept, mut sums) = (None, Vec::new());
    tune!(&device(), unseen(12), block in [32, 64] => {
        launch!(double, 1, block, (&mut x[..6],))?;
        launch!(double, 1, block, (&mut x[4..8],))?;
        x[11..].fill(5.0)?;
        x[10..11].copy_from_slice(&[3.0])?;
        let mut copy = device().zeros(12)?;
        copy.copy_from(&x)?;
        launch!(sum, 1, 32, (&copy, &mut total))?;
        sums.push(total.get(0)?);
        kept.get_or_insert(device().default_stream().filled(2, 9_u8)?);
        Ok(())
    })?;
    assert_eq!(x.to_vec()?, [2.0, 2.0, 2.0, 2.0, 4.0, 4.0, 2.0, 2.0, 1.0, 1.0, 3.0, 5.0]);
    assert_eq!(total.to_vec()?, [130]);
    assert!(sums.len() >= 3 && sums.iter().all(|&sum| sum == 130), "{sums:?}");
    assert_eq!(kept.unwrap().to_vec()?, [9, 9]);
    Ok(())
}

#[test]
fn a_tuning_within_a_candidate_runs_once_too() -> Result<()> {
    let (mut x, stream) = (device().upload(&[1.0; 100])?, device().stream()?);
    tune!(&device(), unseen(100), blocks in [1, 2] => {
        tune!(&device(), unseen(100), block in [32, 64] => {
            launch!(double, blocks, block, (&mut x,), stream = &stream)
        })
        .map(drop)
    })?;
    assert_eq!(x.to_vec()?, [2.0; 100]);
    Ok(())
}

#[test]
fn a_panic_on_the_host_leaves_the_data_and_the_thread_as_they_were() -> Result<()> {
    let (mut x, mut runs) = (device().upload(&[1.0; 10])?, 0);
    let tuning = std::panic::AssertUnwindSafe(|| {
        tune!(&device(), unseen(10), block in [32, 64] => {
            launch!(double, 1, block, (&mut x,))?;
            runs += 1;
            if runs == 5 { std::panic::resume_unwind(Box::new(())) } else { Ok(()) }
        })
    });
    std::panic::catch_unwind(tuning).unwrap_err();
    launch!(double, 1, 32, (&mut x,))?;
    assert_eq!(x.to_vec()?, [2.0; 10]);
    Ok(())
}

#[test]
fn a_body_may_loop_until_a_result_is_reached() -> Result<()> {
    let mut x = device().upload(&[1.0])?;
    tune!(&device(), unseen(1), block in [32, 64] => {
        while x.get(0)? < 7.0 {
            launch!(double, 1, block, (&mut x,))?;
        }
        Ok(())
    })?;
    assert_eq!(x.to_vec()?, [8.0]);
    Ok(())
}

#[test]
fn a_body_may_swap_its_own_references_but_not_the_buffers() -> Result<()> {
    let (mut a, mut b) = (device().upload(&[1.0])?, device().upload(&[10.0])?);
    let refused = tune!(&device(), unseen(1), block in [32, 64] => {
        launch!(double, 1, block, (&mut a,))?;
        std::mem::swap(&mut a, &mut b);
        Ok(())
    });
    crate::common::assert_mentions(&refused.unwrap_err(), &["swap references"]);
    tune!(&device(), unseen(1), block in [32, 64] => {
        let (mut a, mut b) = (&mut a, &mut b);
        for _ in 0..3 {
            launch!(double, 1, block, (a,))?;
            std::mem::swap(&mut a, &mut b);
        }
        Ok(())
    })?;
    assert_eq!([a.get(0)?, b.get(0)?], [4.0, 20.0]);
    Ok(())
}
