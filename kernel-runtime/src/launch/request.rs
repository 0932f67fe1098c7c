//! A launch that has passed the checks that all backends share.

use super::arguments::MAX_PIECES;
use super::geometry::GridSize;
use super::{Arguments, BlockSize, Geometry, MAX_BLOCK_BYTES, Target, automatic, refuse, support};
use crate::backend::{Engine, checked, cpu, gpu};
use crate::divert::{self, Work};
use crate::link::Sample;
use crate::{Backend, Device, Error, Kernel, Result, Stream, Variant};

/// Its grid is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub kernel: Kernel,
    pub device: &'a Device,
    pub geometry: Geometry,
    pub arguments: &'a Arguments<'a>,
    pub stream: Option<&'a Stream>,
}

impl Request<'_> {
    /// Queues it, whether or not the thread's work is diverted.
    #[inline(always)]
    pub fn run(&self) -> Result<()> {
        match &self.device.0.engine {
            Engine::Gpu(context) => context.launch(self),
            Engine::Cpu => self.run_on_cpu(),
        }
    }

    fn run_on_cpu(&self) -> Result<()> {
        let Self { kernel, device, geometry, arguments, .. } = *self;
        arguments.buffers().for_each(|(span, access)| span.announce(access));
        let launch =
            if device.backend() == Backend::Checked { checked::launch } else { cpu::launch };
        launch(kernel, geometry, device.warp_size(), arguments)
    }
}

pub(super) fn submit(
    kernel: Kernel,
    grid: &GridSize,
    block: &BlockSize,
    arguments: &Arguments<'_>,
    target: &Target<'_>,
) -> Result<()> {
    let (device, geometry) = check(kernel, grid, block, arguments, target)?;
    let Some(geometry) = geometry else {
        return device.on_gpu().map_or(Ok(()), gpu::Context::check);
    };
    let request = Request { kernel, device: &device, geometry, arguments, stream: target.stream };
    if divert::is_active() { Work::Launch(&request).submit() } else { request.run() }
}

pub(super) fn variant(
    kernel: Kernel,
    grid: &GridSize,
    block: &BlockSize,
    arguments: &Arguments<'_>,
    target: &Target<'_>,
) -> Result<Variant> {
    let (_, geometry) = check(kernel, grid, block, arguments, target)?;
    let geometry =
        geometry.ok_or_else(|| refuse(kernel, "its grid is empty, so no code would run"))?;
    let parameters = gpu::encoded(arguments);
    Variant::of(kernel, &Sample { parameters: bytemuck::cast_slice(&parameters), geometry })
}

/// Gives no geometry for an empty grid.
#[inline(always)]
fn check(
    kernel: Kernel,
    grid: &GridSize,
    block: &BlockSize,
    arguments: &Arguments<'_>,
    target: &Target<'_>,
) -> Result<(Device, Option<Geometry>)> {
    if arguments.excess > 0 || arguments.block_bytes() > MAX_BLOCK_BYTES {
        return Err(too_large(kernel, arguments));
    }
    let device = target.choose_device(kernel, arguments)?;
    let shared_bytes = support::shared_bytes(&device, kernel, block.shared_bytes)?;
    let threads = match block.threads {
        Some(threads) => threads,
        None => automatic::block(&device, kernel, grid, shared_bytes)?,
    };
    let geometry = Geometry::new(grid, &threads, shared_bytes, &device.0.limits)
        .map_err(|why| refuse(kernel, why))?;
    geometry.iter().try_for_each(|geometry| support::check_block(kernel, geometry.block))?;
    Ok((device, geometry))
}

#[cold]
fn too_large(kernel: Kernel, arguments: &Arguments<'_>) -> Error {
    let (count, bytes) = (MAX_PIECES + arguments.excess, arguments.block_bytes());
    let why = match arguments.excess {
        0 => format!(
            "its arguments take {bytes} bytes, and the limit is {MAX_BLOCK_BYTES}: \
             pass the large ones in a buffer"
        ),
        _ => format!(
            "its arguments hold {count} buffers and values, and the limit is {MAX_PIECES}: \
             gather the values in a struct that has no slices"
        ),
    };
    refuse(kernel, why)
}
