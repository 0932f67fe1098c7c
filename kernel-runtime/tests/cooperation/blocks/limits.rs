//! How much shared memory a launch can have.

use crate::common::{assert_mentions, device};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn both_kinds(out: &mut [u32]) {
    let mut small = shared!([u32; 4]);
    let mut large = shared!([u8]);
    let last = large.len() - 1;
    (small[3], large[0], large[last]) = (100, 20, 3);
    out[0] = small[3] + large[0] as u32 + large[last] as u32;
    out[1] = large.len() as u32;
}

#[test]
fn dynamic_memory_goes_past_48_kib_up_to_the_limit() {
    let device = device();
    let (most, mut out) = (device.max_shared_bytes(), device.zeros::<u32>(2).unwrap());
    for bytes in [49_152, most - 16, 50_000] {
        launch!(both_kinds, 1, 1, (&mut out,), shared_bytes = bytes).unwrap();
        assert_eq!(out.to_vec().unwrap(), [123, bytes as u32]);
    }
    for bytes in [most - 15, usize::MAX] {
        let error = launch!(both_kinds, 1, 1, (&mut out,), shared_bytes = bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidLaunch);
        assert_mentions(&error, &["16 bytes of static", &bytes.to_string(), &most.to_string()]);
    }
}

#[test]
fn a_dynamic_array_needs_a_size() {
    let mut out = device().zeros::<u32>(2).unwrap();
    assert_mentions(&launch!(both_kinds, 1, 1, (&mut out,)).unwrap_err(), &["`shared_bytes = n`"]);
}

#[gpu_kernel]
fn fixed<const KIB: usize>(out: &mut [u32]) {
    let mut rows = shared!([[u32; 256]; KIB]);
    rows[KIB - 1][255] = 9;
    out[0] = rows[KIB - 1][255];
}

#[test]
fn static_memory_goes_past_48_kib_up_to_the_limit() {
    let device = device();
    let mut out = device.zeros::<u32>(1).unwrap();
    device.supports(kernel!(fixed::<64>)).unwrap();
    launch!(fixed::<64>, 1, 1, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [9]);

    let asked = device.supports(kernel!(fixed::<228>)).unwrap_err();
    assert_eq!(asked.kind(), ErrorKind::Unsupported);
    assert_mentions(&asked, &["`fixed`", "233472", &device.max_shared_bytes().to_string()]);
    let launched = launch!(fixed::<228>, 1, 1, (&mut out,)).unwrap_err();
    assert_eq!(launched.to_string(), asked.to_string());
}

#[gpu_kernel]
fn two_dynamic(out: &mut [usize]) {
    out[0] = shared!([u8]).len() + shared!([u32]).len();
}

#[test]
fn a_kernel_has_one_dynamic_array() {
    assert_mentions(&device().supports(kernel!(two_dynamic)).unwrap_err(), &["2 uses", "split_at"]);
}
