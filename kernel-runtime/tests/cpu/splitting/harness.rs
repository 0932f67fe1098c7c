//! Runs a kernel on both CPU backends, in blocks of several shapes.

use kernel_runtime::prelude::*;
use kernel_runtime::{CpuPath, Kernel, Result};

pub const BLOCKS: usize = 3;
/// A whole number of warps, one that is not, and rows that are narrower than a warp.
pub const SHAPES: [(usize, usize); 3] = [(128, 1), (75, 1), (12, 7)];

/// A thread's number in its block, and how many threads that has.
#[gpu_device]
pub fn place() -> (usize, usize) {
    (thread_idx().y * block_dim().x + thread_idx().x, block_dim().x * block_dim().y)
}

/// Its number in the launch.
#[gpu_device]
pub fn number() -> usize {
    block_idx().x * place().1 + place().0
}

pub type Launch<'a> = &'a dyn Fn((usize, usize), &Buffer<u32>, &mut Buffer<u32>) -> Result<()>;

pub fn outcome(
    backend: Backend,
    width: usize,
    shape: (usize, usize),
    launch: Launch,
) -> Result<Vec<u32>> {
    let device = Device::select(&[backend])?.with_warp_size(width)?;
    let input = Vec::from_iter((0..4096_u32).map(|index| index.wrapping_mul(2_654_435_761) >> 22));
    let mut output = device.zeros(BLOCKS * shape.0 * shape.1)?;
    launch(shape, &device.upload(&input)?, &mut output)?;
    output.to_vec()
}

#[track_caller]
pub fn compare(kernel: Kernel, path: CpuPath, shapes: &[(usize, usize)], launch: Launch) {
    for (&shape, width) in shapes.iter().flat_map(|shape| [(shape, 32), (shape, 64)]) {
        let [ours, expected] = [Backend::Cpu, Backend::Checked].map(|backend| {
            outcome(backend, width, shape, launch)
                .unwrap_or_else(|error| panic!("{backend:?}: {error}"))
        });
        assert!(expected.iter().any(|&value| value != 0), "{kernel:?} wrote nothing");
        assert_eq!(ours, expected, "{kernel:?} in blocks of {shape:?}, with {width} lanes");
    }
    assert_eq!(kernel.cpu_path(), Some(path), "{kernel:?}");
}

/// Declares kernels that take an input and an output, and a test that each goes by `$path`.
macro_rules! kernels {
    ($path:expr, $shapes:expr; $($(#[$attribute:meta])* fn $name:ident $inputs:tt $body:block)*) => {
        $(#[gpu_kernel] $(#[$attribute])* fn $name $inputs $body)*

        mod agrees {
            use super::*;
            $(#[test] fn $name() {
                $crate::splitting::harness::compare(kernel!(super::$name), $path, $shapes, &|shape, x, out| {
                    launch!(super::$name, $crate::splitting::harness::BLOCKS, shape, (x, out))
                });
            })*
        }
    };
}
pub(crate) use kernels;
