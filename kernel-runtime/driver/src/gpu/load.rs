//! Picks a vendor's driver, once for the process.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Driver, Gpu, Result};
use crate::search::{DRIVER, Found, Search};
use crate::sys::PerVendor;
use crate::sys::driver::{CUDA_ERROR_STUB_LIBRARY, DriverApi, NO_DEVICE};
use crate::{Unavailable, Vendor};

type Loaded = std::result::Result<Vec<Gpu>, Unavailable>;

const HELP: PerVendor<&str> = PerVendor([
    "with an NVIDIA GPU, install its driver (version 525 or later)",
    "with an AMD GPU, install ROCm 6 or 7",
]);

const NO_GPU_HELP: PerVendor<&str> = PerVendor([
    "check that `nvidia-smi` lists a GPU, and that CUDA_VISIBLE_DEVICES does not hide it",
    "check that `rocminfo` lists a GPU, and that HIP_VISIBLE_DEVICES does not hide it",
]);

/// The driver that has answered, and its file.
static STARTED: PerVendor<OnceLock<(&Driver, PathBuf)>> =
    PerVendor([OnceLock::new(), OnceLock::new()]);

static WANTS_AUDITS: AtomicBool = AtomicBool::new(false);

/// Whether the driver is the test emulator, and is set to check proofs. No vendor's can ask for that.
pub fn wants_audits() -> bool {
    WANTS_AUDITS.load(Relaxed)
}

/// The version and path of the driver that [`gpus`] has found, with a GPU or not.
pub fn describe_driver(vendor: Vendor) -> Option<String> {
    let (driver, file) = STARTED[vendor].get()?;
    // SAFETY: the pointer is to a live integer.
    let version = driver.get(|api, version| unsafe { api.version(version) }).map(|number| {
        // The minor version is in tens for CUDA, and in hundreds of thousands for HIP.
        let number = number / PerVendor([10, 100_000])[vendor];
        format!(" {}.{}", number / 100, number % 100)
    });
    Some(format!("{}{} ({})", DRIVER[vendor].title, version.unwrap_or_default(), file.display()))
}

pub fn gpus(vendor: Vendor) -> std::result::Result<&'static [Gpu], Unavailable> {
    static LOADED: PerVendor<OnceLock<Loaded>> = PerVendor([OnceLock::new(), OnceLock::new()]);
    LOADED[vendor].get_or_init(|| load(vendor)).as_deref().map_err(Unavailable::clone)
}

fn load(vendor: Vendor) -> Loaded {
    let mut search = Search::new(&DRIVER[vendor]);
    while let Some(found) = search.next() {
        let path = found.path.clone();
        match start(vendor, found) {
            Ok(gpus) if gpus.is_empty() => {
                // A working driver has answered, and a second one in the process would clash.
                let reason = format!("the {} found no GPU", DRIVER[vendor].title);
                let tried = vec![path.display().to_string()];
                return Err(Unavailable::new(vendor, reason, tried, NO_GPU_HELP[vendor].into()));
            }
            Ok(gpus) => return Ok(gpus),
            Err(error) if error.status() == Some(CUDA_ERROR_STUB_LIBRARY) => {
                search.reject(&path, "is the toolkit's stub, which is only for linking");
            }
            Err(error) => search.reject(&path, &format!("does not start: {error}")),
        }
    }
    Err(search.failure(&[], HELP[vendor]))
}

fn start(vendor: Vendor, found: Found) -> Result<Vec<Gpu>> {
    let (file, library) = (found.file(PerVendor(["cuInit", "hipInit"])[vendor]), found.library);
    // SAFETY: the library has this vendor's name, and is closed only once `driver` is done with.
    let driver = Driver { vendor, api: unsafe { DriverApi::bind(vendor, &library) } };
    // SAFETY: only the emulator has this symbol, and that is its type.
    let audits = unsafe { library.get::<extern "C" fn() -> bool>(b"kernel_emulator_audits") };
    WANTS_AUDITS.fetch_or(audits.is_ok_and(|audits| audits()), Relaxed);
    // SAFETY: the flags must be zero.
    let started = driver.check(unsafe { driver.api.init(0) });
    let status = started.as_ref().err().and_then(|error| error.status());
    // A real driver may have started threads. A stub must go, or it would keep the driver's name.
    if status != Some(CUDA_ERROR_STUB_LIBRARY) {
        std::mem::forget(library);
    }
    let has_gpu = status != Some(NO_DEVICE[vendor]);
    started.or_else(|error| if has_gpu { Err(error) } else { Ok(()) })?;
    let driver: &'static Driver = Box::leak(Box::new(driver));
    STARTED[vendor].get_or_init(|| (driver, file));
    if !has_gpu {
        return Ok(Vec::new());
    }
    // SAFETY: the pointer is to a live integer.
    let count = driver.get(|api, count| unsafe { api.device_count(count) })?;
    (0..count).map(|ordinal| Gpu::describe(driver, ordinal)).collect()
}
