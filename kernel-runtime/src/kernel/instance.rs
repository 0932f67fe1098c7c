//! What the process learns about a kernel by using it. A kernel that is never used has none of it.

use crate::append_map::AppendMap;
use crate::backend::gpu;
use crate::link::{Assumptions, Launches, Needs, Program};
use crate::{Error, ErrorKind, Kernel, Result};
use once_cell::sync::OnceCell;
use std::any::TypeId;
use std::sync::atomic::AtomicBool;

/// The instances of one `#[gpu_kernel]` function that have been used.
pub struct Instances(AppendMap<TypeId, Instance>);

impl Instances {
    /// None yet.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self(AppendMap::new())
    }
}

pub(crate) struct Instance {
    program: OnceCell<Result<Program>>,
    needs: OnceCell<Needs>,
    pub gpu_code: gpu::Code,
    /// Whether its last launch on the CPU was worth sharing among cores.
    pub was_slow_on_cpu: AtomicBool,
}

impl Kernel {
    #[inline]
    pub(crate) fn instance(self) -> &'static Instance {
        self.0.instances.0.get_or_insert(self.0.instance, || Instance {
            program: OnceCell::new(),
            needs: OnceCell::new(),
            gpu_code: gpu::Code::new(),
            was_slow_on_cpu: AtomicBool::new(false),
        })
    }

    #[inline]
    pub(crate) fn needs(self) -> &'static Needs {
        self.instance().needs.get_or_init(|| Needs::of(&(self.0.definition)()))
    }

    pub(crate) fn program(self) -> Result<&'static Program> {
        let linked = self.instance().program.get_or_init(|| {
            Program::link(self.0.definition, self.0.options, &Assumptions::default(), Launches::All)
                .map_err(|error| {
                    let message = format!("kernel `{}` cannot run on a GPU: {error}", self.name());
                    Error::new(ErrorKind::Compile, message)
                })
        });
        linked.as_ref().map_err(Clone::clone)
    }
}
