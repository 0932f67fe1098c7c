//! Compiles and loads a program on its first launch. Threads that race for one wait for the first
//! of them, and hold up no other.

use super::Context;
use crate::Result;
use crate::jit::machine_code::LoadError;
use crate::jit::{Listing, Loaded, Residency, Runnable};
use kernel_driver::{Function, Image};
use kernel_support::lock;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Context {
    pub(crate) fn load(&self, runnable: &'static Runnable) -> Result<&'static Loaded> {
        self.residency(runnable).loaded.get_or_try_init(|| {
            let (function, _) = self.load_apart(runnable.to_compile())?;
            Ok(self.number(runnable, function))
        })
    }

    /// A function that no launch uses, with its code. Loading it again later needs no compiler.
    pub(crate) fn load_apart(&self, listing: &Listing) -> Result<(Function, Arc<Image>)> {
        let load = || listing.source(self.gpu.vendor()).load(self.gpu);
        let loaded = match load() {
            Err(LoadError::Driver(error)) if self.makes_room_after(&error) => load(),
            outcome => outcome,
        };
        let (function, image) = loaded.map_err(|error| match error {
            LoadError::Code(error) => error,
            LoadError::Driver(error) => {
                self.failed(&format!("load kernel `{}`", listing.name), &error)
            }
        })?;
        self.make_room_for_locals(listing.name, &function)?;
        Ok((function, image))
    }

    /// As [`Self::load`], but it never needs a compiler.
    pub(super) fn load_if_compiled(&self, runnable: &'static Runnable) -> Option<&'static Loaded> {
        let Residency { loaded, was_sought } = self.residency(runnable);
        if loaded.get().is_some() || was_sought.swap(true, Relaxed) {
            return loaded.get();
        }
        let function = runnable.listing.source(self.gpu.vendor()).load_if_compiled(self.gpu)?;
        self.make_room_for_locals(runnable.listing.name, &function).ok()?;
        Some(loaded.get_or_init(|| self.number(runnable, function)))
    }

    fn residency(&self, runnable: &'static Runnable) -> &'static Residency {
        runnable.code.get_or_insert(std::ptr::from_ref(self).addr(), Residency::default)
    }

    fn number(&self, runnable: &'static Runnable, function: Function) -> Loaded {
        let (mut programs, Listing { name, program, .. }) =
            (lock(&self.programs), &runnable.listing);
        programs.push(&runnable.listing);
        let printer = program.prints.then_some(*name);
        Loaded { function, number: programs.len() as u64 - 1, may_spin: program.may_spin, printer }
    }
}
