//! A closure is a struct of its captures, and a function that takes that struct's address.

use super::{Body, Form, Lowered, Value};
use crate::link::ir::{Inlining, Op, Term, rewrite_terms};
use crate::link::template::{Access, Closure};
use crate::link::types::{Member, Type};

impl Body<'_> {
    pub(super) fn closure(&mut self, closure: &Closure) -> Lowered {
        let ty = self.type_hole(closure.ty)?;
        let Type::Named(id) = ty else {
            return self.error("GPU code has no function pointers: use a generic parameter");
        };
        let outer = closure
            .captures
            .iter()
            .filter_map(|name| Some((*name, self.locals.get(name)?.clone())));
        let (captured, constants): (Vec<_>, Vec<_>) =
            outer.partition(|(_, value)| matches!(value.form, Form::Place { .. }));
        if !self.linker.closures.contains_key(&id) {
            // A closure that is returned cannot borrow this frame, so it has consumed what it uses.
            let is_returned = self.linker.types.contains(&self.routine.result, &|part| *part == ty);
            let mut body =
                Body::new(self.linker, self.holes, self.caller, closure.function.location);
            body.locals.extend(constants);
            body.captures = captured.len();
            for (name, value) in &captured {
                let (_, place) = body.variable(Some(name), &value.ty);
                body.locals.insert(name, Value { stable: value.stable, ..place });
            }
            let instance = body.lower_function(&closure.function, Some(&ty))?;
            let (mut members, mut by_address, mut places) = (Vec::new(), Vec::new(), Vec::new());
            let captures = body.routine.term(body.routine.params[0]).apply(Op::Deref, ty.clone());
            for (variable, (name, value)) in captured.iter().enumerate() {
                // Nothing can change what a closure has borrowed, so a copy serves unless it
                // writes or borrows. A copy also outlives its frame, as a moved value must.
                let holds = |test: fn(&Type) -> bool| body.linker.types.contains(&value.ty, &test);
                // What may not be `Copy` may be consumed, and its variable then assigned again.
                let stays = value.stable || !holds(|ty| matches!(ty, Type::Named(_)));
                let is_large = stays && holds(|ty| matches!(ty, Type::Array(..)));
                let is_own = matches!(value.form, Form::Place { root: Some(root), .. } if root >= self.captures);
                let moves = closure.moves || is_returned && is_own;
                let borrows = !moves && (body.addressed[variable] || is_large);
                let ty = if borrows { value.ty.clone().reference() } else { value.ty.clone() };
                let member = Member { name: (*name).into(), ty };
                let held = captures.part(variable, &member);
                places.push(if borrows { held.apply(Op::Deref, value.ty.clone()) } else { held });
                members.push(member);
                by_address.push(borrows);
            }
            let in_captures = |term: &Term| term.substituted(&|id| places.get(id).cloned());
            rewrite_terms(&mut body.routine.body, &in_captures);
            let instance = body.finish(&closure.function, instance, Inlining::Always);
            self.linker.types.captures.insert(id, members);
            self.linker.closures.insert(id, (instance, by_address));
        }
        let by_address = self.linker.closures[&id].1.clone();
        let values = captured.into_iter().zip(by_address).map(|((_, value), borrows)| {
            if let (Form::Place { root: Some(root), .. }, true) = (value.form, borrows) {
                // The closure may have consumed the variable, and so outlive its block.
                self.routine.variables[root].outlives_block = true;
            }
            if borrows { self.address_of(value, Access::Write) } else { value }
        });
        Ok(Value::of(Op::Build, &ty, &values.collect::<Vec<_>>()))
    }
}
