//! The kernel's entry point. Its parameters lie in the order in which a launch sends its pieces.

use super::context::Caller;
use super::{Body, Context, Lowered, Stop, Value};
use crate::Refusal;
use crate::abi::Assumptions;
use crate::description::{Fact, Function, FunctionKind, Hole, Shape};
use crate::ir::{Action, BufferParameter, Inlining, Intrinsic, Op, Term};
use crate::listing::Listing;
use crate::types::{Type, Types, identifier};
use std::any::TypeId;

/// Lowers a kernel, after everything that it reaches.
pub fn kernel(context: &mut Context, assumptions: &Assumptions) -> Result<(), Refusal> {
    let kernel = &*context.kernel.clone();
    let overflow_checks = matches!(kernel.kind, FunctionKind::User { overflow_checks: true, .. });
    let caller = Caller { overflow_checks, location: None };
    let body = Body::new(context, kernel, caller, Default::default());
    body.entry_point(kernel, assumptions).map_err(|stop| match stop {
        Stop::Error(error) => error,
        Stop::Diverges => Refusal("the kernel's signature has a type with no values".into()),
    })
}

impl Body<'_> {
    fn entry_point(mut self, kernel: &Function, assumptions: &Assumptions) -> Lowered<()> {
        let template = self.parse(kernel)?;
        self.location = template.location;
        let instance = self.lower_function(template, None)?;
        self.location = template.location;
        let body = std::mem::take(&mut self.routine.body);
        let locals = std::mem::take(&mut self.routine.params);
        // The suffix keeps clear of the target's keywords and of its built-ins, such as `max`.
        self.context.unit.entry = identifier(template.name) + "_kernel";
        let mut signature = Signature { body: &mut self, end: 0, assumptions };
        for (param, local) in template.params.iter().zip(locals) {
            let Some(Hole::Type(ty)) = param.ty.map(|hole| signature.body.hole(hole)) else {
                return self.bug("a parameter has no type");
            };
            let id = ty(&mut signature.body.context.types.facts);
            let place = signature.body.routine.term(local);
            signature.receive(&place, param.name, id, !param.mutable);
        }
        self.routine.body.extend(body);
        self.finish(template, instance, Inlining::Never);
        Ok(())
    }
}

/// Makes the entry point's parameters, and the statements that put the Rust parameters together from them.
struct Signature<'a, 'b> {
    body: &'a mut Body<'b>,
    /// Where the parameters so far end in their block.
    end: usize,
    assumptions: &'a Assumptions,
}

impl Signature<'_, '_> {
    /// Takes a struct with slices apart, since only a parameter of its own can be marked read-only.
    fn receive(&mut self, place: &Term, name: &str, id: TypeId, is_immutable: bool) {
        let types = &self.body.context.types;
        let ty = types.resolve(id);
        if let Some(element) = slice_element(types, id) {
            let item = types.resolve(element);
            let buffer = match types.facts.get(element) {
                Some(&Fact::Cell(element)) => BufferParameter { element, is_read_only: false },
                _ => BufferParameter { element, is_read_only: true },
            };
            let pointer = self.param(&format!("{name}_in"), &Type::Ptr(item.into()), Some(buffer));
            self.assign(&place.ptr(), pointer.apply(Op::Cast, place.ptr().ty.clone()));
            self.receive(&place.len(), &format!("{name}_len"), TypeId::of::<usize>(), false);
        } else if types.holds_reference(&ty) {
            let mut ids = Vec::new();
            if let Some(record) = types.record(&ty) {
                ids.extend(record.tagged.then(TypeId::of::<u32>));
                ids.extend(record.field_types());
            }
            ids.retain(|&id| !types.is_empty(&types.resolve(id)));
            for (index, (member, id)) in types.members(&ty).iter().zip(ids).enumerate() {
                let name = format!("{name}_{}", member.name);
                self.receive(&place.part(index, member), &name, id, false);
            }
        } else if types.is_empty(&ty) {
            // A launch sends no bytes for it.
            self.assign(place, Term::nullary(Op::Zero, ty));
        } else {
            self.receive_value(place, name, is_immutable);
        }
    }

    fn receive_value(&mut self, place: &Term, name: &str, is_immutable: bool) {
        let types = &self.body.context.types;
        let (ty, size) = (&place.ty, types.size_and_align(&place.ty).0);
        let param = self.param(name, &types.as_parameter(ty), None);
        let is_over_aligned = param.ty != *ty;
        let mut constants = Vec::new();
        self.find_constants(place, self.end - size, &mut constants);
        let routine = &mut self.body.routine;
        match (place.variable(), routine.params.last_mut()) {
            // A copy of a parameter that is indexed would lie in each thread's own memory.
            (Some(local), Some(last))
                if is_immutable && !is_over_aligned && constants.is_empty() =>
            {
                routine.variables[local].offset = routine.variables[*last].offset;
                *last = local;
            }
            _ if is_over_aligned => {
                self.assign(place, Term::intrinsic(Intrinsic::Transmute, ty.clone(), vec![param]));
            }
            _ if ty.scalar().is_none() || constants.is_empty() => self.assign(place, param),
            _ => {}
        }
        constants.into_iter().each(|(part, value)| self.assign(&part, value));
    }

    fn param(&mut self, name: &str, ty: &Type, buffer: Option<BufferParameter>) -> Term {
        let (size, align) = self.body.context.types.size_and_align(ty);
        let offset = self.end.next_multiple_of(align);
        self.end = offset + size;
        self.body.context.unit.buffers.push(buffer);
        let (id, value) = self.body.variable(Some(name), ty);
        self.body.routine.variables[id].offset = Some(offset);
        self.body.routine.params.push(id);
        value.term
    }

    /// Finds each number in a place that is the same in all launches, with its value.
    fn find_constants(&self, place: &Term, offset: usize, found: &mut Vec<(Term, Term)>) {
        let (types, runs) = (&self.body.context.types, &self.assumptions.bytes);
        let end = offset + types.size_and_align(&place.ty).0;
        let mut near =
            runs.iter().filter(|(start, run)| *start < end && offset < start + run.len());
        let Some((start, run)) = near.next() else { return };
        let Some(scalar) = place.ty.scalar() else {
            for (index, (at, part)) in types.placed_parts(&place.ty).iter().enumerate() {
                self.find_constants(&place.part(index, part), offset + at, found);
            }
            return;
        };
        if let Some(bytes) = offset.checked_sub(*start).and_then(|at| run.get(at..end - start)) {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
            found.push((place.clone(), Value::from_bits(bits, scalar).term));
        }
    }

    fn assign(&mut self, place: &Term, value: Term) {
        self.body.push(Action::Assign(place.clone(), value));
    }
}

fn slice_element(types: &Types, id: TypeId) -> Option<TypeId> {
    let Shape::SliceReference(slice) = types.facts.shape_of(id)? else { return None };
    if let Fact::Slice(element) = types.facts.get(*slice)? { Some(*element) } else { None }
}
