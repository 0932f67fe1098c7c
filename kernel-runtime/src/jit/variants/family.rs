//! The programs that share their constants, and differ in what they have proved.

use super::marks::Marks;
use crate::Result;
use crate::append_map::AppendMap;
use crate::jit::Listing;
use kernel_compiler::Fit;
use kernel_compiler::abi::{Assumptions, Launches, Sample};
use kernel_driver::Function;
use once_cell::sync::OnceCell;
use std::sync::atomic::AtomicBool;

/// Past either, a launch makes do with the programs that there are.
const MOST_PROGRAMS: usize = 32;
const MOST_SOURCES: usize = 6;

/// A program that launches can run. It lasts as long as the process, as its machine code does.
pub(crate) struct Runnable {
    pub listing: Listing,
    /// The same with its proofs checked, if the driver is a test emulator that asks for that.
    audited: Option<Listing>,
    /// All that the choice of it depended on, besides the geometry: the index of each `u64` of the
    /// parameter block, and the bits of it that matter.
    pub watched: Box<[(usize, u64)]>,
    /// By the address of each GPU's context. Programs that have the same source share it.
    pub code: &'static AppendMap<usize, Residency>,
}

/// One source's code on one GPU.
#[derive(Default)]
pub(crate) struct Residency {
    pub loaded: OnceCell<Loaded>,
    /// Whether it has been looked for among what was compiled earlier.
    pub was_sought: AtomicBool,
}

/// It is never unloaded.
pub(crate) struct Loaded {
    pub function: Function,
    /// Its index among its GPU's programs.
    pub number: u64,
    pub may_spin: bool,
    /// The kernel's name, if it can print.
    pub printer: Option<&'static str>,
}

impl Runnable {
    /// The program to compile for a launch.
    pub fn to_compile(&self) -> &Listing {
        self.audited.as_ref().unwrap_or(&self.listing)
    }
}

pub(super) struct Family {
    assumptions: Assumptions,
    programs: Vec<&'static Runnable>,
    /// The first program to have each source.
    sources: Vec<&'static Runnable>,
    typical: Option<&'static Runnable>,
    universal: Option<&'static Runnable>,
    /// Compiling again would only repeat it.
    failure: Result<()>,
}

impl Family {
    pub fn new(assumptions: Assumptions) -> Self {
        let (programs, sources) = (Vec::new(), Vec::new());
        Self { assumptions, programs, sources, typical: None, universal: None, failure: Ok(()) }
    }

    /// The program with the fewest checks that the launch may run.
    pub fn program(&mut self, marks: &Marks, launch: &Sample<'_>) -> Result<&'static Runnable> {
        let mut sound = None;
        for &runnable in &self.programs {
            match runnable.listing.program.preconditions.fit(launch) {
                Fit::Best => return Ok(runnable),
                Fit::Sound => sound = sound.or(Some(runnable)),
                Fit::Unsound => {}
            }
        }
        if self.programs.len() < MOST_PROGRAMS && self.sources.len() < MOST_SOURCES {
            let runnable = self.add(marks, Launches::Like(*launch))?;
            self.programs.push(runnable);
            return Ok(runnable);
        }
        sound.map_or_else(|| self.universal(marks), Ok)
    }

    pub fn typical(&mut self, marks: &Marks) -> Result<&'static Runnable> {
        let runnable = self.typical.map_or_else(|| self.add(marks, Launches::Typical), Ok)?;
        Ok(self.typical.insert(runnable))
    }

    /// The program that has no preconditions.
    pub fn universal(&mut self, marks: &Marks) -> Result<&'static Runnable> {
        let runnable = self.universal.map_or_else(|| self.add(marks, Launches::All), Ok)?;
        Ok(self.universal.insert(runnable))
    }

    fn add(&mut self, marks: &Marks, launches: Launches<'_>) -> Result<&'static Runnable> {
        self.failure.clone()?;
        let listing = marks.kernel.compile(&self.assumptions, launches);
        let listing = listing.inspect_err(|error| self.failure = Err(error.clone()))?;
        let audit = || Assumptions { is_audited: true, ..self.assumptions.clone() };
        let audited = kernel_driver::wants_audits()
            .then(|| marks.kernel.compile(&audit(), launches))
            .transpose()?;
        let mut watched = Vec::new();
        for (offset, bits) in
            marks.words().chain(listing.program.preconditions.words().iter().copied())
        {
            let index = offset / size_of::<u64>();
            match watched.iter_mut().find(|(known, _)| *known == index) {
                Some((_, known)) => *known |= bits,
                None => watched.push((index, bits)),
            }
        }
        let to_compile = audited.as_ref().unwrap_or(&listing);
        let same = self.sources.iter().find(|other| other.to_compile().has_source_of(to_compile));
        let shared = same.map(|same| same.code);
        let code = shared.unwrap_or_else(|| Box::leak(Box::default()));
        let watched = watched.into();
        let runnable = &*Box::leak(Box::new(Runnable { listing, audited, watched, code }));
        self.sources.extend(shared.is_none().then_some(runnable));
        Ok(runnable)
    }
}
