//! The values of the variables at one point, and how paths part and join.

use super::Walker;
use super::solver::{Fact, Poly};
use crate::ir::{Stmt, VariableId, each_stmt};
use crate::listing::Listing;

/// What is known of an integer, a `bool`, or the lowest four bits of a pointer.
#[derive(Clone)]
pub(super) struct Number {
    /// It equals the value, modulo the number of values that the type has.
    pub poly: Poly,
    /// Whether the polynomial is known to be in the range of an `i32`.
    pub is_small: bool,
}

impl From<Poly> for Number {
    fn from(poly: Poly) -> Self {
        Self { poly, is_small: false }
    }
}

pub(super) struct State {
    values: Vec<Option<Number>>,
    /// Each change so far, with the value before it.
    trail: Vec<(VariableId, Option<Number>)>,
}

/// A point that the walk can go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    changes: usize,
    facts: usize,
}

/// What a path has changed and learnt since a mark.
pub(super) struct Edge {
    /// In the order of the variables.
    values: Vec<(VariableId, Option<Number>)>,
    facts: Vec<Fact>,
}

impl State {
    pub fn new(variables: usize) -> Self {
        Self { values: vec![None; variables], trail: Vec::new() }
    }

    pub fn get(&self, id: VariableId) -> Option<&Number> {
        self.values.get(id)?.as_ref()
    }

    /// The latest variables' come first.
    pub fn numbers(&self) -> impl Iterator<Item = &Number> {
        self.values.iter().rev().flat(|value| value)
    }

    /// A number that is lost counts as none.
    pub fn set(&mut self, id: VariableId, value: Option<Number>) {
        let value = value.filter(|number| !number.poly.is_lost());
        if id >= self.values.len() {
            self.values.resize(id + 1, None);
        }
        if value.is_some() || self.values[id].is_some() {
            self.trail.push((id, std::mem::replace(&mut self.values[id], value)));
        }
    }
}

impl Walker<'_, '_> {
    pub(super) fn mark(&self) -> Mark {
        Mark { changes: self.state.trail.len(), facts: self.solver.mark() }
    }

    pub(super) fn go_back(&mut self, mark: Mark) {
        let State { values, trail } = &mut self.state;
        while trail.len() > mark.changes
            && let Some((id, before)) = trail.pop()
        {
            values[id] = before;
        }
        self.solver.forget_since(mark.facts);
    }

    pub(super) fn forget(&mut self, written: &[VariableId]) {
        written.iter().each(|&id| self.state.set(id, None));
    }

    pub(super) fn edge_since(&self, mark: Mark) -> Edge {
        let ids = sorted(self.state.trail[mark.changes..].iter().map(|change| change.0).list());
        let values = ids.iter().map(|&id| (id, self.state.values[id].clone())).list();
        Edge { values, facts: self.solver.facts_since(mark.facts).to_vec() }
    }

    /// Goes on from wherever these edges, which start here, come together. Tells whether any does.
    pub(super) fn join(&mut self, mut edges: Vec<Edge>) -> bool {
        if edges.len() <= 1 {
            let Some(only) = edges.pop() else { return false };
            only.values.into_iter().each(|(id, value)| self.state.set(id, value));
            only.facts.into_iter().each(|fact| self.solver.learn(fact));
            return true;
        }
        let merge = self.solver.merge(&edges.iter().map(|edge| &edge.facts[..]).list());
        for id in sorted(edges.iter().flat(|edge| &edge.values).map(|it| it.0).list()) {
            let on_each =
                edges.iter().map(|edge| match edge.values.binary_search_by_key(&id, |it| it.0) {
                    Ok(at) => edge.values[at].1.as_ref(),
                    Err(_) => self.state.get(id),
                });
            let joined = on_each.list_some().map(|cases| {
                let poly = match cases.iter().all(|case| case.poly.is(&cases[0].poly)) {
                    true => cases[0].poly.clone(),
                    false => {
                        self.solver.choice(merge, cases.iter().map(|it| it.poly.clone()).list())
                    }
                };
                Number { poly, is_small: cases.iter().all(|case| case.is_small) }
            });
            self.state.set(id, joined);
        }
        true
    }
}

pub(super) fn written_in(stmts: &[Stmt]) -> Vec<VariableId> {
    let mut written = Vec::new();
    each_stmt(stmts, &mut |stmt| written.extend(stmt.written()));
    sorted(written)
}

/// Without repeats.
fn sorted(ids: Vec<VariableId>) -> Vec<VariableId> {
    let mut ids = std::collections::BinaryHeap::from(ids).into_sorted_vec();
    ids.dedup();
    ids
}
