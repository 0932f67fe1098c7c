//! The disk cache, and behind it the compiler.

use super::dump;
use crate::Result;
use crate::jit::Source;
use kernel_driver::{Image, Target, Vendor};
use kernel_support::cache::{self, EntryKind};
use kernel_support::digest::Digest;
use kernel_support::record::{Reader, Writer};
use std::time::Instant;

impl Source<'_> {
    pub fn build(&self, target: &Target) -> Result<Image> {
        let key = self.key(target);
        self.cached(target, &key, true).map_or_else(|| self.compile(target, &key), Ok)
    }

    pub(super) fn cached(&self, target: &Target, key: &Digest, with_ptx: bool) -> Option<Image> {
        let mut image = Image::read(&mut Reader(&cache::get(EntryKind::Kernel, key)?))?;
        if (with_ptx || dump::is_on()) && target.format().output.arch().vendor() == Vendor::Cuda {
            image.ptx = String::from_utf8(cache::get(EntryKind::Ptx, key)?).ok()?;
        }
        let output = target.format().output;
        log::debug!("cache hit: kernel `{}` for {output}", self.name());
        dump::source(self, &output, Some(target));
        dump::image(self, &output, &image);
        Some(image)
    }

    /// Compiles it whatever the cache holds, and replaces that.
    pub(super) fn compile(&self, target: &Target, key: &Digest) -> Result<Image> {
        let output = target.format().output;
        // First, so that it is there if the compiler fails or crashes.
        dump::source(self, &output, Some(target));
        let start = Instant::now();
        let mut image = target.compile(self.text(), self.name())?;
        let (name, compiler, time) = (self.name(), target.title(), start.elapsed().as_millis());
        log::info!("compiled kernel `{name}` for {output} with {compiler} in {time} ms");
        dump::image(self, &output, &image);
        if !self.includes_files() {
            let (mut entry, ptx) = (Writer::default(), std::mem::take(&mut image.ptx));
            image.write(&mut entry);
            if output.arch().vendor() == Vendor::Cuda {
                cache::put(EntryKind::Ptx, key, ptx.as_bytes());
            }
            image.ptx = ptx;
            cache::put(EntryKind::Kernel, key, &entry.0);
        }
        Ok(image)
    }

    /// Neither its key nor its fingerprint would change with them.
    pub fn includes_files(&self) -> bool {
        kernel_compiler::directives::includes_files(self.text())
    }
}
