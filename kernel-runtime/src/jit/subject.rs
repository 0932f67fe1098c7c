//! Asks the compiler about a kernel, unless an earlier run of this very build has left the answer in
//! the disk cache. So a warm start neither lowers nor proves, nor even visits the kernel's functions.

use super::Listing;
use crate::{Error, ErrorKind, Result};
use kernel_compiler::abi::{Assumptions, Launches};
use kernel_compiler::description::{Input, Options};
use kernel_compiler::{Fit, Needs, Program, Refusal};
use kernel_driver::{DebugInfo, Mode};
use kernel_support::cache::{self, EntryKind};
use kernel_support::digest::Digest;
use kernel_support::identity::Build;
use kernel_support::record::{Reader, Writer};
use std::any::TypeId;
use std::hash::Hash;
use std::mem::discriminant;

/// Past this many programs with the same assumptions, looking through them would save little.
const MOST_STORED: usize = 16;

/// One instance of a kernel, as far as compiling it goes.
pub(crate) struct Subject {
    pub name: &'static str,
    pub param_names: Vec<&'static str>,
    /// Tells it from the build's other kernels and instances.
    pub instance: TypeId,
    pub input: Input,
}

/// The place of one answer. Its key names the build's file, and its value starts with the build's
/// digest, so a new build overwrites what an old one left.
struct Answer {
    key: Digest,
    build: &'static Build,
}

impl Subject {
    pub fn needs(&self) -> Needs {
        let answer = self.answer(());
        answer.as_ref().and_then(|it| it.load(&Needs::read)).unwrap_or_else(|| {
            let needs = Needs::of(&self.input);
            answer.inspect(|it| it.store(&|to| needs.write(to)));
            needs
        })
    }

    pub(super) fn compile(
        &self,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Listing> {
        self.listing(self.program(assumptions, launches))
    }

    /// Likewise, but what earlier runs have launched makes no difference.
    pub(super) fn compile_afresh(
        &self,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Listing> {
        self.listing(Program::compile(&self.input, assumptions, launches))
    }

    fn listing(&self, program: Result<Program, Refusal>) -> Result<Listing> {
        let (name, Options { fuse, fast_math, .. }) = (self.name, self.input.options);
        let refuse = |why| {
            Error::new(ErrorKind::Compile, format!("kernel `{name}` cannot run on a GPU: {why}"))
        };
        let program = program.map_err(|it| refuse(it.0))?;
        let debug_info = DebugInfo::from_environment().map_err(refuse)?;
        let mode = Mode { fuse, fast_math, whole_language: program.has_raw_cpp, debug_info };
        Ok(Listing { name, program, mode })
    }

    /// A program that was proved for one launch serves all that meet its preconditions. So the stored
    /// ones are numbered, and a launch takes the first that a new proof could not improve on.
    fn program(
        &self,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Program, Refusal> {
        let compile = || Program::compile(&self.input, assumptions, launches);
        // An audit checks the very proof that its launch has just made.
        let numbers = 0..if kernel_driver::wants_audits() { 0 } else { MOST_STORED };
        for answer in
            numbers.map_while(|it| self.answer((assumptions, discriminant(&launches), it)))
        {
            match (answer.load(&|from| Program::read(from, &self.input, assumptions)), launches) {
                (None, _) => {
                    let new = compile()?;
                    if new.constant_addresses.iter().all(|&at| answer.build.fixes(at)) {
                        answer.store(&|to| new.write(to));
                    }
                    return Ok(new);
                }
                (Some(stored), Launches::Like(it))
                    if stored.preconditions.fit(&it) != Fit::Best => {}
                (Some(stored), _) => {
                    log::debug!("stored program: kernel `{}`", self.name);
                    return Ok(stored);
                }
            }
        }
        compile()
    }

    fn answer(&self, question: impl Hash) -> Option<Answer> {
        cache::is_on().then_some(())?;
        let (build, mut key) = (Build::holding(self.input.kernel as usize)?, Writer::default());
        (&build.file.path, self.instance, question).hash(&mut key);
        Some(Answer { key: Digest::of(&[&key.0]), build })
    }
}

impl Answer {
    fn load<T>(&self, read: &dyn Fn(&mut Reader) -> Option<T>) -> Option<T> {
        let entry = cache::get(EntryKind::Program, &self.key)?;
        let from = &mut Reader(&entry);
        (from.digest()? == self.build.digest).then(|| read(from))?
    }

    fn store(&self, write: &dyn Fn(&mut Writer)) {
        let mut entry = Writer::default();
        write(entry.digest(self.build.digest));
        cache::put(EntryKind::Program, &self.key, &entry.0);
    }
}
