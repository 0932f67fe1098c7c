//! A launch that has passed the checks that all backends share.

use super::arguments::MAX_PIECES;
use super::{Arguments, Geometry, MAX_BLOCK_BYTES, Sizes, Target, refuse};
use crate::backend::{checked, cpu, gpu};
use crate::divert::{self, Work};
use crate::link::Sample;
use crate::memory::{Poison, spread};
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
    pub fn run(&self) -> Result<()> {
        let Self { kernel, device, ref geometry, arguments, stream } = *self;
        let Some(context) = device.on_gpu() else { return self.run_on_cpu() };
        let sizes = &Sizes::of(kernel, geometry);
        context.launch(&gpu::Order { kernel, device, sizes, arguments, stream })
    }

    fn run_on_cpu(&self) -> Result<()> {
        let Self { kernel, device, geometry, arguments, .. } = *self;
        arguments.buffers().for_each(|(span, access)| span.announce(access));
        let launch =
            if device.backend() == Backend::Checked { checked::launch } else { cpu::launch };
        // It could wait for ever for a lock that the panic left held.
        let is_hopeless =
            kernel.may_spin_on_cpu() && arguments.touches().any(|it| it.poison().is_some());
        let outcome = if is_hopeless {
            Ok(())
        } else {
            launch(kernel, geometry, device.warp_size(), arguments)
        };
        let panic = outcome.as_ref().err().filter(|error| error.panic().is_some());
        spread(arguments.touches(), panic.cloned().map(Poison::new).as_ref());
        outcome
    }
}

pub(super) fn submit(
    kernel: Kernel,
    sizes: &Sizes,
    arguments: &Arguments<'_>,
    target: &Target<'_>,
) -> Result<()> {
    let (device, stream) = (&device_for(kernel, arguments, target)?, target.stream);
    let order = gpu::Order { kernel, device, sizes, arguments, stream };
    match device.on_gpu() {
        // It checks the sizes itself, unless it has just seen them.
        Some(context) if !divert::is_active() => context.launch(&order),
        _ => check_and_submit(&order),
    }
}

#[inline(never)]
fn check_and_submit(order: &gpu::Order<'_>) -> Result<()> {
    let gpu::Order { kernel, device, sizes, arguments, stream } = *order;
    match sizes.fit(kernel, device)? {
        Some(geometry) => {
            Work::Launch(&Request { kernel, device, geometry, arguments, stream }).submit()
        }
        None => device.on_gpu().map_or(Ok(()), gpu::Context::check),
    }
}

pub(super) fn variant(
    kernel: Kernel,
    sizes: &Sizes,
    arguments: &Arguments<'_>,
    target: &Target<'_>,
) -> Result<Variant> {
    let device = device_for(kernel, arguments, target)?;
    let geometry = sizes.fit(kernel, &device)?;
    let geometry =
        geometry.ok_or_else(|| refuse(kernel, "its grid is empty, so no code would run"))?;
    let parameters = gpu::encoded(arguments);
    let (parameters, warp_size) = (bytemuck::cast_slice(&parameters), device.warp_size() as u32);
    Variant::of(kernel, &Sample { parameters, geometry, warp_size })
}

/// Checks the arguments, and gives the device that they are for.
#[inline(always)]
fn device_for(kernel: Kernel, arguments: &Arguments<'_>, target: &Target<'_>) -> Result<Device> {
    if arguments.excess > 0 || arguments.block_bytes() > MAX_BLOCK_BYTES {
        return Err(too_large(kernel, arguments));
    }
    let device = target.choose_device(kernel, arguments)?;
    if !arguments.host_atomics.is_empty() && device.backend() == Backend::Hip {
        check_pinned_atomics(kernel, arguments)?;
    }
    Ok(device)
}

#[cold]
fn check_pinned_atomics(kernel: Kernel, arguments: &Arguments<'_>) -> Result<()> {
    let [_, universal] = kernel.standard()?;
    let lost = universal.program.device_atomics.methods_shared_with(arguments.host_atomics);
    lost.map_or(Ok(()), |methods| {
        let why = format_args!(
            "it is given atomics in pinned memory, where AMD's GPUs lose its {methods}: \
             pass a `Buffer` and copy that, or use `fetch_update`"
        );
        Err(refuse(kernel, why))
    })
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
