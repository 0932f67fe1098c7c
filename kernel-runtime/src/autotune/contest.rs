//! Finds the candidate for a size that is new: by timing them all, or by checking an older ranking.

use super::candidates::Candidates;
use super::plan::Plan;
use super::rehearsal::Stage;
use super::report::{Basis, Ranking, Trial, Tuned};
use super::size::Size;
use super::{Tuner, saved};
use crate::{Device, Error, ErrorKind, Result};
use kernel_support::{setting, sort_by_key};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// After its warm-up, a candidate runs at most so often.
const ROUNDS: usize = 15;
/// No round starts later than this after the first.
const BUDGET: Duration = Duration::from_millis(250);
/// Once one candidate works, no other starts its warm-up later than this after the first.
const WARM_UP_BUDGET: Duration = Duration::from_secs(20);
/// From the third round on, one that takes this many times the best is not run again.
const HOPELESS: u32 = 2;

/// What `GPU_KERNEL_TUNING` says.
#[derive(PartialEq)]
enum Setting {
    On,
    Off,
    Again,
}

pub(super) struct Contest<'a, 'b> {
    tuner: &'a Tuner,
    device: &'a Device,
    size: Size,
    stage: Stage,
    candidates: &'a mut Candidates<'b>,
    /// Of the candidates that failed, in order.
    errors: Vec<Error>,
}

impl<'a, 'b> Contest<'a, 'b> {
    /// `is_early` says that work which comes before this has yet to run.
    pub fn new(
        tuner: &'a Tuner,
        device: &'a Device,
        size: Size,
        is_early: bool,
        candidates: &'a mut Candidates<'b>,
    ) -> Self {
        Self { tuner, device, size, stage: Stage::new(is_early), candidates, errors: Vec::new() }
    }

    /// `known` is the ranking from a like size.
    pub fn decide(mut self, known: Option<Arc<Ranking>>) -> Result<Tuned> {
        let setting = self.setting()?;
        if let Some(tuned) = self.reuse(known)? {
            return Ok(tuned);
        }
        let choices = self.candidates.choices()?;
        let plan = Plan::of(self.candidates, choices.len(), &self.stage).ok_or_else(|| {
            let why = "its body runs many times, but each run changes which buffers the next uses: \
                       swap references that are local to the body, and the buffers after `tune!`";
            self.tuner.error(ErrorKind::InvalidLaunch, why)
        })?;
        if setting == Setting::Off {
            return self.rank(choices, Basis::SwitchedOff);
        } else if !self.device.is_worth_timing() {
            return self.rank(choices, Basis::Checked);
        }
        let code = plan.digest(self.tuner.text, &choices);
        let key = saved::key(self.device, code, self.size.class);
        let stored = saved::load(&key, choices.len()).filter(|_| setting != Setting::Again);
        if let Some(tuned) = self.reuse(stored.map(Arc::new))? {
            return Ok(tuned);
        }
        plan.compile();
        let tuned = self.rank(choices, Basis::Timed)?;
        let is_chance = |error: &Error| match error.kind() {
            ErrorKind::Driver | ErrorKind::OutOfMemory => true,
            ErrorKind::Panic => self.stage.is_early,
            _ => false,
        };
        if tuned.was_timed_now && !self.errors.iter().any(is_chance) {
            saved::store(&key, &tuned.ranking);
        }
        Ok(tuned)
    }

    fn setting(&self) -> Result<Setting> {
        let Some(text) = setting::text("GPU_KERNEL_TUNING") else { return Ok(Setting::On) };
        match setting::switch(&text) {
            Some(true) => Ok(Setting::On),
            Some(false) => Ok(Setting::Off),
            None if text.eq_ignore_ascii_case("again") => Ok(Setting::Again),
            None => Err(self.tuner.error(
                ErrorKind::InvalidSetting,
                format_args!("GPU_KERNEL_TUNING is `{text}`, and can be `on`, `off` or `again`"),
            )),
        }
    }

    /// The best in an older ranking that works at this size, unless all should be timed again.
    fn reuse(&mut self, ranking: Option<Arc<Ranking>>) -> Result<Option<Tuned>> {
        let Some(ranking) = ranking else { return Ok(None) };
        let at = |place| Some(Tuned { ranking: ranking.clone(), place, was_timed_now: false });
        if ranking.size == self.size.exact {
            return Ok(at(0));
        } else if ranking.basis != Basis::Timed {
            return Ok(None);
        }
        // The failures come first: one that works now may be the fastest.
        let working = ranking.trials.iter().take_while(|trial| trial.failure.is_none()).count();
        for place in (working..ranking.trials.len()).chain(0..working) {
            match self.rehearse(ranking.trials[place].candidate)? {
                _ if self.stage.lacked_room() => return Ok(at(0)),
                Ok(_) => return Ok(at(place).filter(|_| place < working)),
                Err(_) => {}
            }
        }
        Ok(None)
    }

    /// The outer error ends the tuning, and the inner one is the candidate's own.
    fn rehearse(&mut self, candidate: usize) -> Result<Result<Duration>> {
        use ErrorKind::{Check, DeviceLost, PendingPanic};
        match self.stage.rehearse(|| self.candidates.run(candidate)) {
            // To skip a candidate that races would hide a bug that may win on a GPU.
            Err(error) if matches!(error.kind(), Check | DeviceLost | PendingPanic) => Err(error),
            Err(error) if self.stage.met_poison() => Err(error),
            outcome => Ok(outcome),
        }
    }

    fn rank(&mut self, choices: Vec<String>, mut basis: Basis) -> Result<Tuned> {
        let untried = |(candidate, choice)| Trial { candidate, choice, time: None, failure: None };
        let mut trials: Vec<Trial> = choices.into_iter().enumerate().map(untried).collect();
        self.warm_up(&mut trials, basis)?;
        if self.stage.lacked_room() {
            basis = Basis::NoRoom;
        } else if basis == Basis::Timed {
            self.race(&mut trials)?;
        }
        if trials.iter().all(|trial| trial.failure.is_some()) {
            if !self.stage.is_early {
                return Err(self.all_failed(&trials));
            }
            basis = Basis::DataNotReady;
            trials.iter_mut().for_each(|trial| trial.failure = None);
        }
        if basis != Basis::Timed {
            trials.iter_mut().for_each(|trial| trial.time = None);
        }
        sort_by_key(&mut trials, |trial| {
            (trial.failure.is_some(), trial.time.is_none(), trial.time)
        });
        let ranking = Arc::new(Ranking { trials, size: self.size.exact, basis });
        let tuned = Tuned { ranking, place: 0, was_timed_now: basis == Basis::Timed };
        let is_clean = self.errors.is_empty() && !matches!(basis, Basis::NoRoom);
        let level = if is_clean { log::Level::Info } else { log::Level::Warn };
        log::log!(level, "the tuning at {} on {} {tuned}", self.tuner.location, self.device);
        Ok(tuned)
    }

    /// Runs each once, which shows whether it works. That time counts only until there is another.
    fn warm_up(&mut self, trials: &mut [Trial], basis: Basis) -> Result<()> {
        let (start, mut one_works) = (Instant::now(), false);
        for trial in trials {
            let is_enough = match basis {
                Basis::Timed => start.elapsed() > WARM_UP_BUDGET,
                _ => basis == Basis::SwitchedOff,
            };
            if self.stage.lacked_room() || one_works && is_enough {
                break;
            }
            self.time(trial)?;
            one_works |= trial.time.is_some();
        }
        Ok(())
    }

    /// The candidates take turns, so that a change in the device's clock touches all alike.
    fn race(&mut self, trials: &mut [Trial]) -> Result<()> {
        let start = Instant::now();
        for round in 0..ROUNDS {
            let Some(best) = trials.iter().filter_map(|trial| trial.time).min() else { break };
            let has_hope = |time| round < 2 || time <= best * HOPELESS;
            let field: Vec<&mut Trial> =
                trials.iter_mut().filter(|trial| trial.time.is_some_and(has_hope)).collect();
            if field.len() < 2 || start.elapsed() > BUDGET {
                break;
            }
            field.into_iter().try_for_each(|trial| self.time(trial))?;
        }
        Ok(())
    }

    /// A candidate's time is its shortest, since whatever disturbs a run only adds to it.
    fn time(&mut self, trial: &mut Trial) -> Result<()> {
        match self.rehearse(trial.candidate)? {
            Ok(time) => trial.time = Some(trial.time.map_or(time, |best| best.min(time))),
            Err(_) if self.stage.lacked_room() => {}
            Err(error) => {
                (trial.time, trial.failure) = (None, Some(error.to_string()));
                self.errors.push(error);
            }
        }
        Ok(())
    }

    /// It has the kind of the first failure, and its panic.
    fn all_failed(&self, trials: &[Trial]) -> Error {
        const SHOWN: usize = 8;
        let mut list: String = trials.iter().take(SHOWN).map(|it| format!("\n  {it}")).collect();
        if trials.len() > SHOWN {
            list += &format!("\n  and {} more", trials.len() - SHOWN);
        }
        let at = self.tuner.location;
        self.errors[0].reworded(format!("cannot tune at {at}: every candidate failed:{list}"))
    }
}
