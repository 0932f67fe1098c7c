//! The closure that `tune!` makes. Each call walks through the candidates, and runs at most one.

use super::size::mix;
use super::{Tuned, Tuner};
use crate::backend::{Held, Span};
use crate::host::intercept::{self, Bypass, Interceptor, Work};
use crate::{Error, ErrorKind, Result};
use std::cell::Cell;
use std::fmt::Debug;

const MOST_CANDIDATES: usize = 1024;
/// Of all the loops together, whether or not the conditions hold.
const MOST_STEPS: u64 = 1 << 16;

/// One pass through the candidates.
pub struct Walk {
    tuner: &'static Tuner,
    steps: u64,
    /// How many valid candidates it has passed.
    count: usize,
    /// A hash of which they were.
    signature: u64,
    /// The one to run.
    goal: Option<usize>,
    /// Each one's values in words, if they are wanted.
    choices: Option<Vec<String>>,
}

impl Walk {
    fn new(tuner: &'static Tuner) -> Self {
        Self { tuner, steps: 0, count: 0, signature: 0, goal: None, choices: None }
    }

    /// Starts a turn of one of the loops.
    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS { Err(self.too_many()) } else { Ok(()) }
    }

    /// Says whether to run the valid candidate that has these values.
    #[inline]
    pub fn arrive(&mut self, values: &[(&str, &dyn Debug)]) -> bool {
        if let Some(choices) = &mut self.choices {
            choices.push(describe(values));
        }
        self.signature = mix(self.signature, self.steps);
        self.count += 1;
        self.goal == Some(self.count - 1)
    }

    #[cold]
    fn too_many(&self) -> Error {
        let why = format_args!(
            "there are too many candidates: the limit is {MOST_CANDIDATES} that meet the \
             conditions, among {MOST_STEPS} in all"
        );
        self.tuner.error(ErrorKind::InvalidLaunch, why)
    }
}

#[cold]
fn describe(values: &[(&str, &dyn Debug)]) -> String {
    let values = values.iter().map(|(name, value)| format!("{name} = {value:?}"));
    values.collect::<Vec<_>>().join(", ")
}

/// The candidates that are valid for one call.
pub(super) struct Candidates<'a> {
    walk: &'a mut dyn FnMut(&mut Walk) -> Result<()>,
    survey: Walk,
}

impl<'a> Candidates<'a> {
    #[inline]
    pub fn survey(
        tuner: &'static Tuner,
        walk: &'a mut dyn FnMut(&mut Walk) -> Result<()>,
    ) -> Result<Self> {
        let mut survey = Walk::new(tuner);
        walk(&mut survey)?;
        match survey.count {
            0 => Err(tuner.error(
                ErrorKind::InvalidLaunch,
                "no candidate meets the conditions: add one that suits every size",
            )),
            1..=MOST_CANDIDATES => Ok(Self { walk, survey }),
            _ => Err(survey.too_many()),
        }
    }

    pub fn signature(&self) -> u64 {
        self.survey.signature
    }

    /// Each one's values in words.
    pub fn choices(&mut self) -> Result<Vec<String>> {
        let mut walk = Walk { choices: Some(Vec::new()), ..Walk::new(self.survey.tuner) };
        (self.walk)(&mut walk)?;
        walk.choices.filter(|_| walk.signature == self.signature()).ok_or_else(|| self.unsteady())
    }

    pub fn run(&mut self, candidate: usize) -> Result<()> {
        let mut walk = Walk { goal: Some(candidate), ..Walk::new(self.survey.tuner) };
        (self.walk)(&mut walk)?;
        if walk.count > candidate { Ok(()) } else { Err(self.unsteady()) }
    }

    /// Runs the chosen one for real, or the next best if it is refused before it has done anything.
    pub fn commit(&mut self, mut tuned: Tuned) -> Result<Tuned> {
        use ErrorKind::{Compile, InvalidLaunch, InvalidShape, Unavailable, Unsupported};
        let mut first_refusal = None;
        while let Some(trial) = tuned.ranking.trials.get(tuned.place) {
            if first_refusal.is_some() && trial.failure.is_some() {
                break;
            }
            let (outcome, has_begun) = intercept::with_current(|outer| {
                let watch = WriteDetector { outer, has_begun: Cell::new(false) };
                (intercept::to(Some(&watch), || self.run(trial.candidate)), watch.has_begun.get())
            });
            let Err(error) = outcome else { return Ok(tuned) };
            let kinds = [Compile, InvalidLaunch, InvalidShape, Unavailable, Unsupported];
            if has_begun || !kinds.contains(&error.kind()) {
                return Err(error);
            }
            first_refusal.get_or_insert(error);
            tuned.place += 1;
        }
        Err(first_refusal.unwrap_or_else(|| self.unsteady()))
    }

    #[cold]
    fn unsteady(&self) -> Error {
        let why = "the candidates changed within one call: the lists and conditions are evaluated \
                   several times, and must give the same each time";
        self.survey.tuner.error(ErrorKind::InvalidLaunch, why)
    }
}

/// Lets everything through, and notes whether any of it could have changed the data.
struct WriteDetector<'a> {
    outer: Option<&'a dyn Interceptor>,
    has_begun: Cell<bool>,
}

impl Interceptor for WriteDetector<'_> {
    fn take(&self, work: Work<'_>) -> Result<()> {
        self.outer.map_or_else(|| work.run(), |outer| outer.take(work))?;
        self.has_begun.set(true);
        Ok(())
    }

    fn substitute(&self, action: &str, span: Span<'_>) -> Result<Option<Held>> {
        self.outer.map_or(Ok(None), |outer| outer.substitute(action, span))
    }

    fn allow(&self, action: &str, bypass: Bypass) -> Result<()> {
        self.has_begun.update(|has_begun| has_begun || bypass == Bypass::Writes);
        self.outer.map_or(Ok(()), |outer| outer.allow(action, bypass))
    }

    fn defers(&self) -> bool {
        self.outer.is_some_and(Interceptor::defers)
    }
}
