//! Candidates that are invalid, or fail.

use super::{count_in_steps, double, unseen};
use crate::common::{assert_mentions, device};
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};

#[test]
fn the_conditions_are_checked_on_every_use() -> Result<()> {
    for (n, valid) in [(128, 3), (126, 1), (128, 3), (124, 2)] {
        let mut x = device().zeros(n)?;
        let tuned = tune!(&device(), unseen(n), step in [8, 4, 2], if x.len() % step == 0 => {
            launch!(count_in_steps, 1, 32, (step, &mut x))
        })?;
        assert_eq!((x.to_vec()?, tuned.trials().len()), (vec![1; n], valid));
    }
    Ok(())
}

#[test]
fn a_winner_that_would_panic_at_a_like_size_gives_way() -> Result<()> {
    // Whichever wins at 120 is invalid at one of the later sizes.
    for (n, choice) in
        [(120, ""), (123, "step = 3"), (125, "step = 5"), (120, ""), (123, "step = 3")]
    {
        let mut x = device().zeros(n)?;
        let tuned = tune!(&device(), unseen(n), step in [3, 5] => {
            launch!(count_in_steps, 1, 32, (step, &mut x))
        })?;
        assert_eq!(x.to_vec()?, vec![1; n]);
        assert_mentions(&tuned.choice(), &[choice]);
    }
    Ok(())
}

#[test]
fn a_winner_that_is_refused_for_what_the_size_leaves_out_gives_way() -> Result<()> {
    let mut x = device().upload(&[1.0; 8])?;
    let mut run = |refused| {
        tune!(&device(), unseen(8), way in [1, 2] => {
            launch!(double, 1, if way == refused { 0 } else { 32 }, (&mut x,))
        })
    };
    run(0)?;
    assert_eq!([run(1)?.choice(), run(2)?.choice()], ["way = 2", "way = 1"]);
    assert_eq!(x.to_vec()?, [8.0; 8]);
    Ok(())
}

#[gpu_native(cuda = "this is no C++", hip = "nor is this")]
unsafe fn broken();

#[gpu_kernel]
fn does_not_compile<const N: usize>() {
    // SAFETY: it never runs.
    unsafe { broken() }
}

#[test]
fn candidates_that_fail_are_skipped_and_reported() -> Result<()> {
    let mut x = device().zeros(10)?;
    let tuned = tune!(&device(), unseen(10), (step, block) in [(3, 32), (2, 2048), (0, 32), (2, 32)] => {
        match step {
            0 => launch!(does_not_compile::<0>, 1, 1, ()),
            _ => launch!(count_in_steps, 1, block, (step, &mut x)),
        }
    })?;
    assert_eq!((x.to_vec()?, tuned.choice()), (vec![1; 10], "step = 2, block = 32"));
    let failures: Vec<_> = tuned.trials().iter().filter_map(|trial| trial.failure()).collect();
    assert_eq!(failures.len(), 3, "{tuned}");
    assert_mentions(&failures[0], &["index out of bounds: the len is 10"]);
    assert_mentions(&failures[1], &["2048 threads"]);
    assert_mentions(&failures[2], &["does_not_compile"]);
    assert_mentions(&tuned, &["chose step = 2, block = 32", "step = 3, block = 32: failed"]);
    Ok(())
}

#[test]
fn if_all_fail_the_data_is_as_it_was_and_nothing_is_remembered() -> Result<()> {
    let mut x = device().zeros(12)?;
    let run = |x: &mut DeviceSlice<u32>| tune!(&device(), unseen(0), step in [3, 4] => launch!(count_in_steps, 1, 32, (step, x)));
    let error = run(&mut x[..11]).unwrap_err();
    assert_mentions(&error, &[file!(), "every candidate failed", "step = 3", "step = 4"]);
    assert_eq!((error.kind(), error.panic().unwrap().kernel), (ErrorKind::Panic, "count_in_steps"));
    assert_eq!(x.to_vec()?, [0; 12]);
    run(&mut x)?;
    assert_eq!(x.to_vec()?, [1; 12]);
    Ok(())
}

#[test]
fn no_candidate_and_endless_candidates_are_errors() {
    let none = tune!(&device(), unseen(7), step in [2, 4], if 7 % step == 0 => Ok(()));
    assert_mentions(&none.unwrap_err(), &["no candidate meets the conditions"]);
    let endless = tune!(&device(), unseen(7), step in 0_u64.., if step == 0 => Ok(()));
    assert_mentions(&endless.unwrap_err(), &["too many candidates"]);
    let many = tune!(&device(), unseen(7), _step in 0..1025 => Ok(()));
    assert_mentions(&many.unwrap_err(), &["the limit is 1024"]);
}

#[test]
fn an_earlier_panic_elsewhere_is_left_for_its_stream_to_report() -> Result<()> {
    let (mut odd, mut x) = (device().zeros(3)?, device().upload(&[1.0; 4])?);
    let launched = launch!(count_in_steps, 1, 32, (2, &mut odd));
    let tuned =
        tune!(&device(), unseen(4), block in [32, 64] => launch!(double, 1, block, (&mut x,)))?;
    assert!(tuned.trials().iter().all(|trial| trial.failure().is_none()));
    assert_eq!(x.to_vec()?, [2.0; 4]);
    assert_mentions(&crate::common::failure(launched), &["`count_in_steps` panicked"]);
    Ok(())
}

#[test]
fn nothing_is_timed_on_poisoned_elements_unless_the_body_overwrites_them() -> Result<()> {
    let mut x = device().zeros(3)?;
    let _ = launch!(count_in_steps, 1, 32, (2, &mut x));
    let mut run = |filled: usize| {
        tune!(&device(), unseen(3), block in [32, 64] => {
            x[..filled].fill(0).and_then(|()| launch!(count_in_steps, 1, block, (1, &mut x)))
        })
    };
    for filled in [0, 2] {
        assert_mentions(&run(filled).unwrap_err(), &["`count_in_steps` panicked", "clear_poison"]);
    }
    assert!(run(3)?.trials().iter().all(|trial| trial.failure().is_none()));
    assert_eq!(x.to_vec()?, [1; 3]);
    Ok(())
}

#[test]
fn a_part_that_the_body_overwrites_does_not_poison_the_rest() -> Result<()> {
    let mut x = device().zeros(4)?;
    let _ = launch!(count_in_steps, 1, 32, (2, &mut x[..3]));
    tune!(&device(), unseen(4), block in [32, 64] => {
        let launched = x[..3].fill(0).and_then(|()| launch!(count_in_steps, 1, block, (1, &mut x)));
        launched.and_then(|()| x.get(3)).map(drop)
    })?;
    assert_eq!(x.to_vec()?, [1; 4]);
    Ok(())
}

#[test]
fn a_recording_times_nothing_on_poisoned_elements() -> Result<()> {
    let (mut graph, mut x, mut tuned) = (Graph::new(&device()), device().zeros(3)?, None);
    let _ = launch!(count_in_steps, 1, 32, (2, &mut x));
    graph.run(|| {
        x.fill(0)?;
        tuned = Some(tune!(&device(), unseen(3), block in [32, 64] => {
            launch!(count_in_steps, 1, block, (1, &mut x))
        })?);
        Ok(())
    })?;
    assert_mentions(&tuned.unwrap(), &["with no timing"]);
    assert_eq!(x.to_vec()?, [1; 3]);
    Ok(())
}

#[test]
fn a_candidate_may_not_lend_its_output_to_other_code() -> Result<()> {
    let (mut x, stream) = (device().zeros::<u8>(4)?, device().stream()?);
    let error =
        tune!(&device(), unseen(4), _way in [1] => stream.lend_mut(&mut x).map(drop)).unwrap_err();
    assert_mentions(&error, &["within `tune!`"]);
    Ok(())
}

#[gpu_kernel]
fn race(x: &mut [u32]) {
    x[0] += 1;
}

#[test]
fn checked_reports_a_race_in_any_candidate() -> Result<()> {
    let device = Device::select(&[Backend::Checked])?;
    let mut x = device.zeros(1)?;
    let error =
        tune!(&device, 1, block in [1, 2] => launch!(race, 1, block, (&mut x,))).unwrap_err();
    assert_eq!((error.kind(), x.to_vec()?), (ErrorKind::Check, vec![0]));
    Ok(())
}

#[test]
fn in_a_recording_candidates_are_not_blamed_for_data_that_is_yet_to_be_computed() -> Result<()> {
    let (mut graph, mut x) = (Graph::new(&device()), device().zeros(1)?);
    graph.run(|| {
        x.fill(4)?;
        let tuned =
            tune!(&device(), unseen(1), _way in [1, 2] => launch!(invert, 1, 1, (&mut x,)))?;
        assert_mentions(&tuned, &["chose _way = 1", "yet to be computed"]);
        Ok(())
    })?;
    assert_eq!(x.to_vec()?, [25]);
    Ok(())
}

#[gpu_kernel]
fn invert(x: &mut [u32]) {
    x[0] = 100 / x[0];
}

#[test]
fn a_candidate_may_not_run_a_graph() -> Result<()> {
    let (mut graph, mut x) = (Graph::new(&device()), device().upload(&[1.0])?);
    let tuned = tune!(&device(), unseen(1), block in [32, 64] => {
        graph.run(|| launch!(double, 1, block, (&mut x,)))
    });
    assert_mentions(&tuned.unwrap_err(), &["within `tune!`"]);
    assert_eq!(x.to_vec()?, [1.0]);
    Ok(())
}
