//! The programs that one kernel is linked to, and the choice among them for a launch.
//!
//! A [`Family`] takes a block shape and some marked numbers as constants. Its programs differ in
//! the checks that they leave out. The [`Table`] decides which families there are.

mod family;
mod marks;
mod table;

pub(crate) use family::Linked;
pub(crate) use table::Demand;

use crate::backend::lock;
use crate::link::{Assumptions, Fit, Launches, Program, Sample};
use crate::{Error, ErrorKind, Kernel, Result};
use family::Family;
use marks::Marks;
use std::sync::{Mutex, MutexGuard};
use table::Table;

/// Its lock is held while linking, but never while compiling.
pub(super) struct Variants {
    marks: Marks,
    table: Table,
    /// It assumes nothing, so it can be compiled before any launch.
    standard: Family,
}

impl Kernel {
    fn variants(self) -> MutexGuard<'static, Variants> {
        lock(self.instance().variants.get_or_init(|| {
            let (marks, standard) = (Marks::of(self), Family::new(Assumptions::default()));
            Mutex::new(Variants { marks, table: Table::default(), standard })
        }))
    }

    /// The program for a launch, which is linked if it is new.
    pub(crate) fn variant(self, launch: &Sample<'_>, demand: Demand) -> Result<&'static Linked> {
        let Variants { marks, table, .. } = &mut *self.variants();
        table.family(self, marks, launch, demand).program(self, marks, launch)
    }

    /// The programs that depend on no launch: that of a typical one, and that which suits any.
    pub(crate) fn standard(self) -> Result<[&'static Linked; 2]> {
        let Variants { marks, standard, .. } = &mut *self.variants();
        Ok([standard.typical(self, marks)?, standard.universal(self, marks)?])
    }

    /// The first of the [`standard`](Self::standard) programs.
    pub(crate) fn typical(self) -> Result<&'static Linked> {
        let Variants { marks, standard, .. } = &mut *self.variants();
        standard.typical(self, marks)
    }

    /// The better of the [`standard`](Self::standard) programs that this launch may run.
    pub(crate) fn standard_for(self, launch: &Sample<'_>) -> Result<&'static Linked> {
        let Variants { marks, standard, .. } = &mut *self.variants();
        let typical = standard.typical(self, marks)?;
        let is_sound = typical.program.premises().fit(launch) != Fit::Unsound;
        if is_sound { Ok(typical) } else { standard.universal(self, marks) }
    }

    /// The program that a launch would get now, with its constants in words. Nothing is kept, so
    /// looking never changes what a launch gets.
    pub(super) fn foresee(self, launch: &Sample<'_>) -> Result<(Program, String)> {
        let Variants { marks, table, .. } = &*self.variants();
        let values = table.foresee(marks, launch);
        let program = self.link(&marks.assume(&values), Launches::Like(*launch))?;
        Ok((program, marks.describe(&values)))
    }

    fn link(self, assumptions: &Assumptions, launches: Launches<'_>) -> Result<Program> {
        Program::link(self.0.definition, self.0.options, assumptions, launches).map_err(|error| {
            let message = format!("kernel `{}` cannot run on a GPU: {error}", self.name());
            Error::new(ErrorKind::Compile, message)
        })
    }
}
