//! Calls.

use super::{Body, Instance, Lowered, Value};
use crate::description::{Callee, Fact, Function, FunctionKind, Hole};
use crate::ir::{Action, Op, Term};
use crate::listing::Listing;
use crate::template::{Expr, HoleId, PlaceUse};
use crate::types::Type;
use std::rc::Rc;

impl Body<'_> {
    pub(super) fn function(&self, callee: Callee) -> Lowered<Rc<Function>> {
        match self.context.functions.get(&callee.id) {
            Some(function) => Ok(Rc::clone(function)),
            None => self.bug("a function was never visited"),
        }
    }

    /// The type of a function's result, for index 0, or of a parameter, and how it borrows.
    pub(super) fn signature(
        &mut self,
        function: &Function,
        index: usize,
    ) -> Lowered<(Type, PlaceUse)> {
        let Some(Hole::Type(ty)) = function.holes.get(index) else {
            return self.bug("a call has too many arguments");
        };
        let types = &mut self.context.types;
        let id = ty(&mut types.facts);
        let writes = matches!(types.facts.get(id), Some(Fact::Reference { mutable: true, .. }));
        Ok((types.resolve(id), if writes { PlaceUse::Write } else { PlaceUse::Read }))
    }

    pub(super) fn call(&mut self, hole: HoleId, arguments: &[Expr], is_method: bool) -> Lowered {
        let callee = self.callee_hole(Some(hole))?;
        let function = self.function(callee)?;
        let values = self.in_order(arguments.len(), &mut |this, index| {
            let (ty, access) = this.signature(&function, index + 1)?;
            if is_method && index == 0 {
                let receiver = this.place(&arguments[0], access)?;
                this.adjust_receiver(receiver, &ty, access)
            } else {
                this.coerced(&arguments[index], &ty)
            }
        })?;
        self.call_with(callee, values)
    }

    pub(super) fn call_with(&mut self, callee: Callee, arguments: Vec<Value>) -> Lowered {
        let function = self.function(callee)?;
        let mut coerced = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.into_iter().enumerate() {
            let (ty, _) = self.signature(&function, index + 1)?;
            coerced.push(self.coerce(argument, &ty)?);
        }
        if let FunctionKind::Intrinsic(intrinsic) = function.kind {
            return self.intrinsic(&function, intrinsic, coerced);
        }
        let instance = self.instance(callee, &function)?;
        self.invoke(&instance, &coerced)
    }

    pub(super) fn invoke(&mut self, instance: &Instance, arguments: &[Value]) -> Lowered {
        let args = arguments.iter().map(|argument| argument.term.clone()).list();
        let call = Term::new(Op::Call(instance.routine), instance.result.clone(), args);
        let value = self.evaluate_now(call);
        // A function can write only through a pointer that it is given.
        let types = &self.context.types;
        let may_point = |ty: &Type| ty.is_pointer() || types.is_opaque(ty);
        let may_write = instance.touches_memory
            || instance.params.iter().any(|ty| types.contains(ty, &may_point));
        self.effects += usize::from(may_write);
        self.touches_memory |= instance.touches_memory;
        self.atomic_reads.count += usize::from(instance.reads_atomics);
        self.barriers += usize::from(instance.has_barrier);
        self.blames_caller |= instance.blames_caller;
        self.collectives += usize::from(instance.cooperates);
        if instance.diverges { self.jump(Action::Unreachable) } else { Ok(value) }
    }

    pub(super) fn evaluate_now(&mut self, effect: Term) -> Value {
        let has_value = !effect.ty.is_void();
        let (id, result) = has_value.then(|| self.variable(None, &effect.ty)).unzip();
        self.push(Action::Effect(id, effect));
        result.unwrap_or_else(Value::unit)
    }
}
