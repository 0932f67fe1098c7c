//! A choice of kernels, and what can be done with them ahead of time.

use super::export::Export;
use super::parallel::{Progress, Task, Workers};
use crate::jit::machine_code::shipped::Shipped;
use crate::jit::{Listing, Source};
use crate::{Device, Error, ErrorKind, Kernel, Result, Variant, kernels};
use kernel_driver::{Output, Target};
use std::fmt;
use std::sync::Arc;

/// Compiles kernels before their first launch, in parallel.
///
/// ```
/// use kernel_runtime::{Precompile, prelude::*};
///
/// #[gpu_kernel]
/// fn fill<T: kernel_runtime::Element>(value: T, values: &mut [T]) {
///     values[global_idx().x] = value;
/// }
///
/// Precompile::all()
///     .and([kernel!(fill::<f32>)])
///     .on_progress(|progress| println!("{progress}"))
///     .load(&Device::best()?)?;
/// # Ok::<(), kernel_runtime::Error>(())
/// ```
#[must_use = "nothing is compiled until `load` or `export` is called"]
pub struct Precompile<'a> {
    choices: Vec<Choice>,
    workers: Workers<'a>,
}

/// It gets each source that an export holds, with the index of its output.
type Work<'a> = dyn Fn(&Choice, &Source, usize) -> Result<Option<Shipped>> + Sync + 'a;

struct Choice {
    kernel: Kernel,
    /// With none, it stands for the variants that serve every launch.
    variant: Option<Variant>,
    /// A kernel that nobody named is passed over on a GPU that it was not written for.
    is_named: bool,
}

impl<'a> Precompile<'a> {
    /// Every [registered](kernels) kernel, less those that need an instruction or more shared
    /// memory than the GPU in question has. Instances of generic kernels have to be [added](Self::and).
    pub fn all() -> Self {
        let choices = kernels().map(|kernel| Choice { kernel, variant: None, is_named: false });
        Self { choices: choices.collect(), workers: Workers::default() }
    }

    /// These kernels, from `kernel!` or [`find_kernel`](crate::find_kernel).
    pub fn of(kernels: impl IntoIterator<Item = Kernel>) -> Self {
        Self { choices: Vec::new(), workers: Workers::default() }.and(kernels)
    }

    /// Adds kernels, or instances of generic ones.
    pub fn and(mut self, kernels: impl IntoIterator<Item = Kernel>) -> Self {
        for kernel in kernels {
            match self.choices.iter_mut().find(|it| it.kernel == kernel && it.variant.is_none()) {
                Some(known) => known.is_named = true,
                None => self.choices.push(Choice { kernel, variant: None, is_named: true }),
            }
        }
        self
    }

    /// Adds the specialised code of particular launches, from `variant!`, and their kernels.
    pub fn and_variants(mut self, variants: impl IntoIterator<Item = Variant>) -> Self {
        for variant in variants {
            let kernel = variant.kernel();
            self = self.and([kernel]);
            self.choices.push(Choice { kernel, variant: Some(variant), is_named: true });
        }
        self
    }

    /// Compiles on at most this many threads. The default, and zero, mean one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.workers.threads = threads;
        self
    }

    /// Calls `report` on the calling thread as each kernel succeeds or fails.
    pub fn on_progress(mut self, report: impl FnMut(&Progress<'_>) + 'a) -> Self {
        self.workers.report = Some(Box::new(report));
        self
    }

    /// Makes the kernels ready on a device, so that no later launch of them there compiles
    /// anything. Code comes from an installed [`Export`] or the disk cache if it can. The CPU
    /// backends have nothing to compile.
    ///
    /// # Errors
    /// Lists each kernel that failed, with its reason. All the others are ready.
    pub fn load(self, device: &Device) -> Result<()> {
        let label = device.to_string();
        let wanted =
            self.choices.iter().filter(|it| it.is_named || device.meets_needs(it.kernel).is_ok());
        let tasks: Vec<_> = wanted
            .map(|choice| Task { kernel: choice.kernel, target: &label, input: choice })
            .collect();
        let load =
            |it: &&Choice| device.prepare(it.kernel, it.variant.as_ref().map(Variant::listing));
        self.workers.run(&tasks, load).map(drop)
    }

    /// Compiles the kernels for architectures such as `sm_90`, `gfx90a`, or `compute_80` for PTX.
    /// One text may list several. It needs NVRTC or hipRTC, but no GPU and no driver.
    ///
    /// # Errors
    /// If no installed compiler knows an architecture, or else a list of the kernels that failed.
    pub fn export(self, architectures: impl IntoIterator<Item: AsRef<str>>) -> Result<Export> {
        let typed: Vec<_> = architectures.into_iter().map(|it| it.as_ref().to_owned()).collect();
        self.export_for(&outputs_in(&typed.join(","))?)
    }

    fn export_for(self, outputs: &[Output]) -> Result<Export> {
        let targets = outputs.iter().map(Target::for_output).collect::<Result<Vec<_>, _>>()?;
        let code = self.for_each_source(outputs, &|choice, source, index| {
            if source.includes_files() {
                let why = "its own C++ has an `#include`, so nothing could tell when it is stale: \
                           write the included text into the `#[gpu_native]`";
                return Err(Error::new(ErrorKind::Export, why));
            }
            let (target, name) = (&targets[index], source.name().to_owned());
            let image = Arc::new(source.build(target)?.without_ptx());
            Ok(Some(Shipped {
                name,
                is_specialised: choice.variant.is_some(),
                fingerprint: source.fingerprint(),
                format: target.format(),
                image,
            }))
        })?;
        Ok(Export::new(outputs.to_vec(), code))
    }

    /// Checks that an export has today's code of these kernels, for each of its architectures.
    /// It needs no compiler and no GPU, so a test can keep a stale file from being released.
    ///
    /// # Errors
    /// Lists each kernel that is stale or absent.
    pub fn verify(self, export: &Export) -> Result<()> {
        let outputs = export.outputs();
        let check = |_: &Choice, source: &Source, index| {
            export.check(source, &outputs[index]).map(|()| None)
        };
        self.for_each_source(outputs, &check).map(drop)
    }

    fn for_each_source(self, outputs: &[Output], work: &Work<'_>) -> Result<Vec<Shipped>> {
        let labels: Vec<_> = outputs.iter().map(Output::to_string).collect();
        let mut tasks = Vec::new();
        for choice @ &Choice { kernel, is_named, .. } in &self.choices {
            let is_wanted =
                |&at: &usize| is_named || kernel.check_form(&outputs[at].arch()).is_ok();
            let task = |at: usize| Task { kernel, target: &labels[at], input: (choice, at) };
            tasks.extend((0..outputs.len()).filter(is_wanted).map(task));
        }
        let each = |&(choice, index): &(&Choice, usize)| {
            let arch = outputs[index].arch();
            choice.kernel.check_form(&arch)?;
            let mut listings = choice.listings()?;
            listings.dedup_by(|later, first| later.has_source_of(first));
            let run = |listing: &&Listing| work(choice, &listing.source(arch.vendor()), index);
            listings.iter().map(run).collect::<Result<Vec<_>>>()
        };
        Ok(self.workers.run(&tasks, each)?.into_iter().flatten().flatten().collect())
    }
}

impl Choice {
    fn listings(&self) -> Result<Vec<&Listing>> {
        Ok(match &self.variant {
            Some(variant) => vec![variant.listing()],
            None => self.kernel.variants().standard()?.map(|runnable| &runnable.listing).into(),
        })
    }
}

fn outputs_in(typed: &str) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    let words = typed.split(|c: char| matches!(c, ',' | ';') || c.is_whitespace());
    for word in words.filter(|word| !word.is_empty()) {
        let output = word.parse()?;
        if !outputs.contains(&output) {
            outputs.push(output);
        }
    }
    if outputs.is_empty() {
        let message = "an export needs at least one architecture, such as `sm_90` or `gfx90a`";
        return Err(Error::new(ErrorKind::InvalidSetting, message));
    }
    Ok(outputs)
}

impl fmt::Debug for Precompile<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.choices.iter().map(|choice| choice.kernel.name()).collect();
        f.debug_tuple("Precompile").field(&names).finish()
    }
}
