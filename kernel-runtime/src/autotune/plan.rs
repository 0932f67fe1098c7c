//! What the candidates would launch, which is found without running any kernel.

use super::candidates::Candidates;
use super::rehearsal::Stage;
use crate::backend::gpu::{self, Context};
use crate::deploy::parallel::{Job, Runner};
use crate::digest::Digest;
use crate::kernel::Demand;
use crate::launch::{Geometry, Request};
use crate::record::Writer;
use crate::{Backend, Kernel};
use std::cell::RefCell;

#[derive(Default)]
pub(super) struct Plan {
    kernels: Vec<Kernel>,
    launches: Vec<Launch>,
}

/// A launch on a GPU.
struct Launch {
    context: &'static Context,
    kernel: Kernel,
    geometry: Geometry,
    parameters: Vec<u64>,
}

impl Plan {
    pub fn of(candidates: &mut Candidates<'_>, count: usize, stage: &Stage) -> Self {
        let plan = RefCell::new(Self::default());
        for candidate in 0..count {
            stage.read_through(&|launch| plan.borrow_mut().add(launch), || {
                candidates.run(candidate)
            });
        }
        plan.into_inner()
    }

    fn add(&mut self, &Request { kernel, device, geometry, arguments, .. }: &Request<'_>) {
        if !self.kernels.contains(&kernel) {
            self.kernels.push(kernel);
        }
        if let Some(context) = device.on_gpu() {
            let parameters = gpu::encoded(arguments);
            self.launches.push(Launch { context, kernel, geometry, parameters });
        }
    }

    /// Stands for all the code that the candidates run, but not for where it lies in its files.
    /// A kernel's C++ serves on the CPU too, as it holds every helper and constant.
    pub fn digest(&self, text: &str, choices: &[String]) -> Digest {
        let mut all = Writer::default();
        all.text(text).text(&choices.join("\n"));
        for kernel in &self.kernels {
            all.text(kernel.module()).text(kernel.name());
            let source = kernel.source(Backend::Cuda).unwrap_or_default();
            source.lines().filter(|it| !it.starts_with("#line")).for_each(|it| _ = all.text(it));
        }
        Digest::of(&[&all.0])
    }

    /// Compiles side by side, each launch with all its constants. A failure shows in its rehearsal.
    pub fn compile(&self) {
        let job = |input @ &Launch { kernel, .. }| Job { kernel, target: "", input };
        let jobs: Vec<_> = self.launches.iter().map(job).collect();
        let _ = Runner::default().run(&jobs, |Launch { context, kernel, geometry, parameters }| {
            context.select_afresh(*kernel, geometry, parameters, Demand::Trial).map(drop)
        });
        gpu::forget_recent_launches();
    }
}
