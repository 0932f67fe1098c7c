//! The checks that are left in a kernel's GPU code.

use super::{Location, Variant};
use crate::{Kernel, Result};
use std::fmt;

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

impl Kernel {
    /// The checks that are left for a usual launch, in the order of the source. For those of one
    /// particular launch, use [`Variant::checks`]. It needs no GPU and no toolkit.
    ///
    /// # Errors
    /// If the kernel reaches code that has no C++ form.
    pub fn checks(&self) -> Result<Vec<Check>> {
        Ok(self.typical()?.program.checks())
    }
}

impl Variant {
    /// The checks that are left for this launch, in the order of the source.
    pub fn checks(&self) -> Vec<Check> {
        self.program().checks()
    }
}
