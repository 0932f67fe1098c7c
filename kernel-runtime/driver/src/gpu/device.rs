//! One GPU: what it is, and how a call gets to it.

use std::ffi::c_int;

use once_cell::sync::OnceCell;

use super::{Driver, Result};
use crate::rtc::{Arch, Target};
use crate::sys::driver::*;
use crate::sys::{Call, PerVendor, text_in};
use crate::{Unavailable, Vendor};

/// A GPU. There is one value for each, which lasts as long as the process.
pub struct Gpu {
    pub(super) driver: &'static Driver,
    pub(super) device: RawDevice,
    ordinal: usize,
    name: String,
    arch: Arch,
    limits: Limits,
    /// As 1000 × major + 10 × minor, on CUDA.
    driver_version: Option<c_int>,
    /// ROCm 7.0 keeps a fill node's pattern where the arguments of later kernels overwrite it.
    pub(super) garbles_fill_nodes: bool,
    /// CUDA's primary context. It costs time and device memory, so it is made on first use.
    context: OnceCell<RawContext>,
    target: OnceCell<Target>,
}

/// The largest launch that a GPU takes, and its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub threads_per_block: u32,
    pub block: [u32; 3],
    pub grid: [u32; 3],
    /// The most that grid × block may come to in any one dimension.
    pub threads_per_dimension: u64,
    /// Of one block, once its kernel has opted in to more than the default.
    pub shared_bytes: u32,
    pub warp_size: u32,
    pub multiprocessors: u32,
    pub threads_per_multiprocessor: u32,
}

impl Gpu {
    pub(super) fn describe(driver: &'static Driver, ordinal: c_int) -> Result<Self> {
        let vendor = driver.vendor;
        // SAFETY: the pointer is to a live integer.
        let device = driver.get(|api, device| unsafe { api.device(device, ordinal) })?;
        let name = driver.get(|api, name: &mut [u8; 256]| {
            // SAFETY: the buffer has that much room.
            unsafe { api.device_name(name.as_mut_ptr().cast(), name.len() as c_int, device) }
        })?;
        let attribute = |which| {
            // SAFETY: the pointer is to a live integer.
            let value = driver.get(|api, to| unsafe { api.device_attribute(to, which, device) });
            value.map(c_int::cast_unsigned)
        };
        let limit = |which: PerVendor<DeviceAttribute>| attribute(which[vendor]);
        let limits = Limits {
            threads_per_block: limit(THREADS_PER_BLOCK)?,
            block: [limit(BLOCK_X)?, limit(BLOCK_Y)?, limit(BLOCK_Z)?],
            grid: [limit(GRID_X)?, limit(GRID_Y)?, limit(GRID_Z)?],
            threads_per_dimension: PerVendor([u64::MAX, u32::MAX.into()])[vendor],
            shared_bytes: limit(SHARED_BYTES)?,
            warp_size: limit(WARP_SIZE)?,
            multiprocessors: limit(MULTIPROCESSORS)?,
            threads_per_multiprocessor: limit(THREADS_PER_MULTIPROCESSOR)?,
        };
        // SAFETY: the pointer is to a live integer.
        let version = driver.get(|api, version| unsafe { api.version(version) })?;
        let (arch, driver_version) = match vendor {
            Vendor::Cuda => {
                let major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
                let minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
                (Arch::Sm { number: major * 10 + minor, variant: None }, Some(version))
            }
            Vendor::Hip => {
                // SAFETY: the pointer is to a live struct of the size that this symbol fills.
                let all: HipProperties =
                    driver.get(|api, all| unsafe { api.device_properties(all, device) })?;
                (Arch::gfx(&text_in(&all.gcn_arch_name)), None)
            }
        };
        Ok(Self {
            driver,
            device,
            ordinal: ordinal as usize,
            name: text_in(&name),
            arch,
            limits,
            driver_version,
            garbles_fill_nodes: vendor == Vendor::Hip
                && (70_000_000..70_100_000).contains(&version),
            context: OnceCell::new(),
            target: OnceCell::new(),
        })
    }

    pub fn vendor(&self) -> Vendor {
        self.driver.vendor
    }

    /// Its place in [`gpus`](crate::gpus).
    pub fn ordinal(&self) -> usize {
        self.ordinal
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn arch(&self) -> &Arch {
        &self.arch
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Checks that it can be used, which makes its context.
    pub fn open(&self) -> std::result::Result<(), Unavailable> {
        self.make_current().map_err(|error| {
            let reason = format!("could not open it: {error}");
            let help = "check whether another process holds the GPU or all of its memory";
            Unavailable::new(self.vendor(), reason, Vec::new(), help.into()).despite(&self.name)
        })
    }

    /// As 1000 × major + 10 × minor, on CUDA.
    pub fn driver_version(&self) -> Option<i32> {
        self.driver_version
    }

    /// Its compiler, if that has been looked for and found.
    pub fn known_target(&self) -> Option<&Target> {
        self.target.get()
    }

    /// Its compiler, which gives machine code, or PTX if the GPU is newer than NVRTC.
    pub fn target(&self) -> std::result::Result<&Target, Unavailable> {
        self.target.get_or_try_init(|| {
            Target::find(&self.arch, self.driver_version).map_err(|why| why.despite(&self.name))
        })
    }

    /// Asking what is current would cost as much as setting it, so this always sets it.
    #[inline]
    pub fn make_current(&self) -> Result<()> {
        let Self { driver, device, .. } = *self;
        driver.check(match driver.vendor {
            // SAFETY: the context is never released.
            Vendor::Cuda => unsafe { driver.api.set_context(self.context()?) },
            // SAFETY: the runtime checks the number.
            Vendor::Hip => unsafe { driver.api.set_device(device) },
        })
    }

    /// On CUDA.
    #[inline]
    pub(super) fn context(&self) -> Result<RawContext> {
        // SAFETY: the pointer is to a live handle.
        let retain = || self.driver.get(|api, to| unsafe { api.retain_context(to, self.device) });
        self.context.get_or_try_init(retain).copied()
    }

    /// Makes a call that frees something. Nobody can hear of a failure, so it gets a second try.
    pub(super) fn dispose(&self, call: impl Fn(&DriverApi) -> Call) {
        let _ = self.call(&call).or_else(|_| self.call(&call));
    }

    /// Makes a call that says whether work has finished.
    pub(super) fn query(&self, call: impl FnOnce(&DriverApi) -> Call) -> Result<bool> {
        self.enter(|driver| match call(&driver.api) {
            call if call.returned == Some(NOT_READY[driver.vendor]) => Ok(false),
            call => driver.check(call).map(|()| true),
        })
    }

    /// Makes a call with this GPU current.
    pub(super) fn call(&self, call: impl FnOnce(&DriverApi) -> Call) -> Result<()> {
        self.enter(|driver| driver.check(call(&driver.api)))
    }

    /// The same, more cheaply, for a call that only queues or describes work.
    #[inline]
    pub(super) fn call_unrelaxed(&self, call: impl FnOnce(&DriverApi) -> Call) -> Result<()> {
        self.make_current()?;
        self.driver.check(call(&self.driver.api))
    }

    /// Makes a call that answers through a pointer, with this GPU current.
    pub(super) fn get<T: bytemuck::Zeroable>(
        &self,
        call: impl FnOnce(&DriverApi, &mut T) -> Call,
    ) -> Result<T> {
        self.enter(|driver| driver.get(call))
    }

    fn enter<T>(&self, calls: impl FnOnce(&Driver) -> Result<T>) -> Result<T> {
        self.make_current()?;
        self.driver.relaxed(|| calls(self.driver))
    }
}
