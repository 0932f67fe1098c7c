//! What the candidates would launch, which is found without running any kernel.

use super::candidates::Candidates;
use super::rehearsal::Stage;
use crate::backend::{CheckedLaunch, Held};
use crate::deploy::parallel::{Task, Workers};
use crate::host::intercept::Work;
use crate::{Backend, Device, Kernel};
use kernel_compiler::abi::Geometry;
use kernel_compiler::directives::without_locations;
use kernel_support::digest::Digest;
use kernel_support::record::Writer;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

#[derive(Default)]
pub(super) struct Plan {
    kernels: Vec<Kernel>,
    launches: Vec<Launch>,
}

struct Launch {
    device: Device,
    kernel: Kernel,
    geometry: Geometry,
    parameters: Vec<u64>,
}

impl Plan {
    /// `None` if running a candidate changes which elements it uses, as swapping two buffers does.
    pub fn of(candidates: &mut Candidates<'_>, count: usize, stage: &Stage) -> Option<Self> {
        let plan = RefCell::new(Self::default());
        for candidate in 0..count {
            let mut list_spans = |is_first: bool| {
                let spans = RefCell::new(Vec::new());
                let look = |work: Work<'_>| {
                    work.for_each_span(|span| spans.borrow_mut().push(span.hold()));
                    if let (Work::Launch(launch), true) = (work, is_first) {
                        plan.borrow_mut().add(launch);
                    }
                };
                stage.read_through(&look, || candidates.run(candidate));
                spans.into_inner()
            };
            // The first may differ by making a buffer to keep. Passes come in pairs, to undo a swap.
            if !are_alike(&list_spans(true), &list_spans(false))
                && !are_alike(&list_spans(false), &list_spans(false))
            {
                return None;
            }
        }
        Some(plan.into_inner())
    }

    fn add(
        &mut self,
        &CheckedLaunch { kernel, device, geometry, arguments, .. }: &CheckedLaunch<'_>,
    ) {
        if !self.kernels.contains(&kernel) {
            self.kernels.push(kernel);
        }
        if device.compiles() {
            let (device, parameters) = (device.clone(), arguments.encoded());
            self.launches.push(Launch { device, kernel, geometry, parameters });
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
            without_locations(&source).for_each(|it| _ = all.text(it));
        }
        Digest::of(&[&all.0])
    }

    /// Compiles side by side, each launch with all its constants. A failure shows in its rehearsal.
    pub fn compile(&self) {
        let task = |input @ &Launch { kernel, .. }| Task { kernel, target: "", input };
        let tasks: Vec<_> = self.launches.iter().map(task).collect();
        let _ =
            Workers::default().run(&tasks, |Launch { device, kernel, geometry, parameters }| {
                device.prepare_trial(*kernel, geometry, parameters)
            });
        Device::forget_recent_launches();
    }
}

/// Whether two passes differ only in scratch: buffers that the first made, used and dropped.
fn are_alike(first: &[Held], second: &[Held]) -> bool {
    let storage = |held: &Held| std::ptr::from_ref(held.span().storage);
    let mut uses = FxHashMap::default();
    first.iter().for_each(|held| *uses.entry(storage(held)).or_insert(0) += 1);
    first.iter().zip(second).all(|(before, after)| {
        let is_scratch = before.holders() == uses[&storage(before)];
        is_scratch
            || storage(before) == storage(after) && before.span().range() == after.span().range()
    })
}
