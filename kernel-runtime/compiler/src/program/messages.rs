//! Puts into words what a program's panics and prints send back.

use super::{Program, lowered, on_deep_stack};
use crate::Location;
use crate::abi::{Assumptions, FaultRecord, Outlet, PrintHeader};
use crate::description::Input;
use crate::ir::{Message, Site};
use crate::lower::Context;
use crate::types::Types;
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

/// A message is formatted by the user's code, which no file can hold, and most are never needed. So
/// the first one lowers the kernel again, which numbers the sites as before.
pub(super) struct Deferred {
    input: Input,
    assumptions: Assumptions,
    messages: OnceLock<Option<Messages>>,
}

struct Messages {
    sites: Vec<Site>,
    types: Types,
    texts: Vec<String>,
}

impl Deferred {
    pub fn new(input: &Input, assumptions: &Assumptions) -> Self {
        Self { input: *input, assumptions: assumptions.clone(), messages: OnceLock::new() }
    }

    fn get(&self) -> Option<&Messages> {
        let lower = || {
            let (Context { unit, types, .. }, _) = lowered(&self.input, &self.assumptions)?;
            Ok(Messages { sites: unit.sites, types, texts: unit.texts })
        };
        self.messages.get_or_init(|| on_deep_stack(lower).ok()).as_ref()
    }
}

impl Messages {
    /// Sites count from one, since zero means that a thread is healthy.
    fn site(&self, number: usize) -> Option<&Site> {
        self.sites.get(number.checked_sub(1)?)
    }
}

impl Program {
    /// The checks that are left, in the order of the source.
    pub fn checks(&self) -> Vec<Check> {
        let mut found = Vec::new();
        for &(site, is_before_loop) in &self.checks {
            let Some(Site { location, message }) =
                self.messages.get().and_then(|all| all.site(site))
            else {
                continue;
            };
            let check =
                Check { location: *location, message: message.outline().into(), is_before_loop };
            found.insert(found.partition_point(|other| *other < check), check);
        }
        found.dedup_by(|later, first| {
            (later.location, &later.message) == (first.location, &first.message)
        });
        found
    }

    /// Decodes a panic that this program recorded.
    pub fn panic(&self, record: &FaultRecord) -> Option<(Location<'static>, String)> {
        let all @ Messages { sites, types, texts } = self.messages.get()?;
        if let Some(wait) = (record.site as usize).checked_sub(sites.len() + 1) {
            return Some((*self.waits.get(wait)?, GIVEN_UP.into()));
        }
        let Site { location, message } = all.site(record.site as usize)?;
        let message = message.render(&record.payload, types, texts);
        Some((*location, message.unwrap_or_else(Message::unformatted)))
    }

    /// Decodes a print that this program recorded.
    pub fn printed(&self, header: &PrintHeader, payload: &[u64]) -> Option<(Outlet, String)> {
        let all @ Messages { types, texts, .. } = self.messages.get()?;
        let outlet = if header.number % 2 == 1 { Outlet::Stderr } else { Outlet::Stdout };
        let Site { location, message } = all.site(header.number as usize / 2)?;
        let text = message.render(payload, types, texts).unwrap_or_else(|format| {
            let (format, file, line) = (format.trim_end(), location.file, location.line);
            format!("{format} (the host cannot format the values from {file}:{line})\n")
        });
        Some((outlet, text))
    }
}
