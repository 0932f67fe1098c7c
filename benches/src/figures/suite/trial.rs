//! One case at one size: what a kernel's file uses to make its data and pose its problem.

use std::ops::Range;

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
use fastrand::Rng;
use kernel_runtime::f16;

use super::case::{Case, Size};
use super::input::{Input, Number};
use super::problem::{Contest, Posed, Problem};

type Judge<'a> = &'a mut dyn FnMut(&mut dyn Contest) -> Result;

pub struct Trial<'a> {
    gpu: &'a Gpu,
    case: &'a Case,
    size: Size,
    judge: Judge<'a>,
    random: Rng,
}

impl<'a> Trial<'a> {
    pub fn new(gpu: &'a Gpu, case: &'a Case, size: Size, judge: Judge<'a>) -> Self {
        Self { gpu, case, size, judge, random: Rng::with_seed(1) }
    }

    pub fn shape<const N: usize>(&self) -> [usize; N] {
        self.case.shape(self.size).try_into().expect("all of a case's shapes are as long")
    }

    /// The blocks of 256 threads for a grid-stride loop: as many as can be resident at once.
    pub fn striding_blocks(&self, len: usize) -> Result<usize> {
        let multiprocessors =
            self.gpu.stream.context().attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
        let is_sample = matches!(self.size, Size::Traced | Size::Tiny);
        Ok(len.div_ceil(256).min(if is_sample { 2 } else { 8 * multiprocessors as usize }))
    }

    pub fn input<T: Number>(&self, values: Vec<T>) -> Result<Input<T>> {
        Input::new(self.gpu, values)
    }

    pub fn random<T: Number>(
        &mut self,
        len: usize,
        draw: impl Fn(&mut Rng) -> T,
    ) -> Result<Input<T>> {
        let values = (0..len).map(|_| draw(&mut self.random)).collect();
        self.input(values)
    }

    pub fn reals(&mut self, len: usize, range: Range<f32>) -> Result<Input<f32>> {
        self.random(len, |random| range.start + (range.end - range.start) * random.f32())
    }

    /// Small ones, whose sums and products are exact in any order.
    pub fn whole_numbers(&mut self, len: usize) -> Result<Input<f32>> {
        self.random(len, |random| random.i8(-4..=4).into())
    }

    pub fn whole_halves(&mut self, len: usize) -> Result<Input<f16>> {
        self.random(len, |random| random.i8(-4..=4).into())
    }

    pub fn run<T: Number>(&mut self, problem: Problem<T>) -> Result {
        (self.judge)(&mut Posed::new(self.gpu, self.case, problem)?)
    }
}
