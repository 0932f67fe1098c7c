//! Which of a vendor's GPUs can run kernels, and what there is to say about each.

use crate::Unavailable;
use crate::jit::machine_code::{self, shipped};
use kernel_driver::{Gpu, Vendor};

/// The first GPU that there is code for and that can be opened, or else why the first GPU is not.
pub(crate) fn first_ready(vendor: Vendor) -> Result<&'static Gpu, Unavailable> {
    let gpus = kernel_driver::gpus(vendor)?;
    let ready = |gpu| machine_code::check_supply(gpu).and_then(|()| gpu.open()).map(|()| gpu);
    ready(&gpus[0]).or_else(|why| gpus[1..].iter().find_map(|gpu| ready(gpu).ok()).ok_or(why))
}

pub(crate) fn describe(gpu: &Gpu) -> String {
    let (vendor, ordinal, name, arch) =
        (gpu.vendor().name(), gpu.ordinal(), gpu.name(), gpu.arch());
    let (count, warp) = (gpu.limits().multiprocessors, gpu.limits().warp_size);
    let exported = if shipped::serves(gpu) { "has exported code; " } else { "" };
    let compiler = match gpu.target() {
        Ok(target) => format!("{} compiles to {}", target.title(), target.format().output),
        Err(why) => format!("nothing compiles for it: {}", why.help()),
    };
    format!(
        "{vendor}:{ordinal} ({name}), {arch}, {count} multiprocessors, warps of {warp}\n    \
         {exported}{compiler}"
    )
}
