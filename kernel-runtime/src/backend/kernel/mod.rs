//! A kernel's handle, and what is known about it before any launch.

mod instance;
mod signature;

pub use instance::Instances;
pub use signature::{Param, ParamKind, ParamType};

use super::CpuArguments;
use crate::describe::{Function, Options};
use crate::executor::Threads;
use kernel_compiler::Location;
use std::any::TypeId;
use std::fmt;

/// A kernel, or one instance of a generic kernel, from `kernel!`, [`kernels`](crate::kernels) or
/// [`find_kernel`](crate::find_kernel).
///
/// It prints as its signature.
#[derive(Clone, Copy)]
pub struct Kernel(pub(crate) &'static Descriptor);

/// What `#[gpu_kernel]` records.
#[allow(missing_docs)]
pub struct Descriptor {
    pub name: &'static str,
    pub module: &'static str,
    pub location: Location<'static>,
    pub params: &'static [Param],
    pub is_unsafe: bool,
    pub options: Options,
    /// Tells apart the instances of a generic kernel, which share one `static`.
    pub instance: TypeId,
    pub instances: &'static Instances,
    pub definition: fn() -> Function,
    pub run_on_cpu: fn(&mut CpuArguments<'_>, &mut Threads),
    pub has_split_copy: bool,
}

/// The hidden type that stands for a kernel.
pub trait KernelType {
    /// The kernel's handle.
    const KERNEL: Kernel;
}

/// Stands for a kernel that did not compile, so no program that names it ever runs.
pub const BROKEN_KERNEL: Kernel = Kernel(&Descriptor {
    name: "",
    module: "",
    location: Location { file: "", line: 0, column: 0 },
    params: &[],
    is_unsafe: false,
    options: Options::NONE,
    instance: TypeId::of::<()>(),
    instances: {
        static INSTANCES: Instances = Instances::new();
        &INSTANCES
    },
    definition: || unreachable!("the kernel did not compile"),
    run_on_cpu: |_, _| {},
    has_split_copy: false,
});

impl Kernel {
    #[doc(hidden)]
    pub const fn new(descriptor: &'static Descriptor) -> Self {
        Self(descriptor)
    }

    /// The function's name.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// The path of the function's module, starting with its crate.
    pub fn module(&self) -> &'static str {
        self.0.module
    }

    /// The parameters, in order.
    pub fn params(&self) -> &'static [Param] {
        self.0.params
    }

    /// Where the function is written.
    pub fn location(&self) -> Location<'static> {
        self.0.location
    }

    /// Whether the function is an `unsafe fn`.
    pub fn is_unsafe(&self) -> bool {
        self.0.is_unsafe
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Self) -> bool {
        self.0.instance == other.0.instance
    }
}

impl Eq for Kernel {}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: Vec<String> = self.params().iter().map(ToString::to_string).collect();
        write!(f, "{}({})", self.name(), params.join(", "))
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{self} at {}", self.module(), self.location())
    }
}
