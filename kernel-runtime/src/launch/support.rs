//! Whether a device can run a kernel at all, and with how much shared memory.

use super::refuse;
use crate::backend::{Engine, cpu};
use crate::{Device, Error, ErrorKind, Kernel, Result};

impl Device {
    /// Says whether the device can run `kernel`. On a GPU that compiles and loads its code for a
    /// usual launch, unless that has been done.
    ///
    /// # Errors
    /// Those that a launch would give for the kernel itself: [`ErrorKind::Unsupported`] with what
    /// the device lacks, [`ErrorKind::Compile`], or the driver's refusal to load it.
    pub fn supports(&self, kernel: Kernel) -> Result<()> {
        self.meets_needs(kernel)?;
        let Engine::Gpu(context) = &self.0.engine else { return Ok(()) };
        context.check()?;
        context.load(kernel, kernel.typical()?).map(drop)
    }

    /// The part of [`supports`](Self::supports) that needs no code.
    pub(crate) fn meets_needs(&self, kernel: Kernel) -> Result<()> {
        obstacle(self, kernel).map_or(Ok(()), |why| {
            let message = format!("kernel `{}` cannot run on {self}: {why}", kernel.name());
            Err(Error::new(ErrorKind::Unsupported, message))
        })
    }

    /// The most shared memory that a block can have, static and dynamic together.
    pub fn max_shared_bytes(&self) -> usize {
        self.0.limits.shared_bytes
    }
}

fn obstacle(device: &Device, kernel: Kernel) -> Option<String> {
    let needs = kernel.needs();
    let arch = match &device.0.engine {
        Engine::Gpu(context) => Some(context.gpu.arch()),
        _ if let Some(why) = cpu::obstacle(kernel) => return Some(why),
        _ => None,
    };
    if let Some(why) = needs.missing_form(arch) {
        return Some(why);
    }
    let (bytes, most) = (needs.static_shared_bytes, device.max_shared_bytes());
    if bytes > most {
        return Some(format!(
            "its `shared!` arrays take {bytes} bytes, and the limit is {most}: make them smaller"
        ));
    }
    let sites = needs.dynamic_shared_sites.len();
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
    if dynamic.is_none() && !needs.dynamic_shared_sites.is_empty() {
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
