//! A program as the fields of a file. Only the build that wrote it reads it.

use super::Program;
use super::messages::Deferred;
use crate::abi::Assumptions;
use crate::description::Input;
use crate::prove::Preconditions;
use crate::{AtomicKinds, Location};
use kernel_support::record::{Reader, Writer};

impl Program {
    /// Gives `None` if the kernel's fingerprint does not decide the program.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let Self {
            entry,
            text,
            preconditions,
            prints,
            may_spin,
            has_raw_cpp,
            device_atomics,
            checks,
            waits,
            tells_addresses: false,
            messages: _,
        } = self
        else {
            return None;
        };
        let mut to = Writer::default();
        preconditions.write(to.text(entry).text(text));
        to.number((*prints).into()).number((*may_spin).into()).number((*has_raw_cpp).into());
        to.number(device_atomics.0.into());
        to.list(checks, |&(site, is_before), to| {
            _ = to.number(site as u64).number(is_before.into())
        });
        to.list(waits, |at, to| {
            _ = to.text(at.file).number(at.line.into()).number(at.column.into())
        });
        Some(to.0)
    }

    /// The bytes must be those of a program with these assumptions, and with the input's fingerprint.
    pub fn from_bytes(bytes: &[u8], input: &Input, assumptions: &Assumptions) -> Option<Self> {
        let from = &mut Reader(bytes);
        Some(Self {
            entry: from.text()?.into(),
            text: from.text()?.into(),
            preconditions: Preconditions::read(from)?,
            prints: from.flag()?,
            may_spin: from.flag()?,
            has_raw_cpp: from.flag()?,
            device_atomics: AtomicKinds(from.number()?),
            checks: from.list(|from| Some((from.number()?, from.flag()?)))?,
            waits: from.list(|from| {
                // Few programs have any, and those that are launched last as long as the process.
                let file = from.text()?.to_owned().leak();
                Some(Location { file, line: from.number()?, column: from.number()? })
            })?,
            tells_addresses: false,
            messages: Deferred::new(input, assumptions),
        })
    }
}
