//! Runs a kernel on the CPU's scheduler, on one OS thread, and watches all that its threads do.
//!
//! The scheduler and the language call `hooks`. Each scalar of memory has a `history` of accesses,
//! in a `region`. A new access must be ordered after those that it conflicts with: by a collective
//! within its `block`, or by a `handover` through an atomic, which carries a `clock`.

mod access;
mod block;
mod checker;
mod clock;
mod handover;
mod history;
mod hooks;
mod region;
mod report;

pub(crate) use access::AccessKind;
pub use access::Site;
pub(crate) use block::Wait;
pub(crate) use handover::Fence;
pub(crate) use hooks::*;

use super::Job;
use crate::Result;
use checker::Checker;
use std::cell::RefCell;

pub(crate) fn run(job: Job<'_>) -> Result<()> {
    let Job { kernel, geometry, warp_size, .. } = job;
    let checker = RefCell::new(Checker::new(geometry, warp_size));
    let outcome = watch(&checker, || super::run_alone(job));
    let finding = checker.into_inner().into_finding();
    finding.map_or(outcome, |finding| Err(finding.into_error(kernel.name, geometry)))
}
