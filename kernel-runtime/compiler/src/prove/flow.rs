//! Statements and branches.

use super::Walker;
use super::solver::{Effort, Relation};
use super::state::written_in;
use super::value::Value;
use crate::description::Scalar;
use crate::ir::{Action, Label, Op, Stmt, Term, VariableId, is_doomed};
use crate::listing::Listing;
use crate::template::Location;

/// Each jump to a label copies all that was learnt on its way. Past so many, nothing is kept.
const MOST_EDGES: usize = 128;

impl Walker<'_, '_> {
    /// Writes the improved statements to `out`, and tells whether control gets past them.
    pub(super) fn block(&mut self, stmts: &[Stmt], out: &mut Vec<Stmt>) -> bool {
        stmts.iter().all(|stmt| self.stmt(stmt, out))
    }

    pub(super) fn stmt(&mut self, stmt: &Stmt, out: &mut Vec<Stmt>) -> bool {
        self.walks = self.walks.saturating_sub(1);
        let action = match &stmt.action {
            Action::Assign(place, value) => match place.variable().filter(|&id| self.follows(id)) {
                Some(id) => Action::Assign(place.clone(), self.assign(id, value)),
                None => Action::Assign(self.place(place), self.data(value)),
            },
            Action::Effect(result, effect) => {
                let effect = self.place(effect);
                result.iter().each(|&id| self.state.set(id, None));
                Action::Effect(*result, effect)
            }
            Action::If(condition, then, otherwise) => {
                return self.branch(stmt.at, condition, [then, otherwise], out);
            }
            Action::Block(label, body) => {
                let (start, first, mut improved) = (self.mark(), self.exits.len(), Vec::new());
                self.open.push((*label, start));
                if self.block(body, &mut improved) {
                    self.exit(*label);
                }
                self.open.pop();
                self.go_back(start);
                out.push(Action::Block(*label, improved).at(stmt.at));
                return self.arrive(*label, first, body);
            }
            Action::Loop(it) => return self.repeat(stmt.at, it, out),
            Action::Exit(label) => {
                self.exit(*label);
                Action::Exit(*label)
            }
            Action::Return(value) => Action::Return(value.as_ref().map(|value| self.data(value))),
            Action::Panic(_) | Action::Unreachable => stmt.action.clone(),
        };
        self.write_audits(stmt.at, out);
        out.push(action.at(stmt.at));
        !stmt.jumps()
    }

    fn assign(&mut self, id: VariableId, value: &Term) -> Term {
        if value.op == Op::Unset {
            self.state.set(id, None);
            return value.clone();
        }
        let effort = if self.is_relevant[id] { Effort::Launch } else { Effort::Glance };
        let mut improved = self.value(value, effort);
        let term = self.narrowed(&mut improved, effort);
        self.state.set(id, Some(improved.number));
        self.audited(value, term)
    }

    fn exit(&mut self, label: Label) {
        let edges = self.exits.iter().filter(|exit| exit.0 == label).count();
        if let Some(&(_, start)) = self.open.iter().rfind(|open| open.0 == label)
            && edges < MOST_EDGES
        {
            self.exits.push((label, self.edge_since(start)));
        }
    }

    /// Goes on from the label after `body`, by the jumps to it among the exits from `first` on.
    pub(super) fn arrive(&mut self, label: Label, first: usize, body: &[Stmt]) -> bool {
        let edges =
            self.exits.extract_if(first.., |exit| exit.0 == label).map(|exit| exit.1).list();
        if edges.len() < MOST_EDGES {
            return self.join(edges);
        }
        self.forget(&written_in(body));
        true
    }

    fn branch(
        &mut self,
        at: Location,
        condition: &Term,
        arms: [&[Stmt]; 2],
        out: &mut Vec<Stmt>,
    ) -> bool {
        let Value { term, number } = self.value(condition, Effort::Launch);
        let (poly, doomed) = (&number.poly, [is_doomed(arms[0]), is_doomed(arms[1])]);
        let mut known = poly.known().map(|known| known != 0);
        if known.is_none() && doomed[0] != doomed[1] && self.most_effort == Effort::Launch {
            known = self.solver.settles(poly, Relation::of(doomed[1])).then_some(doomed[1]);
            if known.is_none() {
                self.need(&self.solver.goals(poly, Relation::of(doomed[1])));
            }
        }
        let term = known.map_or(term, |truth| Term::int(truth.into(), Scalar::Bool));
        let condition = self.audited(condition, term);
        self.write_audits(at, out);
        if let Some(truth) = known {
            return self.block(arms[usize::from(!truth)], out);
        }
        let (start, mut edges, mut improved) = (self.mark(), Vec::new(), [Vec::new(), Vec::new()]);
        let effort = self.most_effort;
        for arm in 0..2 {
            self.solver.assume(poly, Relation::of(arm == 0));
            // How fast a thread gets to its panic does not matter.
            self.most_effort = if doomed[arm] { Effort::Glance } else { effort };
            if self.block(arms[arm], &mut improved[arm]) {
                edges.push(self.edge_since(start));
            }
            self.go_back(start);
        }
        self.most_effort = effort;
        let [then, otherwise] = improved;
        out.push(Action::If(condition, then, otherwise).at(at));
        self.join(edges)
    }
}
