//! Halves as elements, arguments, fields and constants, and in generic code.

use crate::common::{assert_mentions, device, failure};
use kernel_runtime::prelude::*;

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
struct Block {
    scale: f16,
    offset: bf16,
}

const WEIGHTS: [f16; 2] = [f16::from_f32_const(0.5), f16::from_f32_const(-3.0)];

#[gpu_kernel]
fn blend(gain: f16, extra: Block, x: &[f16], blocks: &mut [Block], y: &mut [bf16]) {
    let i = global_idx().x;
    blocks[i].scale += gain * x[i] * WEIGHTS[i];
    y[i] -= extra.offset;
    assert!(gain > extra.scale, "{gain} is not above {:?}", extra.scale);
}

#[test]
fn elements_arguments_and_constants() {
    let block =
        |scale, offset| Block { scale: f16::from_f32(scale), offset: bf16::from_f32(offset) };
    let x = device().upload(&[4.0, 5.0].map(f16::from_f32)).unwrap();
    let mut blocks = device().upload(&[block(1.0, 7.0); 2]).unwrap();
    let mut y = device().zeros::<bf16>(2).unwrap();
    let gain = f16::from_f32(2.0);
    launch!(blend, 1, 2, (gain, block(0.0, 1.5), &x, &mut blocks, &mut y)).unwrap();
    assert_eq!(blocks.to_vec().unwrap(), [block(5.0, 7.0), block(-29.0, 7.0)]);
    assert_eq!(y.to_vec().unwrap(), [bf16::from_f32(-1.5); 2]);

    let error = failure(launch!(blend, 1, 2, (gain, block(2.25, 0.0), &x, &mut blocks, &mut y)));
    assert_mentions(&error, &["2 is not above 2.25"]);
}

/// Its methods have the names of inherent ones.
#[gpu_device]
trait Stored: Copy {
    fn to_f32(self) -> f32;
    fn from_f32(value: f32) -> Self;
}

#[gpu_device]
impl Stored for f16 {
    fn to_f32(self) -> f32 {
        self.to_f32() + 100.0
    }

    fn from_f32(value: f32) -> Self {
        half::f16::from_f32(value)
    }
}

#[gpu_device]
fn squared<T: Stored + std::ops::Mul<Output = T>>(value: T) -> T {
    T::from_f32((value * value).to_f32())
}

#[gpu_kernel]
fn generic(x: &[f16], y: &mut [f32]) {
    y[0] = squared(x[0]).to_f32();
    y[1] = x.iter().copied().map(f16::to_f32).sum();
    y[2] = warp::sum(x[thread_idx().x]).into();
}

#[test]
fn generic_code_and_traits_with_the_same_names() {
    let x = device().upload(&[3.0, 4.0].map(f16::from_f32)).unwrap();
    let mut y = device().zeros::<f32>(3).unwrap();
    launch!(generic, 1, 2, (&x, &mut y)).unwrap();
    assert_eq!(y.to_vec().unwrap(), [109.0, 7.0, 7.0]);
}
