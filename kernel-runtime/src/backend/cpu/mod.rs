//! Runs kernels on the host's cores, through the executor. Work is done when its call returns.

mod arguments;
mod memory;
mod script;

pub use arguments::CpuArguments;
pub(super) use memory::Memory;
pub(super) use script::Player;

use super::CheckedLaunch;
use crate::Result;
use crate::executor::{Job, Threads};
use crate::poison::{Poison, spread};

/// How the executor is to run a launch: on all cores, or under the checker.
pub(super) type Runner = fn(Job<'_>) -> Result<()>;

pub(super) fn launch(launch: &CheckedLaunch<'_>, run: Runner) -> Result<()> {
    let CheckedLaunch { kernel, device, geometry, arguments, .. } = *launch;
    arguments.buffers().for_each(|(span, access)| span.announce(access));
    let on_cpu = kernel.on_cpu();
    let body =
        |threads: &mut Threads| (kernel.0.run_on_cpu)(&mut CpuArguments::new(arguments), threads);
    // It could wait for ever for a lock that the panic left held.
    let is_hopeless = on_cpu.may_spin() && arguments.touches().any(|it| it.poison().is_some());
    let outcome = if is_hopeless {
        Ok(())
    } else {
        run(Job::new(on_cpu, geometry, device.warp_size(), &body))
    };
    let panic = outcome.as_ref().err().filter(|error| error.panic().is_some());
    spread(arguments.touches(), panic.cloned().map(Poison::new).as_ref());
    outcome
}
