//! Every form that a kernel's signature and a `launch!` can take, under the strictest lints.
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic, unused_qualifications, unused_lifetimes)]

use crate::common;
use kernel_runtime::prelude::*;

fn output(len: usize) -> Buffer<f32> {
    Device::best().unwrap().zeros(len).unwrap()
}

#[gpu_kernel]
fn store(value: f32, out: &mut [f32]) {
    out[0] = value;
}

#[gpu_kernel]
fn copy_first(input: &[f32], out: &mut [f32]) {
    out[0] = input[0];
}

#[test]
fn arguments_infer_and_reborrow_as_in_a_call() {
    fn twice(first: &mut Buffer<f32>, second: &mut Buffer<f32>) {
        launch!(store, cover(first.len()), 1, (1.5, first)).unwrap();
        launch!(copy_first, 1, 1, (first, second)).unwrap();
        launch!(store, 1, 1, (2.5, first),).unwrap();
    }
    let (mut first, mut second) = (output(1), Box::new(output(1)));
    twice(&mut first, &mut second);
    assert_eq!(first.to_vec().unwrap(), [2.5]);
    assert_eq!(second.to_vec().unwrap(), [1.5]);
}

#[gpu_kernel]
fn mark(out: &mut [f32]) {
    out[0] = 1.0;
}

#[test]
fn the_grid_can_measure_a_buffer_that_the_kernel_writes() {
    let mut out = output(1);
    launch!(mark, cover(out.len()), out.len(), (&mut out,)).unwrap();
    launch!(mark, 1, 1, (&mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1.0]);
}

#[gpu_kernel]
fn divide(dividend: u32, divisor: u32) {
    let _ = dividend / divisor;
}

#[gpu_kernel]
fn nothing() {}

#[test]
fn a_kernel_without_buffers_runs_on_the_best_device_or_the_one_given() {
    let (best, cpu) = (Device::best().unwrap(), Device::select(&[Backend::Cpu]).unwrap());
    launch!(nothing, 1, 1, ()).and_then(|()| best.synchronize()).unwrap();
    launch!(divide, 1, 1, (1, 0)).and_then(|()| best.synchronize()).unwrap_err();
    launch!(divide, 1, 1, (1, 0), device = &cpu).unwrap_err();
    launch!(divide, 1, 1, (2, 2), device = &cpu).unwrap();
}

/// A doc comment.
#[gpu_kernel]
#[cfg(test)]
#[allow(clippy::needless_lifetimes, clippy::elidable_lifetime_names)]
#[expect(non_snake_case)]
pub fn patterns<'a, 'b: 'a>(mut Total: f32, _: u8, _unused: u64, x: &'a [f32], out: &'b mut [f32]) {
    Total += x[0];
    out[0] = Total;
}

#[gpu_kernel]
#[cfg(not(test))]
fn patterns() {}

#[test]
fn parameters_can_be_mutable_ignored_or_have_lifetimes() {
    let (x, mut out) = (Device::best().unwrap().upload(&[2.0]).unwrap(), output(1));
    launch!(patterns, 1, 1, (1.0, 7, 8, &x, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [3.0]);
    let params: Vec<String> = kernel!(patterns).params().iter().map(ToString::to_string).collect();
    assert_eq!(
        params,
        ["Total: f32", "_: u8", "_unused: u64", "x: &'a [f32]", "out: &'b mut [f32]"]
    );
}

#[gpu_kernel]
fn grid(grid: f32, block: f32, device: f32, r#fn: f32, launch: &mut [f32]) {
    launch[0] = grid + block + device + r#fn;
}

#[test]
fn names_do_not_clash_with_the_macros() {
    let (block, device, mut arguments) = (1, 4.0, output(1));
    launch!(grid, block, block, (1.0, 2.0, device, 8.0, &mut arguments)).unwrap();
    assert_eq!(arguments.to_vec().unwrap(), [15.0]);
    assert_eq!(kernel!(grid).params()[3].name(), "fn");
}

#[gpu_kernel]
fn cells(out: &[DeviceCell<f32>]) {
    out[0] = 4.0;
}

#[test]
fn a_slice_of_cells_is_an_output() {
    let mut out = output(1);
    launch!(cells, 1, 1, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [4.0]);
    assert!(kernel!(cells).params()[0].is_mutable());
}

#[gpu_kernel]
fn count<T, const INDEX: usize>(_value: T, values: &[T], out: &mut [f32])
where
    T: Copy,
{
    if values.len() == 2 {
        out[INDEX] = 1.0;
    }
}

#[test]
fn generic_kernels_infer_or_take_their_arguments() {
    let device = Device::best().unwrap();
    let (bytes, wide) = (device.zeros::<u8>(2).unwrap(), device.zeros::<f64>(2).unwrap());
    let mut out = output(3);
    launch!(count::<u8, 0>, 1, 1, (1, &bytes, &mut out)).unwrap();
    launch!(count::<_, 2>, 1, 1, (0.5, &wide, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1.0, 0.0, 1.0]);
    assert_ne!(kernel!(count::<u8, 0>), kernel!(count::<u8, 1>));
    assert!(kernel!(count<f64, 2>).params()[1].holds::<f64>());
}

macro_rules! adder {
    ($name:ident, $first:ident: $input:ty, $output:ty) => {
        // `$first` is spelt `x` too, and is another variable.
        #[gpu_kernel]
        fn $name($first: $input, x: f32, out: $output) {
            out[0] = $first[0] - x;
        }
    };
}
adder!(subtract, x: &[f32], &mut [f32]);

macro_rules! once {
    ($kernel:path, $arguments:expr) => {
        launch!($kernel, 1, 1, $arguments)
    };
}

#[test]
fn kernels_and_launches_can_come_out_of_macros() {
    let (x, mut out) = (Device::best().unwrap().upload(&[5.0]).unwrap(), output(1));
    once!(subtract, (&x, 2.0, &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [3.0]);
}

macro_rules! widest {
    ($($name:ident: $type:ty = $value:expr),*) => {
        #[test]
        #[allow(clippy::cast_precision_loss, clippy::cast_lossless, clippy::many_single_char_names)]
        fn thirty_two_arguments_of_mixed_sizes_arrive_in_a_kernel_inside_a_function() {
            #[gpu_kernel]
            fn sum($($name: $type,)* out: &mut [f32]) {
                out[0] = (0 $(+ $name as u64)*) as f32;
            }
            let mut out = output(1);
            launch!(sum, 1, 1, ($($value,)* &mut out)).unwrap();
            assert_eq!(out.to_vec().unwrap(), [496.0]);
            assert_eq!(kernel!(sum).params().len(), 32);
        }
    };
}
widest!(
    a: u8 = 1, b: u64 = 2, c: u16 = 3, d: u32 = 4, e: u8 = 5, f: u16 = 6, g: u8 = 7, h: u32 = 8,
    i: usize = 9, j: u8 = 10, k: u8 = 11, l: u8 = 12, m: u64 = 13, n: u32 = 14, o: u64 = 15,
    p: u16 = 16, q: u16 = 17, r: u16 = 18, s: u32 = 19, t: u8 = 20, u: u64 = 21, v: u8 = 22,
    w: u32 = 23, x: u32 = 24, y: u8 = 25, z: u16 = 26, aa: u64 = 27, ab: u8 = 28, ac: u32 = 29,
    ad: u16 = 30, ae: u8 = 31
);

mod exported {
    #[kernel_runtime::gpu_kernel]
    pub(crate) fn seven(out: &mut [f32]) {
        out[0] = 7.0;
    }
}

#[test]
fn a_kernel_keeps_its_visibility_and_can_be_renamed() {
    use exported::seven as renamed;
    let mut out = output(1);
    launch!(renamed, 1, 1, (&mut out,)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [7.0]);
    assert_eq!(kernel!(renamed), kernel!(exported::seven));
}

#[test]
#[ignore = "needs NVRTC and hipRTC"]
fn instances_of_a_generic_kernel_compile() {
    common::assert_both_compile(&[kernel!(count::<u8, 0>), kernel!(count::<f64, 2>)]);
}
