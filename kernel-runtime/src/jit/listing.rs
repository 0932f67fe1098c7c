//! One variant of a kernel, as C++.

use kernel_compiler::{Dialect, Program};
use kernel_driver::{Mode, Target, Vendor};
use kernel_support::digest::Digest;
use std::cell::OnceCell;

/// A program, with the choices that it makes for a vendor's compiler.
pub(crate) struct Listing {
    /// The kernel's.
    pub name: &'static str,
    pub program: Program,
    pub(super) mode: Mode,
}

/// The same, as one vendor's C++. Most starts need only its key, so its text is put together late.
pub(crate) struct Source<'a> {
    listing: &'a Listing,
    dialect: Dialect,
    text: OnceCell<String>,
}

impl Listing {
    pub fn source(&self, vendor: Vendor) -> Source<'_> {
        let dialect = match vendor {
            Vendor::Cuda => Dialect::Cuda,
            Vendor::Hip => Dialect::Hip,
        };
        Source { listing: self, dialect, text: OnceCell::new() }
    }

    pub fn has_source_of(&self, other: &Self) -> bool {
        self.mode == other.mode && self.program.text == other.program.text
    }
}

impl Source<'_> {
    /// The kernel's name, for messages.
    pub fn name(&self) -> &'static str {
        self.listing.name
    }

    /// The name of the `extern "C" __global__` function.
    pub fn entry(&self) -> &str {
        &self.listing.program.entry
    }

    pub fn text(&self) -> &str {
        let Listing { mode, program, .. } = self.listing;
        self.text.get_or_init(|| mode.line() + &program.source(self.dialect))
    }

    /// Stands for the machine code that `target` makes of it.
    pub fn key(&self, target: &Target) -> Digest {
        target.key(self.listing.mode, self.listing.program.digest(self.dialect))
    }
}
