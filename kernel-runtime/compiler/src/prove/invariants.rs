//! What stays true of a variable from one turn of a loop to the next.
//!
//! A first walk, the *probe*, knows nothing of the variables and sees how a turn changes them. That
//! suggests invariants. The real walk assumes those at the top, and must prove them again at the bottom.

use super::Walker;
use super::solver::{Atom, Effort, Interval, Poly};
use super::state::Number;
use super::value::{Value, followed};
use crate::description::Scalar;
use crate::ir::{Label, Loop, VariableId};
use crate::listing::Listing;

const MOST_CEILINGS: usize = 6;

/// A variable, and the number of an invariant about it.
pub(super) type Key = (VariableId, usize);

/// The invariant that each turn adds the same step.
const STEPS_EVENLY: usize = 0;
/// The invariants before it are about the limits of types, and the variable's first value.
const FIRST_CEILING: usize = 9;

/// A variable that has a value when a loop starts, and that the loop writes.
pub(super) struct Carried {
    pub id: VariableId,
    scalar: Scalar,
    start: Number,
    step: Option<Poly>,
    rises: bool,
    falls: bool,
    /// Whether no turn adds more than one.
    creeps: bool,
    ceilings: Vec<Poly>,
}

/// A carried variable at the top of some turn.
pub(super) struct Head {
    id: VariableId,
    scalar: Scalar,
    value: Poly,
    /// What each turn adds, if the value follows from the number of turns.
    step: Option<Poly>,
    /// 1 if it seems to rise, and -1 if it seems to fall.
    direction: i128,
    /// Each says that `sign * value + rest` is at least zero.
    invariants: Vec<(usize, i128, Poly)>,
}

impl Walker<'_, '_> {
    pub(super) fn carried(&self, id: VariableId) -> Option<Carried> {
        let scalar = followed(&self.routine.variables[id].ty).filter(|_| self.is_relevant[id])?;
        let start = self.as_guarded(self.state.get(id)?.clone(), scalar);
        let (rises, falls, creeps) = (false, false, false);
        Some(Carried { id, scalar, start, step: None, rises, falls, creeps, ceilings: Vec::new() })
    }

    fn current(&mut self, id: VariableId) -> Value {
        self.value(&self.routine.term(id), Effort::Glance)
    }

    /// Finds how a turn changes each variable. All that the loop writes must be unknown.
    pub(super) fn probe(&mut self, it: &Loop, carried: &mut [Carried]) {
        let age = self.solver.age();
        let heads = carried.iter().map(|one| self.current(one.id).number.poly).list();
        self.compared = Some(Vec::new());
        let goes_round = self.block(&it.body, &mut Vec::new());
        let compared = self.compared.take().unwrap_or_default();
        let mut ceilings = Vec::new();
        for (one, head) in carried.iter_mut().zip(&heads).filter(|_| goes_round) {
            let next = self.current(one.id).number.poly;
            let change = next.minus(head);
            if next.is(&one.start.poly) {
                one.step = Some(Poly::constant(0));
            } else if self.solver.is_older(&change, age) {
                one.step = Some(change.clone());
            }
            one.rises = self.solver.proves(&change, Effort::Facts);
            one.falls = !one.rises && self.solver.proves(&change.negated(), Effort::Facts);
            if one.step.is_none() && one.scalar != Scalar::Bool {
                one.creeps = one.rises && self.solver.proves(&change.affine(-1, 1), Effort::Facts);
                if !one.rises && !one.falls {
                    ceilings.push(self.solver.highest(&next, Effort::Launch));
                }
            }
        }
        // What a variable is compared with is a likely bound, for it and for those that copy it.
        for head in &heads {
            for difference in &compared {
                for limit in &[head.minus(difference), head.plus(difference)] {
                    if !ceilings.is_empty() && self.solver.is_older(limit, age) {
                        ceilings.push(limit.affine(1, -1));
                        ceilings.push(limit.clone());
                    }
                }
            }
        }
        let mut kept: Vec<Poly> = Vec::new();
        for ceiling in ceilings {
            let is_of_use = !ceiling.is_lost() && ceiling.constant_term() < Interval::I32.high;
            if is_of_use && kept.len() < MOST_CEILINGS && !kept.contains(&ceiling) {
                kept.push(ceiling);
            }
        }
        let wanders = |one: &&mut Carried| one.step.is_none() && !one.rises && !one.falls;
        carried.iter_mut().filter(wanders).each(|one| one.ceilings.clone_from(&kept));
    }

    /// Drops the guesses that name a choice which control may not have made before the loop. A
    /// proof about a choice believes the facts on the way to it.
    pub(super) fn drop_unfounded(&self, carried: &mut [Carried]) {
        let is_made = |choice: Atom| {
            let mut values = self.state.numbers().map(|it| self.solver.resolved(&it.poly));
            values.any(|value| value.has(choice))
        };
        let is_founded = |guess: &Poly| {
            guess.atoms().all(|atom| self.solver.meaning(atom).cases().is_none() || is_made(atom))
        };
        for one in carried {
            one.ceilings.retain(is_founded);
            one.step = one.step.take().filter(is_founded);
        }
    }

    /// The variable's value after some number of `turns`, with the invariants that hold at the start.
    pub(super) fn head(&mut self, label: Label, one: &Carried, turns: Atom) -> Head {
        let is_believed =
            |this: &Self, invariant| !this.doubts.contains(&(label, (one.id, invariant)));
        let step = one.step.clone().filter(|_| is_believed(self, STEPS_EVENLY));
        let mut start = Value { term: self.routine.term(one.id), number: one.start.clone() };
        let start =
            if step.is_some() { start.number.poly } else { self.exact(&mut start, Effort::Launch) };
        let limits = Interval::of_type(one.scalar);
        let small = Interval::I32.clamped(limits);
        let bound = |end: i128| Some(Poly::constant(end));
        let mut candidates = vec![
            (1, bound(0)),
            (1, bound(small.low)),
            (1, bound(limits.low)),
            (-1, bound(small.high)),
            (-1, bound(limits.high)),
            (1, (one.rises && step.is_none()).then(|| start.clone())),
            (-1, (one.falls && step.is_none()).then(|| start.clone())),
            (-1, one.creeps.then(|| start.plus(&turns.into()))),
        ];
        one.ceilings.iter().each(|ceiling| candidates.push((-1, Some(ceiling.clone()))));
        let mut invariants: Vec<(usize, i128, Poly)> = Vec::new();
        let is_still = step.as_ref().is_some_and(|step| step.known() == Some(0));
        for (index, &(sign, ref bound)) in candidates.iter().enumerate().filter(|_| !is_still) {
            let Some(rest) = bound.as_ref().map(|bound| bound.affine(-sign, 0)) else { continue };
            let at_first = rest.substituted(turns, &Poly::constant(0)).plus_times(sign, &start);
            if !is_believed(self, index + 1) {
                continue;
            } else if self.solver.proves(&at_first, Effort::Launch) {
                invariants.push((index + 1, sign, rest));
            } else if let (Some(needs), 0 | 3, Some(_)) = (self.needs.last_mut(), index, &step) {
                needs.counters.push(at_first);
            }
        }
        let mut range = if step.is_some() { Interval::ALL } else { limits };
        for (_, sign, rest) in &invariants {
            match rest.known() {
                Some(rest) if *sign == 1 => range.low = range.low.max(-rest),
                Some(rest) => range.high = range.high.min(rest),
                None => {}
            }
        }
        let value = match &step {
            Some(step) => start.plus(&step.times(&turns.into())),
            None => self.solver.unknown(range).into(),
        };
        for (_, sign, rest) in &invariants {
            let is_strongest = rest
                .known()
                .is_none_or(|it| it == if *sign == 1 { -range.low } else { range.high });
            if is_strongest {
                self.solver.note(rest.plus_times(*sign, &value));
            }
        }
        let is_small = range.is_within(Interval::I32) || is_still && one.start.is_small;
        self.state.set(one.id, Some(Number { poly: value.clone(), is_small }));
        let rises = one.step.as_ref().map_or(one.rises, |step| self.solver.seems_positive(step));
        let direction = if rises { 1 } else { -i128::from(one.falls || one.step.is_some()) };
        Head { id: one.id, scalar: one.scalar, value, step, direction, invariants }
    }

    /// At the bottom of the loop, doubts each invariant that cannot be proved. Tells whether all can.
    pub(super) fn upholds(&mut self, label: Label, head: &Head, turns: Atom) -> bool {
        let stored = self.state.get(head.id).map(|number| self.solver.resolved(&number.poly));
        let next = match (&head.step, stored) {
            (None, _) => self.next_value(head),
            (Some(step), Some(next)) if next.is(&self.solver.resolved(&head.value.plus(step))) => {
                next
            }
            _ => return !self.doubts.insert((label, (head.id, STEPS_EVENLY))),
        };
        let (mut holds, mut proved) = (true, Vec::<Poly>::new());
        for (number, sign, rest) in &head.invariants {
            let goal =
                rest.substituted(turns, &Poly::from(turns).affine(1, 1)).plus_times(*sign, &next);
            let is_implied =
                proved.iter().any(|other| goal.minus(other).known().is_some_and(|it| it >= 0));
            // A ceiling is a guess, and one that needs a precondition holds by chance.
            let effort = if *number >= FIRST_CEILING { Effort::Facts } else { Effort::Launch };
            if is_implied || self.solver.proves(&goal, effort) {
                proved.push(goal);
            } else {
                self.doubts.insert((label, (head.id, *number)));
                holds = false;
            }
        }
        holds
    }

    fn next_value(&mut self, head: &Head) -> Poly {
        let mut next = self.current(head.id);
        self.exact(&mut next, Effort::Launch)
    }

    /// At the bottom of the loop, whether something that is bounded moves one way in every turn.
    pub(super) fn runs_out(&mut self, heads: &[Head]) -> bool {
        let mut together = Poly::constant(0);
        for head in heads.iter().filter(|head| head.scalar != Scalar::Bool && head.direction != 0) {
            let change =
                head.step.clone().unwrap_or_else(|| self.next_value(head).minus(&head.value));
            if head.step.is_none()
                || head.invariants.iter().any(|invariant| invariant.1 == -head.direction)
            {
                if self.solver.proves(&change.affine(head.direction, -1), Effort::Launch) {
                    return true;
                }
                together = together.plus_times(head.direction, &change);
            }
        }
        self.solver.proves(&together.affine(1, -1), Effort::Launch)
    }
}
