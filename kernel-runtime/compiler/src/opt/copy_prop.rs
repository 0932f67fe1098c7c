//! Replaces variables with what they stand for.

use crate::ir::{
    Action, Op, Routine, Stmt, Term, Usage, Variable, VariableId, each_stmt, rewrite_stmts,
};
use crate::listing::Listing;

/// A value is put in place of its variable only if the statement stays this small.
const LONGEST_TERM: usize = 24;
/// How many recent copies are remembered.
const MOST_COPIES: usize = 8;

/// Removes each variable whose one value is a constant, an address in the frame, or a copy of
/// something that never changes. Tells whether there was any.
pub(super) fn copies(routine: &mut Routine) -> bool {
    let usage = Usage::of(routine);
    let values = vec![None; usage.len()];
    let mut forwarder = Forwarder { usage, values, variables: &mut routine.variables };
    forwarder.block(&mut routine.body);
    forwarder.values.iter().any(Option::is_some)
}

struct Forwarder<'a> {
    usage: Vec<Usage>,
    values: Vec<Option<Term>>,
    variables: &'a mut [Variable],
}

impl Forwarder<'_> {
    /// Rust lets nothing read a variable before its assignment, so one pass in order finds all uses.
    fn block(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.retain_mut(|stmt| {
            // Only a value that nothing looks at can follow a variable's one value.
            if stmt.written().is_some_and(|id| self.values[id].is_some()) {
                return false;
            }
            stmt.substitute(&|id| self.values[id].clone());
            stmt.blocks_mut().each(|block| self.block(block));
            let Some((id, value)) = stmt.assignment() else { return true };
            if !self.usage[id].is_steady() || !self.never_changes(value) {
                return true;
            }
            if let Some(source) = value.variable()
                && self.variables[source].name.is_none()
            {
                self.variables[source].name = self.variables[id].name.clone();
            }
            self.values[id] = Some(value.clone());
            false
        });
    }

    fn never_changes(&self, value: &Term) -> bool {
        let is_steady = || value.root().is_some_and(|root| self.usage[root].is_steady());
        match value.op {
            Op::Int(_) | Op::Float(_) | Op::Static(_) | Op::WarpSize => true,
            Op::Address => value.args[0].is_fixed_place(),
            Op::Variable(_) => is_steady(),
            // An integer in a variable of its own is one that proofs can follow.
            _ => value.ty.scalar().is_none() && value.is_fixed_place() && is_steady(),
        }
    }
}

/// Reads a variable in place of its copy for as long as it keeps its value, and drops each
/// assignment that the next statement undoes. Iterators leave many of both behind.
pub(super) fn recent_copies(routine: &mut Routine) {
    /// Pairs of a variable and what it is equal to.
    type Copies = Vec<(VariableId, Term)>;
    fn within(stmts: &mut Vec<Stmt>, copies: &mut Copies, is_plain: &dyn Fn(VariableId) -> bool) {
        let forget = |copies: &mut Copies, stmt: &Stmt| {
            let Some(id) = stmt.written() else { return };
            copies.retain(|(copy, source)| *copy != id && source.variable() != Some(id));
        };
        for mut stmt in std::mem::take(stmts) {
            let source = |id| copies.iter().find(|copy| copy.0 == id).map(|copy| copy.1.clone());
            stmt.substitute_reads(&source);
            let mut after = copies.clone();
            each_stmt(std::slice::from_ref(&stmt), &mut |inner| forget(&mut after, inner));
            let start = if matches!(stmt.action, Action::Loop(_)) { &after } else { &*copies };
            stmt.blocks_mut().each(|it| within(it, &mut start.clone(), is_plain));
            *copies = after;
            if let Action::Assign(place, value) = &stmt.action
                && let Some(id) = place.variable().filter(|&id| is_plain(id))
            {
                let is_undone =
                    |last: &mut Stmt| matches!(&last.action, Action::Assign(it, _) if it == place);
                if !value.any(&|it| it == place) {
                    stmts.pop_if(is_undone);
                }
                if value != place && value.variable().is_some_and(is_plain) {
                    if copies.len() > MOST_COPIES {
                        copies.remove(0);
                    }
                    copies.push((id, value.clone()));
                }
            }
            stmts.push(stmt);
        }
    }
    let (usage, variables) = (Usage::of(routine), &routine.variables);
    let is_plain = |id: VariableId| !usage[id].is_addressed && variables[id].ty.scalar().is_some();
    within(&mut routine.body, &mut Vec::new(), &is_plain);
}

/// Writes arithmetic in place of a temporary that only the next statement uses.
pub(super) fn single_uses(routine: &mut Routine) {
    let (usage, variables) = (Usage::of(routine), &routine.variables);
    // An intrinsic may evaluate its operand twice, and a cell must be loaded once.
    let is_impure = |term: &Term| match term.op {
        Op::Variable(id) => usage[id].is_addressed,
        _ => matches!(term.op, Op::Deref | Op::Intrinsic(_) | Op::Unset),
    };
    let is_candidate = |id: VariableId, value: &Term| {
        let is_single = usage[id].is_steady() && usage[id].mentions == 2;
        let is_plain = value.ty.scalar().is_some() || value.op == Op::Offset;
        is_single && is_plain && variables[id].name.is_none() && !value.any(&is_impure)
    };
    rewrite_stmts(&mut routine.body, &mut |mut stmt, out| {
        while let Some((id, value)) = out.last().and_then(Stmt::assignment)
            && is_candidate(id, value)
            && let Some(user) = stmt.terms_mut().find(|term| {
                term.size + value.size <= LONGEST_TERM && term.any(&|it| it.variable() == Some(id))
            })
        {
            *user = user.substituted(&|other| (other == id).then(|| value.clone()));
            out.pop();
        }
        out.push(stmt);
    });
}
