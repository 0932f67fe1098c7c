//! Tests once, before a loop whose range depends on data, what its checks would test in each turn.
//!
//! The loop is simply written twice, under an `if`. Walking that proves the first copy's checks from
//! the condition, so nothing here can make the program unsound. The second copy keeps its checks,
//! and so fails in the very turn in which Rust would.

use super::Walker;
use super::copies::Copy;
use super::solver::{Atom, Meaning, Operation, Poly};
use super::value::followed;
use crate::description::Scalar;
use crate::ir::{Action, Binary, Comparison, Loop, LoopRole, Op, Position, Stmt, Term, VariableId};
use crate::listing::Listing;
use crate::template::Location;
use crate::types::Type;

const MOST_CONDITIONS: usize = 8;

/// What the walk of a loop would have liked to know at its start.
#[derive(Default)]
pub(super) struct Needs {
    /// How many atoms there were at the start.
    pub age: usize,
    /// Each would prove a check, if it were at least zero.
    pub checks: Vec<Poly>,
    /// Each would let a counter have 32 bits.
    pub counters: Vec<Poly>,
}

impl Walker<'_, '_> {
    /// Notes what the innermost loop would need at its start for these goals to hold.
    pub(super) fn need(&mut self, goals: &[Poly]) {
        let Some(needs) = self.needs.last_mut().filter(|_| self.compared.is_none()) else { return };
        let mut all = Vec::new();
        for goal in goals {
            // An index that was widened from a signed one is that one, unless that is negative.
            let widened = goal.top().and_then(|top| match self.solver.meaning(top) {
                Meaning::Apply(Operation::Wrap(_), [it, _]) if top.index() >= needs.age => {
                    Some(vec![it.clone(), goal.substituted(top, it)])
                }
                _ => None,
            });
            let each = widened.unwrap_or_else(|| vec![goal.clone()]);
            each.iter().each(|goal| all.push(self.solver.in_older_terms(goal, needs.age)));
        }
        if all.iter().all(|need| self.solver.may_hold_in_a_thread(need)) {
            needs.checks.append(&mut all);
        }
    }

    /// The statement that chooses between two copies of a loop, if that is worth it.
    pub(super) fn in_two_versions(
        &mut self,
        at: Location,
        it: &Loop,
        needs: Needs,
    ) -> Option<Stmt> {
        let size = self.room_for(it)?;
        let mut tests = self.tests(&needs.checks, &[]);
        if tests.is_empty() {
            return None;
        }
        self.room -= size;
        tests.append(&mut self.tests(&needs.counters, &tests));
        let mut condition = tests[0].1.clone();
        tests[1..].iter().each(|test| condition = condition.binary(Binary::And, &test.1));
        let Copy { before: mut fast, it: copy, mut after } = self.copy(at, it);
        fast.push(Action::Loop(Loop { role: LoopRole::Tested, ..copy }).at(at));
        fast.append(&mut after);
        let checked = Loop { unroll: Some(1), role: LoopRole::Fallback, ..it.clone() };
        Some(Action::If(condition, fast, vec![Action::Loop(checked).at(at)]).at(at))
    }

    /// A comparison for each need that no other implies.
    fn tests(&self, needs: &[Poly], earlier: &[(Poly, Term)]) -> Vec<(Poly, Term)> {
        let implies = |strong: &Poly, weak: &Poly| self.solver.range(&weak.minus(strong)).low >= 0;
        let mut tests: Vec<(Poly, Term)> = Vec::new();
        for need in needs.iter().filter(|need| self.solver.range(need).low < 0) {
            if tests.len() < MOST_CONDITIONS
                && !tests.iter().chain(earlier).any(|test| implies(&test.0, need))
                && let Some(test) = self.at_least_zero(need)
            {
                tests.retain(|test| !implies(need, &test.0));
                tests.push((need.clone(), test));
            }
        }
        tests
    }

    fn at_least_zero(&self, poly: &Poly) -> Option<Term> {
        let is_natural = poly.atoms().all(|atom| self.solver.range(&atom.into()).low >= 0);
        let [gains, losses] =
            self.sides(poly, if is_natural { Scalar::Usize } else { Scalar::Isize })?;
        Some(losses.compare(Comparison::AtMost, &gains))
    }

    /// Two terms whose difference is the polynomial, modulo their type.
    fn sides(&self, poly: &Poly, scalar: Scalar) -> Option<[Term; 2]> {
        let Some(atom) = poly.top() else {
            let known = poly.known()?;
            return Some([Term::int(known.max(0), scalar), Term::int(-known.min(0), scalar)]);
        };
        let (holder, held) = self.holder(atom)?;
        let factor = poly.factor_of(atom);
        let mut sides = self.sides(&poly.minus(&factor.times(&held)), scalar)?;
        for (side, factor) in sides.iter_mut().zip(&self.sides(&factor, scalar)?) {
            if factor.known() != Some(0) {
                *side = side.binary(Binary::Add, &holder.cast(scalar).binary(Binary::Mul, factor));
            }
        }
        Some(sides)
    }

    /// A term whose value is the atom plus earlier ones, and that value.
    fn holder(&self, atom: Atom) -> Option<(Term, Poly)> {
        let own = Poly::from(atom);
        let kinds =
            [Position::Thread, Position::Block, Position::BlockExtent, Position::GridExtent];
        if let Some(at) = self.positions.as_flattened().iter().position(|it| *it == own) {
            return Some((Term::nullary(Op::Position(kinds[at % 4], at / 4), Type::USIZE), own));
        }
        let is_held =
            |poly: &Poly| poly.top() == Some(atom) && poly.factor_of(atom).known() == Some(1);
        let holds = |id: VariableId| {
            let variable = &self.routine.variables[id];
            followed(&variable.ty)?;
            let held = match self.solver.meaning(atom) {
                Meaning::Input(offset, ..) if variable.offset == Some(*offset) => own.clone(),
                _ => self.state.get(id).map(|it| it.poly.clone()).filter(is_held)?,
            };
            Some((self.routine.term(id), held))
        };
        let held =
            (0..self.routine.variables.len()).filter_map(holds).min_by_key(|it| it.1.terms().len());
        held.or_else(|| match self.solver.meaning(atom) {
            Meaning::Apply(Operation::Wrap(scalar), [operand, _]) => {
                let [gains, losses] = self.sides(operand, *scalar)?;
                Some((gains.binary(Binary::Sub, &losses), own.clone()))
            }
            _ => None,
        })
    }
}
