//! Compiles and loads a program on its first launch. Threads that race for one wait for the first
//! of them, and hold up no other.

use super::Context;
use crate::backend::lock;
use crate::kernel::Linked;
use crate::link::{Dialect, Program};
use crate::machine_code::{LoadError, Source};
use crate::support::append_map::AppendMap;
use crate::vendor::{Function, Image, Vendor};
use crate::{Kernel, Result};
use once_cell::sync::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// One source's code for the GPUs that it has been launched on, by the address of the [`Context`].
pub(crate) struct Code(AppendMap<usize, OnGpu>);

#[derive(Default)]
struct OnGpu {
    loaded: OnceCell<Loaded>,
    /// Whether it has been looked for among what was compiled earlier.
    was_sought: AtomicBool,
}

/// It is never unloaded.
pub(crate) struct Loaded {
    pub function: Function,
    /// Its index in [`Context::programs`].
    pub number: u64,
    pub may_spin: bool,
    /// The kernel's name, if it can print.
    pub printer: Option<&'static str>,
}

impl Code {
    pub const fn new() -> Self {
        Self(AppendMap::new())
    }
}

impl Context {
    pub(crate) fn load(&self, kernel: Kernel, linked: &'static Linked) -> Result<&'static Loaded> {
        self.slot(linked).loaded.get_or_try_init(|| {
            let (function, _) = self.load_apart(kernel, linked.runnable())?;
            Ok(self.number(kernel, linked, function))
        })
    }

    /// A function that no launch uses, with its code. Loading it again later needs no compiler.
    pub(crate) fn load_apart(
        &self,
        kernel: Kernel,
        program: &Program,
    ) -> Result<(Function, Arc<Image>)> {
        let load = || self.with_source(kernel, program, |it| it.load(self.gpu));
        let loaded = match load() {
            Err(LoadError::Driver(error)) if self.makes_room_after(&error) => load(),
            outcome => outcome,
        };
        let (function, image) = loaded.map_err(|error| match error {
            LoadError::Code(error) => error,
            LoadError::Driver(error) => {
                self.failed(&format!("load kernel `{}`", kernel.name()), &error)
            }
        })?;
        self.make_room_for_locals(kernel, &function)?;
        Ok((function, image))
    }

    /// As [`Self::load`], but it never needs a compiler.
    pub(super) fn load_if_compiled(
        &self,
        kernel: Kernel,
        linked: &'static Linked,
    ) -> Option<&'static Loaded> {
        let OnGpu { loaded, was_sought } = self.slot(linked);
        if loaded.get().is_some() || was_sought.swap(true, Relaxed) {
            return loaded.get();
        }
        let function =
            self.with_source(kernel, &linked.program, |it| it.load_if_compiled(self.gpu))?;
        self.make_room_for_locals(kernel, &function).ok()?;
        Some(loaded.get_or_init(|| self.number(kernel, linked, function)))
    }

    fn slot(&self, linked: &'static Linked) -> &'static OnGpu {
        linked.code.0.get_or_insert(std::ptr::from_ref(self).addr(), OnGpu::default)
    }

    fn with_source<T>(
        &self,
        kernel: Kernel,
        program: &Program,
        then: impl FnOnce(Source) -> T,
    ) -> T {
        let text = &program.source(self.gpu.vendor().into());
        then(Source { text, name: kernel.name(), entry: program.entry() })
    }

    fn number(&self, kernel: Kernel, linked: &'static Linked, function: Function) -> Loaded {
        let (mut programs, program) = (lock(&self.programs), &linked.program);
        programs.push((kernel, program));
        let printer = program.prints().then(|| kernel.name());
        Loaded { function, number: programs.len() as u64 - 1, may_spin: program.may_spin, printer }
    }
}

impl From<Vendor> for Dialect {
    fn from(vendor: Vendor) -> Self {
        match vendor {
            Vendor::Cuda => Self::Cuda,
            Vendor::Hip => Self::Hip,
        }
    }
}
