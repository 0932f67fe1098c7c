//! Has the test emulator check each proof as the kernel runs.
//!
//! All that a proof does is to rewrite a term: a condition as a constant, or an index in 32 bits.
//! So an audit evaluates the term both ways before its statement, and the emulator aborts if they
//! differ. The walk never sees these statements, and so proves just what it would without them.

use super::Walker;
use super::value::followed;
use crate::ir::{Action, Comparison, Intrinsic, Op, Stmt, Term};
use crate::template::Location;
use crate::types::Type;

impl Walker<'_, '_> {
    /// Notes that the statement at hand has `new` in place of `old`, and gives `new` back.
    pub(super) fn audited(&mut self, old: &Term, new: Term) -> Term {
        if let (Some(audits), Some(scalar)) = (&mut self.audits, followed(&old.ty))
            && *old != new
        {
            audits.push(old.compare(Comparison::Equal, &new.cast(scalar)));
        }
        new
    }

    /// Walks an operand that is not evaluated if `is_skipped` holds. Nor are its audits.
    pub(super) fn unless<T>(&mut self, is_skipped: &Term, walk: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.audits.as_ref().map_or(0, Vec::len);
        let walked = walk(self);
        for audit in &mut self.audits.as_deref_mut().unwrap_or_default()[first..] {
            *audit = is_skipped.with(Op::Either, audit);
        }
        walked
    }

    /// Writes the audits of the statement at hand, which must follow them.
    pub(super) fn write_audits(&mut self, at: Location, out: &mut Vec<Stmt>) {
        for holds in self.audits.as_mut().map(std::mem::take).unwrap_or_default() {
            let call = Term::intrinsic(Intrinsic::Audit, Type::Unit, vec![holds]);
            out.push(Action::Effect(None, call).at(at));
        }
    }
}
