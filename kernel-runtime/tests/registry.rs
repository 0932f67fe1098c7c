//! Kernels as data: listing them, finding one by name, and launching it with checked arguments.

mod common;

use common::{assert_mentions, device};
use kernel_runtime::prelude::*;
use kernel_runtime::{Arg, ErrorKind, ParamKind, find_kernel, kernels};

kernel_emulator::also_on_emulator!();

const SCALE_LINE: u32 = line!() + 2;
#[gpu_kernel]
fn scale(factor: f32, x: &[f32], y: &mut [f32]) {
    y[0] = factor * x[0];
}

#[gpu_kernel]
unsafe fn trusting(out: &mut [u32]) {
    out[0] = 1;
}

#[gpu_kernel]
fn store<T>(value: T, out: &mut [T]) {
    out[0] = value;
}

mod left {
    #[kernel_runtime::gpu_kernel]
    pub fn twin() {}
}

mod right {
    #[kernel_runtime::gpu_kernel]
    pub fn twin() {}
}

#[test]
fn every_kernel_that_is_not_generic_is_listed_in_order() {
    let expected = [kernel!(scale), kernel!(trusting), kernel!(left::twin), kernel!(right::twin)];
    assert_eq!(kernels().collect::<Vec<_>>(), expected);
}

#[test]
fn a_handle_holds_the_signature_and_its_place() {
    let kernel = kernel!(scale);
    assert_eq!(kernel.to_string(), "scale(factor: f32, x: &[f32], y: &mut [f32])");
    assert_eq!(kernel.location().to_string(), format!("{}:{SCALE_LINE}:4", file!()));
    assert_eq!((kernel.module(), kernel.is_unsafe()), ("registry", false));
    let kinds: Vec<_> = kernel.params().iter().map(|param| param.kind()).collect();
    assert_eq!(kinds, [ParamKind::Value, ParamKind::Slice, ParamKind::MutSlice]);
    assert!(kernel.params().iter().all(|param| param.holds::<f32>() && !param.holds::<u32>()));
}

#[test]
fn gpu_backends_have_source_without_any_toolkit() {
    for backend in [Backend::Cuda, Backend::Hip] {
        assert_mentions(&kernel!(scale).source(backend).unwrap(), &["__global__", "scale"]);
    }
    assert_eq!(kernel!(scale).source(Backend::Cpu).unwrap_err().kind(), ErrorKind::InvalidSetting);
    assert_mentions(&kernel!(scale).compile("H100").unwrap_err(), &["H100", "sm_90"]);
}

#[test]
fn a_name_finds_one_kernel_or_lists_the_candidates() {
    assert_eq!(find_kernel("scale").unwrap(), kernel!(scale));
    assert_eq!(find_kernel("left::twin").unwrap(), kernel!(left::twin));
    assert_eq!(find_kernel(" registry::right::twin ").unwrap(), kernel!(right::twin));
    assert_mentions(&find_kernel("twin").unwrap_err(), &["several", "left::twin", "right::twin"]);
    for missing in ["cale", "store", ""] {
        let error = find_kernel(missing).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::KernelLookup);
        assert_mentions(&error, &["no kernel", "registry::scale"]);
    }
}

#[test]
fn a_kernel_found_by_name_launches_with_dynamic_arguments() {
    let (mut x, mut y) = (device().upload(&[3.0_f32]).unwrap(), device().zeros::<f32>(1).unwrap());
    // As in `launch!`, a `&mut Buffer` also fits `&[f32]`.
    let mut args = [Arg::value(&2.0_f32), (&mut x).into(), (&mut y).into()];
    find_kernel("scale").unwrap().launch(&device(), cover(1), 1, &mut args).unwrap();
    assert_eq!(y.to_vec().unwrap(), [6.0]);
}

#[test]
fn instances_of_a_generic_kernel_are_kernels_of_their_own() {
    let (mut bytes, mut wide) = (device().zeros::<u8>(1).unwrap(), device().zeros(1).unwrap());
    let mut args = [Arg::value(&7_u8), (&mut bytes).into()];
    kernel!(store::<u8>).launch(&device(), 1, 1, &mut args).unwrap();
    kernel!(store::<i8>).launch(&device(), 1, 1, &mut args).unwrap_err();
    launch!(store, 1, 1, (0.1_f64, &mut wide)).unwrap();
    assert_eq!((bytes.to_vec().unwrap(), wide.to_vec().unwrap()), (vec![7], vec![0.1]));
}

#[test]
fn each_dynamic_argument_that_does_not_fit_is_named() {
    let (x, y) = (device().zeros::<u32>(1).unwrap(), device().zeros::<f32>(1).unwrap());
    let refusal = |args: &mut [Arg]| kernel!(scale).launch(&device(), 1, 1, args).unwrap_err();
    assert_mentions(
        &refusal(&mut [Arg::value(&2.0), (&x).into(), (&y).into()]),
        &[
            "`factor` needs `f32`, but was given `f64`",
            "`x` needs `&Buffer<f32>`, but was given `&Buffer<u32>`",
            "`y` needs `&mut Buffer<f32>`, but was given `&Buffer<f32>`",
        ],
    );
    assert_mentions(
        &refusal(&mut [(&y).into(), Arg::value(&2.0_f32), Arg::value(&2.0_f32)]),
        &["`factor` needs", "`x` needs", "`y` needs"],
    );
    assert_mentions(&refusal(&mut []), &["scale(factor: f32", "takes 3", "given 0"]);
}

#[test]
fn an_unsafe_kernel_launches_only_through_an_unsafe_call() {
    let (kernel, mut out) = (find_kernel("trusting").unwrap(), device().zeros::<u32>(1).unwrap());
    let refusal = kernel.launch(&device(), 1, 1, &mut [(&mut out).into()]).unwrap_err();
    assert_mentions(&refusal, &["unsafe fn", "launch_unsafe"]);
    assert_eq!(out.to_vec().unwrap(), [0]);
    // SAFETY: the kernel asks for nothing.
    unsafe { kernel.launch_unsafe(&device(), 1, 1, &mut [(&mut out).into()]) }.unwrap();
    assert_eq!(out.to_vec().unwrap(), [1]);
}
