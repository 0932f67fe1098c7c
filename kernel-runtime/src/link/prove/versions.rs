//! Tests once, before a loop whose range depends on data, what its checks would test in each turn.
//!
//! The loop is simply written twice, under an `if`. Walking that proves the first copy's checks from
//! the condition, so nothing here can make the program unsound. The second copy keeps its checks,
//! and so fails in the very turn in which Rust would.

use super::Walker;
use super::solver::{Atom, Meaning, Operation, Poly};
use super::value::followed;
use crate::link::describe::Scalar;
use crate::link::ir::{
    Action, Binary, Comparison, Label, Loop, Op, Position, Stmt, Term, Usage, VariableId,
    each_stmt, rewrite_terms,
};
use crate::link::template::Location;
use crate::link::types::Type;
use std::collections::HashMap;

/// How many statements a loop may have to be written twice.
const LONGEST_LOOP: usize = 400;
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
            all.extend(each.iter().map(|goal| self.solver.in_older_terms(goal, needs.age)));
        }
        if all.iter().all(|need| self.solver.may_hold_in_a_thread(need)) {
            needs.checks.extend(all);
        }
    }

    /// The statement that chooses between two copies of a loop, if that is worth it.
    pub(super) fn in_two_versions(
        &mut self,
        at: Location,
        it: &Loop,
        needs: Needs,
    ) -> Option<Stmt> {
        if needs.checks.is_empty() {
            return None;
        }
        let mut size = 0;
        each_stmt(&it.body, &mut |_| size += 1);
        // Threads that wait for each other must stay in one copy.
        if it.cooperates
            || it.polls()
            || size > LONGEST_LOOP.min(self.room)
            || self.copies.contains(&it.label)
        {
            return None;
        }
        let mut tests = self.tests(&needs.checks, &[]);
        if tests.is_empty() {
            return None;
        }
        tests.extend(self.tests(&needs.counters, &tests));
        let condition = tests
            .into_iter()
            .map(|test| test.1)
            .reduce(|all, test| all.binary(Binary::And, &test))?;
        self.room -= size;
        let checked = Loop { unroll: Some(1), is_fallback: true, ..it.clone() };
        let fast = self.renamed(at, it);
        self.copies.push(it.label);
        each_stmt(&it.body, &mut |stmt| {
            if let Action::Loop(inner) = &stmt.action {
                self.copies.push(inner.label);
            }
        });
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
            return poly
                .known()
                .map(|known| [known.max(0), -known.min(0)].map(|it| Term::int(it, scalar)));
        };
        let (holder, held) = self.holder(atom)?;
        let factor = poly.split(atom).0;
        let mut sides = self.sides(&poly.minus(&factor.times(&held)), scalar)?;
        for (side, factor) in sides.iter_mut().zip(self.sides(&factor, scalar)?) {
            if factor.known() != Some(0) {
                *side = side.binary(Binary::Add, &holder.cast(scalar).binary(Binary::Mul, &factor));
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
            return Some((Term::leaf(Op::Position(kinds[at % 4], at / 4), Type::USIZE), own));
        }
        let is_held =
            |poly: &Poly| poly.top() == Some(atom) && poly.split(atom).0.known() == Some(1);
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

    /// A copy of a loop with labels and variables of its own, so that those can be narrower.
    fn renamed(&mut self, at: Location, it: &Loop) -> Vec<Stmt> {
        let inside = Usage::within(&it.body, self.usage.len());
        let (mut new, mut before, mut after) = (HashMap::new(), Vec::new(), Vec::new());
        for (id, inside) in inside.iter().enumerate().filter(|(_, it)| it.writes > 0) {
            let is_local = inside.mentions == self.usage[id].mentions;
            let is_carried = self.is_relevant[id] && self.state.get(id).is_some();
            if is_local || is_carried {
                self.routine.variables.push(self.routine.variables[id].clone());
                self.usage.push(self.usage[id]);
                self.is_relevant.push(self.is_relevant[id]);
                let (old, own) = (self.routine.term(id), self.routine.term(self.usage.len() - 1));
                if !is_local {
                    before.push(Action::Assign(own.clone(), old.clone()).at(at));
                    after.push(Action::Assign(old, own.clone()).at(at));
                }
                new.insert(id, own);
            }
        }
        let mut copy = vec![Action::Loop(it.clone()).at(at)];
        rewrite_terms(&mut copy, &|term| term.substituted(&|id| new.get(&id).cloned()));
        self.relabel(&mut copy, &new, &after, &mut HashMap::new());
        before.append(&mut copy);
        before
    }

    /// Gives the copy its own labels and results, and runs `after` on each way out of it.
    fn relabel(
        &mut self,
        stmts: &mut Vec<Stmt>,
        variables: &HashMap<VariableId, Term>,
        after: &[Stmt],
        labels: &mut HashMap<Label, (Label, bool)>,
    ) {
        for mut stmt in std::mem::take(stmts) {
            match &mut stmt.action {
                Action::Block(label, _) | Action::Loop(Loop { label, .. }) => {
                    let (new, is_outermost) = (self.routine.label(label.name), labels.is_empty());
                    self.copies.extend(is_outermost.then_some(new));
                    labels.insert(std::mem::replace(label, new), (new, is_outermost));
                }
                Action::Exit(label) => {
                    let (new, leaves) = labels.get(label).copied().unwrap_or((*label, true));
                    *label = new;
                    stmts.extend_from_slice(if leaves { after } else { &[] });
                }
                Action::Effect(Some(result), _) => {
                    *result = variables.get(result).and_then(Term::variable).unwrap_or(*result);
                }
                _ => {}
            }
            for block in stmt.blocks_mut().into_iter().flatten() {
                self.relabel(block, variables, after, labels);
            }
            stmts.push(stmt);
        }
    }
}
