//! Keeps programs in the disk cache, so that a warm start neither lowers nor proves.
//!
//! A program that was proved for one launch serves all that meet its preconditions. So those of one
//! kernel and one set of assumptions are numbered, and a launch takes the first that fits it best.

use super::Subject;
use kernel_compiler::abi::{Assumptions, Launches};
use kernel_compiler::{Fit, Program, Refusal};
use kernel_support::cache::{self, EntryKind};
use kernel_support::digest::Digest;
use kernel_support::record::Writer;
use std::hash::Hash;
use std::mem::discriminant;

/// Past this many, looking through them would take about as long as compiling.
const MOST_STORED: usize = 16;

impl Subject {
    pub(super) fn program(
        &self,
        assumptions: &Assumptions,
        launches: Launches<'_>,
    ) -> Result<Program, Refusal> {
        let compile = || Program::compile(&self.input, assumptions, launches);
        // An audit checks the very proof that its launch has just made.
        let Some(fingerprint) = self.fingerprint.filter(|_| !kernel_driver::wants_audits()) else {
            return compile();
        };
        for number in 0..MOST_STORED {
            let mut key = Writer::default();
            (fingerprint, assumptions, discriminant(&launches), number).hash(&mut key);
            let key = Digest::of(&[&key.0]);
            let bytes = cache::get(EntryKind::Program, &key);
            let Some(stored) =
                bytes.and_then(|it| Program::from_bytes(&it, &self.input, assumptions))
            else {
                let program = compile()?;
                program.to_bytes().inspect(|bytes| cache::put(EntryKind::Program, &key, bytes));
                return Ok(program);
            };
            match launches {
                Launches::Like(launch) if stored.preconditions.fit(&launch) != Fit::Best => {}
                _ => {
                    log::debug!("stored program: kernel `{}`", self.name);
                    return Ok(stored);
                }
            }
        }
        compile()
    }
}
