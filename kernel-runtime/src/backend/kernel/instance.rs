//! What the process learns about a kernel by using it. A kernel that is never used has none of it.

use super::{Kernel, Param};
use crate::append_map::AppendMap;
use crate::backend::gpu;
use crate::describe::{self, Input, Module};
use crate::executor::{CpuKernel, CpuPath};
use crate::jit::{Subject, Variants};
use kernel_compiler::Needs;
use kernel_compiler::cpu::CpuNeeds;
use once_cell::sync::OnceCell;
use std::any::TypeId;

/// The instances of one `#[gpu_kernel]` function that have been used.
pub struct Instances(AppendMap<TypeId, Instance>);

impl Instances {
    /// None yet.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self(AppendMap::new())
    }
}

#[derive(Default)]
pub(in crate::backend) struct Instance {
    needs: OnceCell<Needs>,
    variants: OnceCell<Variants>,
    /// By the address of the GPU's context.
    pub on_gpus: AppendMap<usize, gpu::Residence>,
    on_cpu: OnceCell<CpuKernel>,
}

impl Kernel {
    #[inline]
    pub(in crate::backend) fn instance(self) -> &'static Instance {
        self.0.instances.0.get(self.0.instance).unwrap_or_else(|| self.add_instance())
    }

    #[cold]
    fn add_instance(self) -> &'static Instance {
        self.0.instances.0.get_or_insert(self.0.instance, Instance::default)
    }

    fn input(self) -> Input {
        let (primitives, library) = (describe::primitives, Module(env!("CARGO_CRATE_NAME")));
        Input { kernel: self.0.definition, options: self.0.options, primitives, library }
    }

    #[inline]
    pub(crate) fn needs(self) -> &'static Needs {
        self.instance().needs.get_or_init(|| Needs::of(&self.input()))
    }

    /// As [`Self::needs`], but from the disk cache if that has them. The CPU backend keeps out of it.
    #[inline]
    pub(in crate::backend) fn stored_needs(self) -> &'static Needs {
        self.instance().needs.get_or_init(|| self.subject().needs())
    }

    pub(crate) fn variants(self) -> &'static Variants {
        self.instance().variants.get_or_init(|| Variants::new(self.subject()))
    }

    fn subject(self) -> Subject {
        let param_names = self.params().iter().map(Param::name).collect();
        Subject { name: self.name(), param_names, instance: self.0.instance, input: self.input() }
    }

    #[inline]
    pub(in crate::backend) fn on_cpu(self) -> &'static CpuKernel {
        self.instance().on_cpu.get_or_init(|| {
            let cpu_needs = CpuNeeds::of(&self.input(), self.0.has_split_copy);
            CpuKernel::new(self.name(), self.location(), self.needs(), cpu_needs)
        })
    }

    /// How the CPU backend runs it. That is known once it has been launched there.
    pub fn cpu_path(self) -> Option<CpuPath> {
        self.instance().on_cpu.get()?.path()
    }
}
