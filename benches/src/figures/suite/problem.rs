//! A problem with its data in place: each side can be launched on it, and checked.

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::{CudaFunction, CudaSlice};
use kernel_runtime::{Buffer, Device};
use rayon::prelude::*;

use super::case::Case;
use super::counterpart::Counterpart;
use super::input::Number;

/// The most terms that the host adds up to check one result.
const AFFORDABLE_TERMS: usize = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    /// No parameter is marked.
    Plain,
    Specialised,
    /// Specialised, with the fastest of several blocks where the kernel allows any.
    Tuned,
    /// The plain one is not launched, but compiled as it would be for that architecture.
    CompiledFor(&'static str),
}

/// Which of our variants to launch, with what `tune!` needs to know.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub variant: Variant,
    pub device: &'a Device,
    pub units: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Ours(Variant),
    Counterpart,
}

pub struct Problem<'a, T: Number> {
    /// How much work it is.
    pub units: usize,
    /// What the output holds before the launch.
    pub output: Vec<T>,
    pub reference: Reference<'a>,
    pub ours: &'a dyn Fn(Turn, &mut Buffer<T>) -> kernel_runtime::Result<()>,
    pub peer: Counterpart<'a>,
}

/// What each element of the output must be, worked out on the host in `f64`.
pub struct Reference<'a> {
    expected: &'a (dyn Fn(usize) -> f64 + Sync),
    tolerance: f64,
    terms: usize,
}

impl<'a> Reference<'a> {
    pub fn exact(expected: &'a (dyn Fn(usize) -> f64 + Sync)) -> Self {
        Self::within(0.0, expected)
    }

    pub fn within(tolerance: f64, expected: &'a (dyn Fn(usize) -> f64 + Sync)) -> Self {
        Self { expected, tolerance, terms: 1 }
    }

    /// Each element takes so many terms. Of a large output, only a sample is then worked out.
    pub fn costing(self, terms: usize) -> Self {
        Self { terms, ..self }
    }

    fn first_wrong<T: Number>(&self, found: &[T]) -> Option<usize> {
        // An odd step reaches every column of a matrix whose width is a power of two.
        let step = (found.len() * self.terms / AFFORDABLE_TERMS) | 1;
        (0..found.len()).into_par_iter().find_first(|&at| {
            let (value, is_sampled): (f64, _) = (found[at].into(), at % step == 0);
            value.is_nan() || is_sampled && (value - (self.expected)(at)).abs() > self.tolerance
        })
    }
}

pub trait Contest {
    fn units(&self) -> usize;
    /// Queues `count` launches and waits for them.
    fn run(&mut self, side: Side, count: usize) -> Result;
    /// Runs once on a fresh output, and compares that with the reference.
    fn check(&mut self, side: Side) -> Result;
}

pub struct Posed<'a, T: Number> {
    gpu: &'a Gpu,
    problem: Problem<'a, T>,
    case: &'a Case,
    /// The counterpart, once it has been needed.
    function: Option<CudaFunction>,
    ours: Buffer<T>,
    peer: CudaSlice<u8>,
}

impl<'a, T: Number> Posed<'a, T> {
    pub fn new(gpu: &'a Gpu, case: &'a Case, problem: Problem<'a, T>) -> Result<Self> {
        let ours = gpu.device.zeros(problem.output.len())?;
        let peer = gpu.stream.alloc_zeros(size_of_val(&problem.output[..]))?;
        Ok(Self { gpu, problem, case, function: None, ours, peer })
    }

    fn load_counterpart(&self) -> Result<CudaFunction> {
        let function = self.gpu.kernel(self.case.cuda, self.case.name())?;
        let shared_bytes = self.problem.peer.config.shared_mem_bytes.cast_signed();
        if shared_bytes > 0 {
            function
                .set_attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes)?;
        }
        Ok(function)
    }
}

impl<T: Number> Contest for Posed<'_, T> {
    fn units(&self) -> usize {
        self.problem.units
    }

    fn run(&mut self, side: Side, count: usize) -> Result {
        let (Problem { ours, peer, .. }, stream) = (&self.problem, &self.gpu.stream);
        if let Side::Ours(variant) = side {
            let turn = Turn { variant, device: &self.gpu.device, units: self.problem.units };
            (0..count).try_for_each(|_| ours(turn, &mut self.ours))?;
            return Ok(self.gpu.device.synchronize()?);
        }
        let function = self.function.take().map_or_else(|| self.load_counterpart(), Ok)?;
        let function = self.function.insert(function);
        (0..count).try_for_each(|_| peer.launch(stream, function, &mut self.peer))?;
        Ok(stream.synchronize()?)
    }

    fn check(&mut self, side: Side) -> Result {
        let (mut output, stream) = (self.problem.output.clone(), &self.gpu.stream);
        if side == Side::Counterpart {
            stream.memcpy_htod(bytemuck::cast_slice::<T, u8>(&output), &mut self.peer)?;
            self.run(side, 1)?;
            stream.memcpy_dtoh(&self.peer, bytemuck::cast_slice_mut::<T, u8>(&mut output))?;
            stream.synchronize()?;
        } else {
            self.ours.copy_from_slice(&output)?;
            self.run(side, 1)?;
            self.ours.copy_to_slice(&mut output)?;
        }
        let reference = &self.problem.reference;
        reference.first_wrong(&output).map_or(Ok(()), |at| {
            let (found, expected): (f64, _) = (output[at].into(), (reference.expected)(at));
            Err(format!("{side:?} gave {found} at {at}, and not {expected}").into())
        })
    }
}
