//! A closure is a struct of its captures, and a function that takes that struct's address.

use super::{Body, Form, Lowered, Value};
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
            let is_returned = self.linker.types.contains(&self.result, &|part| *part == ty);
            let mut body =
                Body::new(self.linker, self.holes, self.caller, closure.function.location);
            body.locals.extend(constants);
            body.captures = captured.len();
            for (name, value) in &captured {
                let (_, place) = body.variable(Some(name), &value.ty);
                body.locals.insert(name, Value { stable: value.stable, ..place });
            }
            let instance = body.lower_function(&closure.function, Some(&ty))?;
            let (mut members, mut by_address, mut prologue) = (Vec::new(), Vec::new(), Vec::new());
            for (variable, (name, value)) in captured.iter().enumerate() {
                // Nothing can change what a closure has borrowed, so a copy serves unless it
                // writes or borrows. A copy also outlives its frame, as a moved value must.
                let holds = |test: fn(&Type) -> bool| body.linker.types.contains(&value.ty, &test);
                // What may not be `Copy` may be consumed, and its variable then assigned again.
                let stays = value.stable || !holds(|ty| matches!(ty, Type::Named(_)));
                let is_large = stays && holds(|ty| matches!(ty, Type::Array(..)));
                let is_own = matches!(value.form, Form::Place { root: Some(root), .. } if root >= self.captures);
                let moves = closure.moves || is_returned && is_own;
                let borrows = !moves && (body.out.variables[variable].addressed || is_large);
                let star = if borrows { "*" } else { "" };
                prologue.push(format!("{}& {name} = {star}captures->{name};", body.cpp(&value.ty)));
                let ty = if borrows { value.ty.clone().reference() } else { value.ty.clone() };
                members.push(Member { name: (*name).into(), ty });
                by_address.push(borrows);
            }
            body.emit(&closure.function, &instance, "RS_INLINE", &prologue);
            self.linker.types.captures.insert(id, members);
            self.linker.closures.insert(id, (instance, by_address));
        }
        let by_address = self.linker.closures[&id].1.clone();
        let values = captured.into_iter().zip(by_address).map(|((_, value), borrows)| {
            if let (Form::Place { root: Some(root), .. }, true) = (value.form, borrows) {
                // The closure may have consumed the variable, and so outlive its block.
                self.out.outlive_block(root);
            }
            if borrows { self.address_of(value, Access::Write) } else { value }
        });
        let values: Vec<Value> = values.collect();
        let texts: Vec<&str> = values.iter().map(Value::bare).collect();
        Ok(Value::derived(format!("{}{{{}}}", self.cpp(&ty), texts.join(", ")), ty, &values))
    }
}
