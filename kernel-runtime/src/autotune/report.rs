//! What tuning found.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// What [`tune!`](crate::tune) ran, and how each candidate fared. It prints as a table.
#[derive(Clone)]
pub struct Tuned {
    pub(super) ranking: Arc<Ranking>,
    /// Where the candidate that runs is in the ranking.
    pub(super) place: usize,
    pub(super) was_timed_now: bool,
}

/// One candidate's result.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Its position among the valid candidates.
    pub(super) candidate: usize,
    pub(super) choice: String,
    pub(super) time: Option<Duration>,
    pub(super) failure: Option<String>,
}

pub(super) struct Ranking {
    /// The fastest first, then those that were not timed, then those that failed.
    pub trials: Vec<Trial>,
    /// The hash of the exact size that they ran at.
    pub size: u64,
    pub basis: Basis,
}

/// What the order of a ranking rests on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Basis {
    Timed,
    SwitchedOff,
    Checked,
    NoRoom,
    DataNotReady,
}

impl Tuned {
    /// The candidate that ran, as in `TILE = 16, block = 256`.
    pub fn choice(&self) -> &str {
        &self.ranking.trials[self.place].choice
    }

    /// Every valid candidate: the fastest first, and those that failed last.
    pub fn trials(&self) -> &[Trial] {
        &self.ranking.trials
    }

    /// Whether this call timed the candidates, as opposed to using what was remembered.
    pub fn was_timed_now(&self) -> bool {
        self.was_timed_now
    }
}

impl Trial {
    /// The candidate, as in `TILE = 16, block = 256`.
    pub fn choice(&self) -> &str {
        &self.choice
    }

    /// Its best time on the device, unless it failed or was not timed.
    pub fn time(&self) -> Option<Duration> {
        self.time
    }

    /// The message of the error that it was skipped for.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.failure, self.time) {
            (Some(why), _) => write!(f, "{}: failed: {}", self.choice, why.replace('\n', "\n    ")),
            (None, Some(time)) => write!(f, "{}: {time:.1?}", self.choice),
            (None, None) => write!(f, "{}: not timed", self.choice),
        }
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "chose {}", self.choice())?;
        f.write_str(match self.ranking.basis {
            Basis::Timed => "",
            Basis::SwitchedOff => ", with no timing, since GPU_KERNEL_TUNING is off",
            Basis::Checked => ", with no timing, since the device is `Checked`",
            Basis::NoRoom => ", with no timing, since there was no room to copy the outputs",
            Basis::DataNotReady => ", with no timing, since the data was yet to be computed",
        })?;
        self.trials().iter().try_for_each(|trial| write!(f, "\n  {trial}"))
    }
}

impl fmt::Debug for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
