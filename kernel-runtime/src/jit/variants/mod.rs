//! The programs that one kernel is compiled to, and the choice among them for a launch.
//!
//! A [`Family`] takes a block shape and some marked numbers as constants. Its programs differ in
//! the checks that they leave out. The [`Table`] decides which families there are.

mod family;
mod marks;
mod table;

pub(crate) use family::{Loaded, Residency, Runnable};
pub(crate) use table::Demand;

use super::{Listing, Subject};
use crate::Result;
use family::Family;
use kernel_compiler::Fit;
use kernel_compiler::abi::{Assumptions, Launches, Sample};
use kernel_support::lock;
use marks::Marks;
use std::sync::Mutex;
use table::Table;

/// Its locks are held while C++ is written, but never while a vendor's compiler runs.
pub(crate) struct Variants {
    marks: Marks,
    table: Mutex<Table>,
    /// It assumes nothing, so it can be compiled before any launch.
    standard: Mutex<Family>,
}

impl Variants {
    pub fn new(kernel: Subject) -> Self {
        let standard = Family::new(Assumptions::default()).into();
        Self { marks: Marks::of(kernel), table: Mutex::default(), standard }
    }

    /// The program for a launch, which is compiled if it is new.
    pub fn for_launch(&self, launch: &Sample<'_>, demand: Demand) -> Result<&'static Runnable> {
        lock(&self.table).family(&self.marks, launch, demand).program(&self.marks, launch)
    }

    /// The program for a typical launch.
    pub fn typical(&self) -> Result<&'static Runnable> {
        lock(&self.standard).typical(&self.marks)
    }

    /// The program that suits any launch.
    pub fn universal(&self) -> Result<&'static Runnable> {
        lock(&self.standard).universal(&self.marks)
    }

    /// The two that depend on no launch.
    pub fn standard(&self) -> Result<[&'static Runnable; 2]> {
        Ok([self.typical()?, self.universal()?])
    }

    /// The better of the [`standard`](Self::standard) programs that this launch may run.
    pub fn standard_for(&self, launch: &Sample<'_>) -> Result<&'static Runnable> {
        let typical = self.typical()?;
        let is_sound = typical.listing.program.preconditions.fit(launch) != Fit::Unsound;
        if is_sound { Ok(typical) } else { self.universal() }
    }

    /// The program that a launch would get now, with its constants in words. Nothing is kept, so
    /// looking never changes what a launch gets.
    pub fn foresee(&self, launch: &Sample<'_>) -> Result<(Listing, String)> {
        let marks = &self.marks;
        let values = lock(&self.table).foresee(marks, launch);
        let listing =
            marks.kernel.compile_afresh(&marks.assume(&values), Launches::Like(*launch))?;
        Ok((listing, marks.describe(&values)))
    }
}
