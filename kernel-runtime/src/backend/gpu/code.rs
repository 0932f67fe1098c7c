//! Compiles and loads a program on its first launch. Threads that race for one wait for the first
//! of them, and hold up no other.

use super::Context;
use crate::Result;
use crate::jit::machine_code::LoadError;
use crate::jit::{Linked, Listing, Loaded, Residency};
use kernel_driver::{Function, Image};
use kernel_support::lock;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

impl Context {
    pub(crate) fn load(&self, linked: &'static Linked) -> Result<&'static Loaded> {
        self.residency(linked).loaded.get_or_try_init(|| {
            let (function, _) = self.load_apart(linked.runnable())?;
            Ok(self.number(linked, function))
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
    pub(super) fn load_if_compiled(&self, linked: &'static Linked) -> Option<&'static Loaded> {
        let Residency { loaded, was_sought } = self.residency(linked);
        if loaded.get().is_some() || was_sought.swap(true, Relaxed) {
            return loaded.get();
        }
        let function = linked.listing.source(self.gpu.vendor()).load_if_compiled(self.gpu)?;
        self.make_room_for_locals(linked.listing.name, &function).ok()?;
        Some(loaded.get_or_init(|| self.number(linked, function)))
    }

    fn residency(&self, linked: &'static Linked) -> &'static Residency {
        linked.code.get_or_insert(std::ptr::from_ref(self).addr(), Residency::default)
    }

    fn number(&self, linked: &'static Linked, function: Function) -> Loaded {
        let (mut programs, Listing { name, program, .. }) = (lock(&self.programs), &linked.listing);
        programs.push(&linked.listing);
        let printer = program.prints.then_some(*name);
        Loaded { function, number: programs.len() as u64 - 1, may_spin: program.may_spin, printer }
    }
}
