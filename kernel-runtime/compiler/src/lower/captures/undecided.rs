//! A closure that borrows a place and may also move out of it, where only rustc knows which.
//!
//! It holds the place's address. If rustc moves the value instead, nothing else can read the place,
//! so the result is the same as long as the place lasts and nothing is assigned to it.

use super::{Capture, Mode, Moved, is_within, variable_of};
use crate::ir::Term;
use crate::lower::{Body, Lowered};
use crate::types::Type;
use rustc_hash::FxHashSet;

impl Capture {
    pub(in crate::lower) fn is_undecided(&self) -> bool {
        self.moved == Moved::Maybe && self.mode > Mode::Read
    }
}

impl Body<'_> {
    /// Notes such a place of the closure that has just been made. It lasts unless the closure can
    /// reach the result or an earlier variable, as it must to leave a function or a turn of a loop.
    pub(in crate::lower) fn lend(&mut self, place: Term, closure: &Type) -> Lowered<()> {
        let captures = self.routine.params.first().filter(|_| self.is_closure);
        let mut seen = FxHashSet::default();
        let mut may_hold = |ty| self.may_hold(ty, closure, &mut seen);
        let mut earlier = self.routine.variables.iter().enumerate();
        if earlier.any(|(id, it)| Some(&id) != captures && may_hold(&it.ty))
            || may_hold(&self.routine.result)
        {
            return self.refuse_undecided(&place);
        }
        self.lent.push(place);
        Ok(())
    }

    /// For a place that is assigned to.
    pub(in crate::lower) fn check_not_lent(&self, assigned: &Term) -> Lowered<()> {
        let lent = self.lent.iter().find(|place| is_within(place, assigned));
        lent.map_or(Ok(()), |place| self.refuse_undecided(place))
    }

    /// A closure that is yet to be lowered may capture anything.
    fn may_hold(&self, ty: &Type, closure: &Type, seen: &mut FxHashSet<Type>) -> bool {
        let types = &self.context.types;
        match ty {
            _ if ty == closure => true,
            _ if !seen.insert(ty.clone()) => false,
            Type::Ref(to) | Type::Ptr(to) | Type::Slice(to) | Type::Array(to, _) => {
                self.may_hold(to, closure, seen)
            }
            Type::Named(id) if types.facts.get(*id).is_none() && self.behaviour(ty).is_none() => {
                true
            }
            _ => types.members(ty).iter().any(|member| self.may_hold(&member.ty, closure, seen)),
        }
    }

    fn refuse_undecided(&self, place: &Term) -> Lowered<()> {
        let variable = variable_of(place).variable().map(|id| &self.routine.variables[id]);
        let name = variable.and_then(|it| it.name.as_deref()).unwrap_or_default();
        self.error(format_args!(
            "a closure borrows `{}` and may also move out of it, and GPU code must know which if the \
             closure is kept or the variable is assigned to: make it a `move` closure, or write each \
             `&mut` that it passes on as `&mut *r`",
            name.rsplit_once('_').map_or(name, |(written, _)| written)
        ))
    }
}
