//! A program as the fields of a file. Only the build that wrote it reads it.

use super::Program;
use super::messages::Deferred;
use crate::abi::Assumptions;
use crate::description::Input;
use crate::prove::Preconditions;
use crate::{AtomicKinds, Dialect, Location};
use kernel_support::record::{Reader, Writer};

impl Program {
    pub fn write(&self, to: &mut Writer) {
        let Self {
            entry, text, prints, may_spin, has_raw_cpp, device_atomics, checks, waits, ..
        } = self;
        self.preconditions.write(to.text(entry).text(text));
        to.number((*prints).into()).number((*may_spin).into()).number((*has_raw_cpp).into());
        to.number(device_atomics.0.into());
        to.list(checks, |&(site, is_before), to| {
            _ = to.number(site as u64).number(is_before.into())
        });
        to.list(waits, |at, to| {
            _ = to.text(at.file).number(at.line.into()).number(at.column.into())
        });
        to.digest(self.digest(Dialect::Cuda)).digest(self.digest(Dialect::Hip));
    }

    /// It must have been compiled from this input, with these assumptions.
    pub fn read(from: &mut Reader, input: &Input, assumptions: &Assumptions) -> Option<Self> {
        Some(Self {
            entry: from.text()?.into(),
            text: from.text()?.into(),
            preconditions: Preconditions::read(from)?,
            prints: from.flag()?,
            may_spin: from.flag()?,
            has_raw_cpp: from.flag()?,
            device_atomics: AtomicKinds(from.number()?),
            constant_addresses: Vec::new(),
            checks: from.list(|from| Some((from.number()?, from.flag()?)))?,
            waits: from.list(|from| {
                // Few programs have any, and those that are launched last as long as the process.
                let file = from.text()?.to_owned().leak();
                Some(Location { file, line: from.number()?, column: from.number()? })
            })?,
            digests: [from.digest()?.into(), from.digest()?.into()],
            messages: Deferred::new(input, assumptions, None),
        })
    }
}
