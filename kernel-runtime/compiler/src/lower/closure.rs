//! A closure is a struct of its captures, and a function that takes that struct's address.

use super::captures::{Behaviour, Capture, EMPTY_FIELD, Moved, is_within, last_pointer};
use super::context::Caller;
use super::{Body, Form, Instance, Lowered, Value};
use crate::description::{Calling, Fact, MOST_ARGUMENTS};
use crate::ir::{Inlining, Op, Term, rewrite_terms};
use crate::listing::Listing;
use crate::template::{Closure, Expr, HoleId, Name, PlaceUse};
use crate::types::{Member, Type};
use rustc_hash::FxHashMap;

/// A closure that has been lowered.
#[derive(Clone)]
pub(crate) struct LoweredClosure {
    instance: Instance,
    caller: Caller,
    behaviour: Behaviour,
    /// The value of each member, in which variable `n` is the `n`th that the closure mentions.
    members: Vec<Term>,
    /// The places that it borrows and may also move out of, in the same terms.
    undecided: Vec<Term>,
    /// The types of the fields with no data that it owns, which get no member.
    gaps: Vec<Type>,
}

impl LoweredClosure {
    fn serves(&self, caller: Caller) -> bool {
        self.caller.overflow_checks == caller.overflow_checks
            && (self.caller.location == caller.location || !self.instance.blames_caller)
    }
}

impl Body<'_> {
    pub(super) fn closure(&mut self, closure: &Closure, is_returned: bool) -> Lowered {
        let ty = self.type_hole(closure.ty)?;
        let Type::Named(id) = ty else {
            return self.error("GPU code has no function pointers: use a generic parameter");
        };
        let (mut variables, mut constants) = (Vec::new(), FxHashMap::default());
        for (place, _) in &closure.copyable {
            if let Expr::Local(name) = place
                && let Some(value) = self.locals.get(name)
            {
                match value.form {
                    Form::Place { .. } => variables.push((*name, value.clone())),
                    _ => _ = constants.insert(*name, value.clone()),
                }
            }
        }
        // `#[track_caller]` does not reach into a closure.
        let caller =
            Caller { location: self.caller.location.filter(|_| self.is_library()), ..self.caller };
        // The library calls its closures before it makes the next of their type, so the latest serves.
        if !self.context.closures.get(&id).is_some_and(|known| known.serves(caller)) {
            let location = closure.function.location;
            let mut body = Body::new(self.context, self.source, caller, location);
            body.locals = constants;
            body.is_closure = true;
            let (lowered, members) = body.lower_closure(closure, &ty, &variables, is_returned)?;
            self.context.types.captures.insert(id, members);
            self.context.closures.insert(id, lowered);
        }
        let outside = |term: &Term| term.substituted(&|id| Some(variables[id].1.term.clone()));
        for place in self.context.closures[&id].undecided.clone() {
            self.lend(outside(&place), &ty)?;
        }
        let values = self.context.closures[&id].members.iter().map(|member| {
            let is_fixed = |term: &Term| match term.op {
                Op::Variable(id) => variables[id].1.stable,
                _ => term.op != Op::Deref,
            };
            let stable = member.op == Op::Address || !member.any(&|term| !is_fixed(term));
            Value::new(outside(member), Form::Computed, stable)
        });
        Ok(Value::of(Op::Build, &ty, &values.list()))
    }

    fn lower_closure(
        mut self,
        closure: &Closure,
        ty: &Type,
        variables: &[(Name, Value)],
        is_returned: bool,
    ) -> Lowered<(LoweredClosure, Vec<Member>)> {
        for (name, value) in variables {
            let (_, place) = self.variable(Some(name), &value.ty);
            self.locals.insert(name, Value { stable: value.stable, ..place });
        }
        let (captures, behaviour) = self.captures(closure, is_returned);
        self.captured = captures.iter().map(|capture| capture.place.clone()).list();
        let instance = self.lower_function(&closure.function, Some(ty))?;
        self.location = closure.function.location;

        let own = self.routine.term(self.routine.params[0]).apply(Op::Deref, ty.clone());
        let (mut values, mut members, mut replacements) = (Vec::new(), Vec::new(), Vec::new());
        for capture in &captures {
            let value = self.held_for(capture, closure.moves);
            let Some(value) = value.filter(|value| !values.contains(value)) else { continue };
            let mut name = name_of(&value, variables).to_owned();
            if members.iter().any(|member: &Member| member.name == name) {
                name += &format!("v{}", members.len());
            }
            let member = Member { name, ty: value.ty.clone() };
            let held = own.part(members.len(), &member);
            replacements.push(match value.op {
                Op::Address => {
                    (capture.place.clone(), held.apply(Op::Deref, capture.place.ty.clone()))
                }
                _ => (value.clone(), held),
            });
            members.push(member);
            values.push(value);
        }
        rewrite_terms(&mut self.routine.body, &|term| replaced(term, &replacements));
        let caller = self.caller;
        let instance = self.finish(&closure.function, instance, Inlining::Always);
        let (mut gaps, mut undecided) = (Vec::new(), Vec::new());
        for capture @ Capture { place, moved, .. } in &captures {
            let is_taken = closure.moves || *moved != Moved::No;
            if is_taken && last_pointer(place).is_none() && is_in_empty_field(place) {
                gaps.push(place.ty.clone());
            }
            if !closure.moves && capture.is_undecided() {
                undecided.push(place.clone());
            }
        }
        let lowered =
            LoweredClosure { instance, caller, behaviour, members: values, undecided, gaps };
        Ok((lowered, members))
    }

    /// What a closure keeps to reach a place: its value, its address or the pointer that leads to it.
    fn held_for(&mut self, capture: &Capture, moves: bool) -> Option<Term> {
        let place = &capture.place;
        if is_in_empty_field(place) {
            return last_pointer(&self.empty_field(place).term).cloned();
        }
        Some(match last_pointer(place) {
            Some(pointer) => pointer.clone(),
            None if !moves && self.is_by_address(capture) => {
                place.apply(Op::Address, place.ty.clone().reference())
            }
            None => place.clone(),
        })
    }

    /// A captured field that holds no data, as the body reaches it.
    fn empty_field(&mut self, place: &Term) -> Value {
        let Op::Member(EMPTY_FIELD, name) = &place.op else {
            return Value::new(place.clone(), Form::Place { root: None, fixed: true }, true);
        };
        let whole = self.empty_field(&place.args[0]);
        self.member(&whole, &Member { name: name.to_string(), ty: place.ty.clone() })
    }

    /// Whether the term only leads to captured places. The closure does not hold its value.
    pub(super) fn leads_to_captures(&self, term: &Term) -> bool {
        self.captured.iter().any(|place| place != term && is_within(place, term))
    }

    pub(super) fn behaviour(&self, ty: &Type) -> Option<Behaviour> {
        let Type::Named(id) = ty else { return None };
        self.context.closures.get(id).map(|closure| closure.behaviour)
    }

    pub(super) fn captured_gaps(&self, ty: &Type) -> &[Type] {
        let Type::Named(id) = ty else { return &[] };
        self.context.closures.get(id).map_or(&[], |closure| &closure.gaps)
    }

    pub(super) fn call_value(
        &mut self,
        calling: HoleId,
        function: &Expr,
        arguments: &[Expr],
    ) -> Lowered {
        let mut values = self.in_order(arguments.len() + 1, &mut |this, index| match index {
            0 => this.callee(calling, function, arguments.len()),
            _ => this.expr(&arguments[index - 1]),
        })?;
        let ty = values[0].ty.peeled().clone();
        let Type::Named(id) = ty else { return self.misfit(&ty, "called") };
        if let Some(instance) = self.context.closures.get(&id).map(|it| it.instance.clone()) {
            let values = self.coerce_all(values, &instance.params)?;
            return self.invoke(&instance, &values);
        }
        values.remove(0);
        match self.context.types.facts.get(id) {
            Some(&Fact::Function(callee)) => self.call_with(callee, values),
            Some(&Fact::Constructor(result, name)) => {
                let result = self.context.types.resolve(result);
                let variant = self.variant_index(&result, name)?;
                let types = self.variant_fields(&result, variant)?.into_iter().map(|it| it.ty);
                let values = self.coerce_all(values, &types.list())?;
                self.build_record(&result, variant, &values)
            }
            _ => self.error(format_args!(
                "`{}` cannot be called in GPU code, which has no function pointers, and where a \
                 closure must be written before any call to it",
                self.rust(&ty)
            )),
        }
    }

    fn coerce_all(&mut self, values: Vec<Value>, types: &[Type]) -> Lowered<Vec<Value>> {
        values.into_iter().zip(types).map(|(value, ty)| self.coerce(value, ty)).list_ok()
    }

    /// The address of the closure to call. `FnOnce` takes it by value, and so may use up a copy.
    fn callee(&mut self, calling: HoleId, function: &Expr, arguments: usize) -> Lowered {
        let callee = self.expr(function)?;
        self.check_indexed(&callee, true)?;
        let is_copied = match self.hole(calling).calling() {
            Calling::Borrows => false,
            Calling::CopiesTarget => true,
            Calling::Takes => !matches!(callee.ty, Type::Ref(_)),
        };
        let mut callee = callee.peeled();
        let has_state = self.behaviour(&callee.ty).is_some_and(|it| it.has_state);
        if has_state && arguments > MOST_ARGUMENTS {
            return self.error(format_args!(
                "in GPU code, a closure that changes its own captures may have at most \
                 {MOST_ARGUMENTS} parameters: pass some as a tuple"
            ));
        } else if has_state && is_copied {
            callee = self.temporary(&callee);
        }
        Ok(self.address_of(callee, PlaceUse::Write))
    }
}

fn is_in_empty_field(place: &Term) -> bool {
    place.any(&|it| matches!(it.op, Op::Member(EMPTY_FIELD, _)))
}

/// The name of the variable that a term starts from.
fn name_of(term: &Term, variables: &[(Name, Value)]) -> Name {
    match term.variable() {
        Some(id) => variables[id].0,
        None => term.args.first().map_or("", |inner| name_of(inner, variables)),
    }
}

/// Replaces the outermost terms that have a replacement.
fn replaced(term: &Term, replacements: &[(Term, Term)]) -> Term {
    match replacements.iter().find(|(old, _)| old == term) {
        Some((_, new)) => new.clone(),
        None => term.map_args(&mut |arg| replaced(arg, replacements)),
    }
}
