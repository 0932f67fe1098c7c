//! Puts into words what a program's panics and prints send back.

use super::Program;
use crate::Location;
use crate::abi::{FaultRecord, Outlet, PrintHeader};
use crate::ir::{Message, Site};
use crate::types::Types;
use std::fmt;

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

pub(super) struct Messages {
    pub sites: Vec<Site>,
    pub types: Types,
    pub texts: Vec<String>,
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
            let Some(Site { location, message }) = self.messages.site(site) else { continue };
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
        let all @ Messages { sites, types, texts } = &self.messages;
        if let Some(wait) = (record.site as usize).checked_sub(sites.len() + 1) {
            return Some((*self.waits.get(wait)?, GIVEN_UP.into()));
        }
        let Site { location, message } = all.site(record.site as usize)?;
        let message = message.render(&record.payload, types, texts);
        Some((*location, message.unwrap_or_else(Message::unformatted)))
    }

    /// Decodes a print that this program recorded.
    pub fn printed(&self, header: &PrintHeader, payload: &[u64]) -> Option<(Outlet, String)> {
        let all @ Messages { types, texts, .. } = &self.messages;
        let outlet = if header.number % 2 == 1 { Outlet::Stderr } else { Outlet::Stdout };
        let Site { location, message } = all.site(header.number as usize / 2)?;
        let text = message.render(payload, types, texts).unwrap_or_else(|format| {
            let (format, file, line) = (format.trim_end(), location.file, location.line);
            format!("{format} (the host cannot format the values from {file}:{line})\n")
        });
        Some((outlet, text))
    }
}
