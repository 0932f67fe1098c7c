//! What a report says, and what it leaves behind.

use super::harness::checked;
use crate::common::{assert_mentions, cpu};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;

const SCATTER_LINE: u32 = line!() + 3;
#[gpu_kernel]
fn scatter(targets: &[u32], _spare: Option<&mut [u8]>, out: &mut [u32]) {
    out[targets[global_idx().x] as usize] = global_idx().x as u32;
}

#[test]
fn one_clash_among_a_million_threads_is_always_the_same_report() {
    let (device, len) = (checked(32), 1 << 20);
    let mut targets = Vec::from_iter(0..len as u32);
    targets[len - 1] = 300;
    let (targets, mut out) = (device.upload(&targets).unwrap(), device.zeros(len).unwrap());
    let site = format!("{}:{SCATTER_LINE}:5", file!());
    let expected = format!(
        "kernel `scatter` has a race on element 300 of `out`:\n  \
         write at {site} in block (1, 0, 0), thread (44, 0, 0)\n  \
         write at {site} in block (4095, 0, 0), thread (255, 0, 0)\n  help: "
    );
    for _ in 0..2 {
        let error = launch!(scatter, cover(len), 256, (&targets, None, &mut out)).unwrap_err();
        assert!(error.to_string().starts_with(&expected), "{error}");
    }
    // The device goes on working, and one launch is over before the next.
    launch!(scatter, 2, 256, (&targets, None, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap()[..512], Vec::from_iter(0..512));
}

#[gpu_kernel]
fn flatten_rows(image: ViewMut2<u32>) {
    image[(1, thread_idx().x)] = thread_idx().y as u32;
}

#[test]
fn a_view_is_named_by_its_parameter() {
    let mut pixels = checked(32).zeros::<u32>(8).unwrap();
    let error = launch!(flatten_rows, 1, (4, 2), (pixels.view_mut((2, 4)).unwrap(),)).unwrap_err();
    assert_mentions(&error, &["element 4 of `image`", "thread (0, 1, 0)", file!()]);
}

#[gpu_kernel]
fn fail_early(data: &mut [u32], _flags: &[Atomic<u32>]) {
    let mut tile = shared!([u32; 2]);
    assert!(thread_idx().x == 0, "no second thread");
    tile[thread_idx().x] = 1;
    sync_threads();
    data[0] = tile[1];
}

#[test]
fn a_panic_is_reported_in_place_of_what_it_causes() {
    for outcome in outcomes!(fail_early, 1, 2) {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Panic);
    }
}

#[gpu_kernel]
fn race_while_others_spin(data: &mut [u32], flags: &[Atomic<u32>]) {
    data[0] += 1;
    while flags[0].load() == 0 {}
}

#[test]
fn a_finding_ends_threads_that_spin() {
    for outcome in outcomes!(race_while_others_spin, 3, 2) {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Check);
    }
}

#[test]
fn it_is_a_backend_of_its_own() {
    assert_eq!(" Checked ".parse::<Backend>().unwrap(), Backend::Checked);
    assert_eq!(checked(64).backend(), Backend::Checked);
    assert_ne!(checked(32), cpu());
    assert!(checked(32).to_string().starts_with("checked:0"));
}
