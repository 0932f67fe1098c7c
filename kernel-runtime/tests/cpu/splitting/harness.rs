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

/// It is not `Copy`.
#[gpu_device]
pub struct Token(pub u32);

#[gpu_device]
pub fn spend(token: Token) -> u32 {
    token.0
}

#[gpu_device]
pub fn fail() -> ! {
    panic!("no block comes here")
}

type Launch<'a> = &'a dyn Fn((usize, usize), &Buffer<u32>, &mut Buffer<u32>) -> Result<()>;

fn outcome(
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

/// Checks that a split kernel returns or panics just as on `Checked`, and gives that outcome.
#[track_caller]
pub fn ends_alike(
    kernel: Kernel,
    shape: (usize, usize),
    launch: Launch,
) -> Result<Vec<u32>, String> {
    let [ours, expected] = [Backend::Cpu, Backend::Checked]
        .map(|backend| outcome(backend, 32, shape, launch).map_err(|error| error.to_string()));
    assert_eq!(ours, expected);
    assert_eq!(kernel.cpu_path(), Some(CpuPath::Split), "{kernel:?}");
    ours
}

/// A test for each kernel, which takes an input and an output, that it goes by `$path`.
macro_rules! kernels {
    ($path:expr, $shapes:expr; $($(#[$attribute:meta])* fn $name:ident $inputs:tt $body:block)*) => {$(
        #[test]
        fn $name() {
            #[gpu_kernel] $(#[$attribute])* fn $name $inputs $body
            $crate::splitting::harness::compare(kernel!($name), $path, $shapes, &|shape, x, out| {
                launch!($name, $crate::splitting::harness::BLOCKS, shape, (x, out))
            });
        }
    )*};
}
pub(crate) use kernels;
