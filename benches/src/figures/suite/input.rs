//! Data that the host and both sides each have a copy of.

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::CudaSlice;
use kernel_runtime::{Buffer, Element};

use super::counterpart::Argument;

pub trait Number: Element + Into<f64> + Send + Sync {}

impl<T: Element + Into<f64> + Send + Sync> Number for T {}

pub struct Input<T: Number> {
    pub host: Vec<T>,
    pub ours: Buffer<T>,
    peer: CudaSlice<u8>,
}

impl<T: Number> Input<T> {
    pub fn new(gpu: &Gpu, host: Vec<T>) -> Result<Self> {
        let peer = gpu.stream.clone_htod(bytemuck::cast_slice::<T, u8>(&host))?;
        gpu.stream.synchronize()?;
        Ok(Self { ours: gpu.device.upload(&host)?, peer, host })
    }

    pub fn peer(&self) -> Argument<'_> {
        Argument::Input(&self.peer)
    }

    pub fn at(&self, index: usize) -> f64 {
        self.host[index].into()
    }

    /// One element of the product of this matrix and another, of `k` rows and `n` columns.
    pub fn times(&self, other: &Self, [n, k]: [usize; 2], at: usize) -> f64 {
        (0..k).map(|term| self.at(at / n * k + term) * other.at(term * n + at % n)).sum()
    }
}
