//! Puts into words what a program's panics and prints send back.

use super::{Program, lowered, on_deep_stack};
use crate::abi::{Assumptions, FaultRecord, Outlet, PrintHeader};
use crate::description::Input;
use crate::ir::{Message, Site};
use crate::lower::Context;
use crate::types::Types;
use crate::{Location, Refusal};
use std::fmt;
use std::sync::OnceLock;

const GIVEN_UP: &str = "gave up waiting in this loop, since an earlier panic spoiled its atomics";

/// A place where a kernel's GPU code still tests for a panic, since no proof ruled it out.
///
/// It prints as `src/lookup.rs:41:5: index out of bounds`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Check {
    /// Where the panic would be reported.
    pub location: Location<'static>,
    /// Its message, without the values.
    pub message: String,
    /// Whether one test before its loop stands in for a test in each turn.
    pub is_before_loop: bool,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = if self.is_before_loop { " (tested once, before its loop)" } else { "" };
        write!(f, "{}: {}{when}", self.location, self.message)
    }
}

/// A message is formatted by the user's code, which no file can hold, and most are never needed. So a
/// stored program's first one lowers the kernel again, which numbers the sites as before.
pub(super) struct Deferred {
    input: Input,
    assumptions: Assumptions,
    messages: OnceLock<Messages>,
}

pub(super) struct Messages {
    pub sites: Vec<Site>,
    pub types: Types,
    pub texts: Vec<String>,
}

impl Deferred {
    pub fn new(input: &Input, assumptions: &Assumptions, known: Option<Messages>) -> Self {
        let messages = known.map_or_else(OnceLock::new, OnceLock::from);
        Self { input: *input, assumptions: assumptions.clone(), messages }
    }

    fn get(&self) -> Result<&Messages, Refusal> {
        if let Some(known) = self.messages.get() {
            return Ok(known);
        }
        let (Context { unit, types, .. }, _) =
            on_deep_stack(|| lowered(&self.input, &self.assumptions))?;
        Ok(self.messages.get_or_init(|| Messages { sites: unit.sites, types, texts: unit.texts }))
    }
}

impl Messages {
    /// Sites count from one, since zero means that a thread is healthy.
    fn site(&self, number: usize) -> Option<&Site> {
        self.sites.get(number.checked_sub(1)?)
    }
}

impl Program {
    /// The checks that are left, in the order of the source. Only a stored program can fail.
    pub fn checks(&self) -> Result<Vec<Check>, Refusal> {
        let (all, mut found) = (self.messages.get()?, Vec::new());
        for &(site, is_before_loop) in &self.checks {
            let Some(Site { location, message }) = all.site(site) else {
                continue;
            };
            let check =
                Check { location: *location, message: message.outline().into(), is_before_loop };
            found.insert(found.partition_point(|other| *other < check), check);
        }
        found.dedup_by(|later, first| {
            (later.location, &later.message) == (first.location, &first.message)
        });
        Ok(found)
    }

    /// Decodes a panic that this program recorded. `None` if it can have left no such record.
    pub fn panic(
        &self,
        record: &FaultRecord,
    ) -> Result<Option<(Location<'static>, String)>, Refusal> {
        let all @ Messages { sites, types, texts } = self.messages.get()?;
        if let Some(wait) = (record.site as usize).checked_sub(sites.len() + 1) {
            return Ok(self.waits.get(wait).map(|&at| (at, GIVEN_UP.into())));
        }
        Ok(all.site(record.site as usize).map(|Site { location, message }| {
            let message = message.render(&record.payload, types, texts);
            (*location, message.unwrap_or_else(Message::unformatted))
        }))
    }

    /// Decodes a print that this program recorded.
    pub fn printed(&self, header: &PrintHeader, payload: &[u64]) -> Option<(Outlet, String)> {
        let all @ Messages { types, texts, .. } = match self.messages.get() {
            Ok(all) => all,
            Err(Refusal(why)) => {
                return Some((Outlet::Stderr, format!("(a print is lost: {why})\n")));
            }
        };
        let outlet = if header.number % 2 == 1 { Outlet::Stderr } else { Outlet::Stdout };
        let Site { location, message } = all.site(header.number as usize / 2)?;
        let text = message.render(payload, types, texts).unwrap_or_else(|format| {
            let (format, file, line) = (format.trim_end(), location.file, location.line);
            format!("{format} (the host cannot format the values from {file}:{line})\n")
        });
        Some((outlet, text))
    }
}
