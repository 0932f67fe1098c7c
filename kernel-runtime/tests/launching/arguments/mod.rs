//! Each kind of argument reaches a kernel as the host meant it.
// What the macros write must be as clean as what a careful user does.
#![warn(clippy::pedantic)]
#![allow(clippy::float_cmp, clippy::cast_possible_truncation, clippy::cast_sign_loss)]
#![allow(clippy::cast_lossless)]

mod chunks;
mod dynamic;
mod elements;
mod naming;
mod optional;
mod structs;
mod values;
mod views;

use crate::common;
use kernel_runtime::{Buffer, Element};

fn upload<T: Element>(values: &[T]) -> Buffer<T> {
    common::device().upload(values).unwrap()
}

fn zeros<T: Element>(len: usize) -> Buffer<T> {
    common::device().zeros(len).unwrap()
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn generic_kernels_compile() {
    let kernels =
        [values::instances(), structs::instances(), views::instances(), chunks::instances()];
    common::assert_both_compile(&kernels.concat());
}
