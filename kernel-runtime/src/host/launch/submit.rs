//! Checks a launch's arguments, and hands it to its device or to whatever intercepts it.

use super::Target;
use crate::backend::{Arguments, MAX_BLOCK_BYTES, MAX_PIECES, Sizes, UncheckedLaunch, refuse};
use crate::host::intercept::{self, Work};
use crate::{Device, Error, Kernel, Result, Variant};
use kernel_compiler::abi::Sample;

pub(super) fn submit(
    kernel: Kernel,
    sizes: &Sizes,
    arguments: &Arguments<'_>,
    target: &Target<'_>,
) -> Result<()> {
    let (device, stream) = (&device_for(kernel, arguments, target)?, target.stream);
    let launch = UncheckedLaunch { kernel, device, sizes, arguments, stream };
    if intercept::is_active() {
        launch.checked(|it| Work::Launch(it).submit())
    } else {
        launch.run()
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
    let parameters = arguments.encoded();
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
    if !arguments.host_atomics.is_empty() {
        device.check_pinned_atomics(kernel, arguments)?;
    }
    Ok(device)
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
