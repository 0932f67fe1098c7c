//! Puts a kernel on a GPU, from the first source of code that the driver accepts.

use super::dump;
use super::shipped::{self, Shipped};
use crate::jit::Source;
use crate::{Error, ErrorKind};
use kernel_driver::{DriverError, Function, Gpu, Image, Target};
use kernel_support::cache::{self, EntryKind};
use kernel_support::digest::Digest;
use kernel_support::lock;
use once_cell::sync::OnceCell;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::{Arc, Mutex};

pub(crate) enum LoadError {
    /// There is no code. Its kind is `Unavailable` if that is for want of a compiler.
    Code(Error),
    Driver(DriverError),
}

/// A function, and the code that it was loaded from.
type Loaded = (Function, Arc<Image>);

/// What this process has compiled for its GPUs, by key. Threads that race for one source wait for
/// the first. A failure is kept too, because compiling again would only repeat it.
static COMPILED: Mutex<FxHashMap<Digest, Slot>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
type Slot = Arc<OnceCell<Result<Arc<Image>, Error>>>;

impl Source<'_> {
    /// As [`Self::load`], but it never loads a compiler, runs one or waits for one.
    pub fn load_if_compiled(&self, gpu: &'static Gpu) -> Option<Function> {
        let earlier = || {
            let target = gpu.known_target()?;
            self.load_earlier(gpu, target, &self.key(target)).ok()?
        };
        let shipped = self.load_shipped(gpu, &mut None).ok()?;
        shipped.or_else(earlier).map(|(function, _)| function)
    }

    pub fn load(&self, gpu: &'static Gpu) -> Result<Loaded, LoadError> {
        let mut rejection = None;
        if let Some(loaded) = self.load_shipped(gpu, &mut rejection)? {
            return Ok(loaded);
        }
        let why_not_shipped = match rejection {
            Some(error) => Some(format!("the driver rejected its exported code: {error}")),
            None => shipped::why_missing(self, gpu),
        };
        let target = gpu.target().map_err(|unavailable| {
            let message = match &why_not_shipped {
                Some(why) => format!(
                    "kernel `{}` has no code for {}: {why}\nand it cannot be compiled, as {unavailable}",
                    self.name(),
                    gpu.arch()
                ),
                None => unavailable.to_string(),
            };
            LoadError::Code(Error::new(ErrorKind::Unavailable, message))
        })?;
        if let Some(why) = why_not_shipped {
            log::warn!("kernel `{}` needs the compiler: {why}", self.name());
        }
        let key = self.key(target);
        if let Some(loaded) = self.load_earlier(gpu, target, &key)? {
            return Ok(loaded);
        }
        let slot = Arc::clone(lock(&COMPILED).entry(key).or_default());
        let image = slot.get_or_init(|| Ok(Arc::new(self.compile(target, &key)?.without_ptx())));
        let image = image.clone().map_err(LoadError::Code)?;
        self.load_image(gpu, image).map_err(LoadError::Driver)
    }

    fn load_shipped(
        &self,
        gpu: &'static Gpu,
        rejection: &mut Option<DriverError>,
    ) -> Result<Option<Loaded>, LoadError> {
        for Shipped { format, image, .. } in shipped::find(self, gpu) {
            dump::source(self, &format.output, None);
            dump::image(self, &format.output, &image);
            match self.load_image(gpu, image) {
                Ok(loaded) => {
                    log::debug!("exported code: kernel `{}` for {}", self.name(), format.output);
                    return Ok(Some(loaded));
                }
                Err(error) => *rejection = Some(blame_code(error)?),
            }
        }
        Ok(None)
    }

    /// Loads what this process or an earlier one compiled.
    fn load_earlier(
        &self,
        gpu: &'static Gpu,
        target: &Target,
        key: &Digest,
    ) -> Result<Option<Loaded>, LoadError> {
        let fresh = lock(&COMPILED).get(key).and_then(|slot| slot.get().cloned());
        if let Some(image) = fresh {
            let loaded = self.load_image(gpu, image.map_err(LoadError::Code)?);
            return loaded.map(Some).map_err(LoadError::Driver);
        }
        let Some(image) = self.cached(target, key, false) else { return Ok(None) };
        match self.load_image(gpu, Arc::new(image)) {
            Ok(loaded) => Ok(Some(loaded)),
            Err(error) => {
                let error = blame_code(error)?;
                log::warn!(
                    "the driver rejected the cached code of kernel `{}`: {error}",
                    self.name()
                );
                cache::remove(EntryKind::Kernel, key);
                Ok(None)
            }
        }
    }

    fn load_image(&self, gpu: &'static Gpu, image: Arc<Image>) -> Result<Loaded, DriverError> {
        // SAFETY: a compiler made it from this source. If it has been on disk, its checksum held,
        // and either nobody else could write there or the caller of `Export::install` vouched for it.
        let function = unsafe { gpu.load(&image, self.entry()) }?;
        Ok((function, image))
    }
}

/// Gives back a failure to load if other code might fare better.
fn blame_code(error: DriverError) -> Result<DriverError, LoadError> {
    if error.is_sticky() || error.is_out_of_memory() {
        return Err(LoadError::Driver(error));
    }
    Ok(error)
}
