//! The CPU as a device, with and without checks, for each width of warp.

use crate::backend::Engine;
use crate::device::DeviceState;
use crate::launch::Limits;
use crate::{Backend, Device, Unavailable};
use once_cell::sync::Lazy;

const VARIABLE: &str = "GPU_KERNEL_CPU_WARP_SIZE";
const WARP_SIZES: [usize; 2] = [32, 64];

/// The device whose warps are as wide as the environment says.
pub(crate) fn device(backend: Backend) -> Result<Device, Unavailable> {
    static SETTING: Lazy<String> =
        Lazy::new(|| std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().into_owned());
    let width = match SETTING.trim() {
        "" => Some(WARP_SIZES[0]),
        text => text.parse().ok(),
    };
    width.and_then(|width| device_of_width(backend, width)).ok_or_else(|| {
        let reason = format!("{VARIABLE} is {:?}", *SETTING);
        Unavailable::misconfigured(backend, reason, "set it to 32 or 64, or unset it")
    })
}

pub(crate) fn device_of_width(backend: Backend, warp_size: usize) -> Option<Device> {
    static STATES: Lazy<[[DeviceState; 2]; 2]> = Lazy::new(|| {
        [Backend::Cpu, Backend::Checked].map(|backend| {
            std::array::from_fn(|ordinal| DeviceState {
                backend,
                ordinal,
                name: format!("{} CPU{}", std::env::consts::ARCH, ["", ", 64 lanes"][ordinal]),
                warp_size: WARP_SIZES[ordinal],
                limits: Limits::PORTABLE,
                engine: Engine::Cpu,
            })
        })
    });
    let mut states = STATES.iter().flatten();
    states.find(|state| state.backend == backend && state.warp_size == warp_size).map(Device)
}
