//! Whether a device can run a kernel at all, and with how much shared memory.

use super::refuse;
use crate::{Device, Error, ErrorKind, Kernel, Result};
use kernel_compiler::{NativeOnly, Needs};
use kernel_driver::Arch;

impl Device {
    /// The part of [`supports`](Self::supports) that needs no machine code.
    pub(crate) fn meets_needs(&self, kernel: Kernel) -> Result<()> {
        obstacle(self, kernel).map_or(Ok(()), |why| {
            let message = format!("kernel `{}` cannot run on {self}: {why}", kernel.name());
            Err(Error::new(ErrorKind::Unsupported, message))
        })
    }
}

fn obstacle(device: &Device, kernel: Kernel) -> Option<String> {
    let needs = match device.needs_of(kernel) {
        Ok(needs) => needs,
        Err(why) => return Some(why),
    };
    let (bytes, most) = (needs.static_shared_bytes, device.max_shared_bytes());
    if bytes > most {
        return Some(format!(
            "its `shared!` arrays take {bytes} bytes, and the limit is {most}: make them smaller"
        ));
    }
    let sites = needs.dynamic_shared_arrays;
    (sites > 1).then(|| {
        format!(
            "it has {sites} uses of `shared!([T])`, and a launch can size only one: \
             give the others a length, or divide one with `split_at`"
        )
    })
}

/// Checks that the launch can have `dynamic` bytes, and gives all the shared memory of a block.
#[inline]
pub(super) fn shared_bytes(device: &Device, kernel: Kernel, dynamic: Option<usize>) -> Result<u32> {
    device.meets_needs(kernel)?;
    let needs = kernel.needs();
    if dynamic.is_none() && needs.dynamic_shared_arrays > 0 {
        return Err(refuse(
            kernel,
            "its `shared!([T])` has no size: add `shared_bytes = n` to `launch!`, \
             or pass `with_shared_bytes(block, n)` to `Kernel::launch`",
        ));
    }
    let (fixed, dynamic) = (needs.static_shared_bytes, dynamic.unwrap_or(0));
    let most = device.max_shared_bytes();
    if dynamic > most - fixed {
        return Err(refuse(
            kernel,
            format_args!(
                "it has {fixed} bytes of static shared memory and was given {dynamic} of dynamic, \
                 and the limit for both on {device} is {most}"
            ),
        ));
    }
    Ok((fixed + dynamic) as u32)
}

/// Checks a block against the kernel's `max_threads`.
#[inline]
pub(super) fn check_block(kernel: Kernel, block: [u32; 3]) -> Result<()> {
    let threads = block.iter().product::<u32>() as usize;
    match kernel.0.options.max_threads {
        Some(most) if threads > most.get() => Err(refuse(
            kernel,
            format_args!(
                "its blocks have {threads} threads, and it is marked `max_threads = {most}`: \
                 launch smaller blocks, or raise the bound"
            ),
        )),
        _ => Ok(()),
    }
}

/// Why a GPU, or for `None` the CPU, cannot run a function of the kernel's that has no fallback.
#[inline]
pub(crate) fn missing_form(needs: &Needs, arch: Option<&Arch>) -> Option<String> {
    needs.without_fallback.iter().find_map(|native| lack_of(native, arch))
}

fn lack_of(function: &NativeOnly, arch: Option<&Arch>) -> Option<String> {
    let lack = match (arch, function.min_sm) {
        (None, _) => "has no body in Rust: give it one".into(),
        (Some(Arch::Gfx(_)), _) if !function.has_hip => {
            "has no form for AMD: give it `hip = \"…\"`, or a body in Rust".into()
        }
        (Some(Arch::Sm { .. }), None) => {
            "has no form for NVIDIA: give it `ptx = \"…\"` or `cuda = \"…\"`, or a body in Rust"
                .into()
        }
        (Some(Arch::Sm { number, .. }), Some(oldest)) if *number < oldest => {
            format!("needs sm_{oldest} or later: give it a body in Rust for older GPUs")
        }
        _ => return None,
    };
    Some(format!("it calls `{}`, which {lack}", function.name))
}
