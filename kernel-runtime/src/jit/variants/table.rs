//! Decides what each launch takes as constants, so that a kernel's variants stay few.

use super::family::Family;
use super::marks::{BLOCK, Marks, Values};
use kernel_compiler::abi::Sample;

/// A mark that has had more values than this is left to the launch from then on.
const BLOCK_SHAPES: usize = 4;
const VALUES: usize = 8;
/// With this many families, only the marks that have never changed stay constant.
const CROWDED: usize = 32;
/// With this many, none does.
const FULL: usize = 40;

/// Why a launch's program is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Demand {
    Ordinary,
    /// The same launch has been made so often that even a mark that used to change is worth fixing.
    Settled,
    /// The tuner is to time it, so it needs all its constants, and must use up no other's room.
    Trial,
}

impl Demand {
    /// How many families it can add that have every mark constant.
    fn allowance(self) -> usize {
        match self {
            Self::Ordinary => 0,
            Self::Settled => 8,
            Self::Trial => 256,
        }
    }
}

#[derive(Default)]
pub(super) struct Table {
    rows: Vec<Row>,
}

struct Row {
    values: Values,
    constants: usize,
    origin: Demand,
    family: Family,
}

impl Table {
    pub fn family(&mut self, marks: &Marks, launch: &Sample<'_>, demand: Demand) -> &mut Family {
        let insists = || self.made_by(demand).count() < demand.allowance();
        let index = match self.find(marks, launch) {
            Some(index) if self.rows[index].constants == marks.count() => index,
            _ if insists() => {
                let all = (0..marks.count()).map(|mark| Some(marks.read(mark, launch)));
                self.add(marks, all.collect(), demand)
            }
            Some(index) => index,
            None => {
                let values = self.steady(marks, launch);
                for mark in
                    (0..marks.count()).filter(|&it| values[it].is_none() && self.is_kept(it))
                {
                    let (kernel, mark) = (marks.kernel.name, marks.name(mark));
                    log::info!("`{mark}` keeps changing, so `{kernel}` stops specialising on it");
                }
                self.add(marks, values, Demand::Ordinary)
            }
        };
        &mut self.rows[index].family
    }

    /// The constants that an ordinary launch would get.
    pub fn foresee(&self, marks: &Marks, launch: &Sample<'_>) -> Values {
        let found = self.find(marks, launch).map(|index| self.rows[index].values.clone());
        found.unwrap_or_else(|| self.steady(marks, launch))
    }

    /// Of the rows that hold for the launch, the one with the most constants.
    fn find(&self, marks: &Marks, launch: &Sample<'_>) -> Option<usize> {
        let holds = |(_, row): &(usize, &Row)| {
            let mut values = row.values.iter().enumerate();
            values.all(|(mark, bits)| bits.is_none_or(|bits| bits == marks.read(mark, launch)))
        };
        let rows = self.rows.iter().enumerate().filter(holds);
        rows.max_by_key(|(_, row)| row.constants).map(|(index, _)| index)
    }

    /// The launch's values, but for those that have changed too often.
    fn steady(&self, marks: &Marks, launch: &Sample<'_>) -> Values {
        let families = self.made_by(Demand::Ordinary).count();
        let value = |mark| {
            let bits = Some(marks.read(mark, launch));
            let earlier = self.made_by(Demand::Ordinary).map(|row| row.values[mark]);
            let mut seen = vec![bits];
            earlier.for_each(|value| seen.extend(Some(value).filter(|it| !seen.contains(it))));
            let most = match families {
                FULL.. => 0,
                CROWDED.. => 1,
                _ if mark == BLOCK => BLOCK_SHAPES,
                _ => VALUES,
            };
            bits.filter(|_| self.is_kept(mark) && seen.len() <= most)
        };
        (0..marks.count()).map(value).collect()
    }

    fn is_kept(&self, mark: usize) -> bool {
        self.made_by(Demand::Ordinary).all(|row| row.values[mark].is_some())
    }

    fn made_by(&self, origin: Demand) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.origin == origin)
    }

    fn add(&mut self, marks: &Marks, values: Values, origin: Demand) -> usize {
        let (family, constants) =
            (Family::new(marks.assume(&values)), values.iter().flatten().count());
        self.rows.push(Row { values, constants, origin, family });
        self.rows.len() - 1
    }
}
