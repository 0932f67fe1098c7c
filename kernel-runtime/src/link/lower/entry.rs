//! The kernel's entry point. Its parameters lie in the order in which a launch sends its pieces.

use super::{Body, Lowered, Stop, Value};
use crate::launch::MAX_PARAMETER_ALIGN;
use crate::link::describe::{Fact, Function, Hole, Kind, Shape};
use crate::link::ir::{Action, Inlining, Intrinsic, Op, Term};
use crate::link::linker::{Caller, Linker};
use crate::link::types::{Type, Types, identifier};
use crate::link::{Assumptions, LinkError};
use std::any::TypeId;

/// What a kernel has beyond its routine.
#[derive(Default)]
pub(in crate::link) struct Entry {
    pub name: String,
    /// The C++ type of each parameter.
    pub param_types: Vec<String>,
    /// Have the C++ compiler confirm that it lays the buffers' elements out as rustc does.
    pub assertions: Vec<String>,
    /// Where the parameters so far end in their block.
    end: usize,
}

/// Lowers a kernel, after everything that it reaches.
pub(in crate::link) fn kernel(
    linker: &mut Linker,
    kernel: &Function,
    assumptions: &Assumptions,
) -> Result<Entry, LinkError> {
    let overflow_checks = matches!(kernel.kind, Kind::User { overflow_checks: true, .. });
    let caller = Caller { overflow_checks, location: None };
    let body = Body::new(linker, kernel, caller, Default::default());
    body.entry_point(kernel, assumptions).map_err(|stop| match stop {
        Stop::Error(error) => error,
        Stop::Diverges => LinkError("the kernel's signature has a type with no values".into()),
    })
}

impl Body<'_> {
    fn entry_point(mut self, kernel: &Function, assumptions: &Assumptions) -> Lowered<Entry> {
        let template = self.parse(kernel)?;
        self.location = template.location;
        let instance = self.lower_function(template, None)?;
        self.location = template.location;
        let body = std::mem::take(&mut self.routine.body);
        let locals = std::mem::take(&mut self.routine.params);
        // The suffix keeps clear of C++'s keywords and of built-ins such as `max`.
        let entry = Entry { name: identifier(template.name) + "_kernel", ..Entry::default() };
        let mut signature = Signature { body: &mut self, entry, assumptions };
        for (param, local) in template.params.iter().zip(locals) {
            let Some(Hole::Type(ty)) = param.ty.map(|hole| signature.body.hole(hole)) else {
                return self.bug("a parameter has no type");
            };
            let id = ty(&mut signature.body.linker.types.facts);
            let place = signature.body.routine.term(local);
            signature.receive(&place, param.name, id, !param.mutable);
        }
        let entry = signature.entry;
        self.routine.body.extend(body);
        self.finish(template, instance, Inlining::Never);
        Ok(entry)
    }
}

/// Makes the C++ parameters, and the statements that put the Rust parameters together from them.
struct Signature<'a, 'b> {
    body: &'a mut Body<'b>,
    entry: Entry,
    assumptions: &'a Assumptions,
}

impl Signature<'_, '_> {
    /// Takes a struct with slices apart, since only a parameter of its own can be `__restrict__`.
    fn receive(&mut self, place: &Term, name: &str, id: TypeId, is_immutable: bool) {
        let types = &mut self.body.linker.types;
        let ty = types.resolve(id);
        if let Some(element) = slice_element(types, id) {
            let item = types.resolve(element);
            let cpp = types.cpp(&item);
            let (element, cpp) = match types.facts.get(element) {
                Some(Fact::Cell(content)) => (*content, format!("{cpp}*")),
                // Nothing writes a buffer that a launch has borrowed for reading.
                _ => (element, format!("const {cpp}* __restrict__")),
            };
            assert_layout(types, element, &mut self.entry.assertions);
            let pointer = self.param(&format!("{name}_in"), &Type::Ptr(item.into()), Some(cpp));
            self.assign(&place.ptr(), pointer.apply(Op::Cast, place.ptr().ty.clone()));
            self.receive(&place.len(), &format!("{name}_len"), TypeId::of::<usize>(), false);
        } else if holds_slice(types, &ty) {
            let tag = types.record(&ty).filter(|it| it.tagged).map(|_| TypeId::of::<u32>());
            let ids = tag.into_iter().chain(fields(types, &ty).into_iter().map(|field| field.1));
            let ids: Vec<_> = ids.filter(|&id| !types.is_empty(&types.resolve(id))).collect();
            for (index, (member, id)) in types.members(&ty).iter().zip(ids).enumerate() {
                let name = format!("{name}_{}", member.name);
                self.receive(&place.part(index, member), &name, id, false);
            }
        } else if types.is_empty(&ty) {
            // A launch sends no bytes for it.
            self.assign(place, Term::leaf(Op::Zero, ty));
        } else {
            self.receive_value(place, name, is_immutable);
        }
    }

    fn receive_value(&mut self, place: &Term, name: &str, is_immutable: bool) {
        let types = &self.body.linker.types;
        let (ty, (size, align)) = (&place.ty, types.size_and_align(&place.ty));
        let is_over_aligned = align > MAX_PARAMETER_ALIGN;
        let words = Type::Array(Type::USIZE.into(), size / size_of::<u64>());
        let param = self.param(name, if is_over_aligned { &words } else { ty }, None);
        let mut constants = Vec::new();
        self.find_constants(place, self.entry.end - size, &mut constants);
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
        constants.into_iter().for_each(|(part, value)| self.assign(&part, value));
    }

    fn param(&mut self, name: &str, ty: &Type, cpp: Option<String>) -> Term {
        let (size, align) = self.body.linker.types.size_and_align(ty);
        let offset = self.entry.end.next_multiple_of(align);
        self.entry.end = offset + size;
        self.entry.param_types.push(cpp.unwrap_or_else(|| self.body.cpp(ty)));
        let (id, value) = self.body.variable(Some(name), ty);
        self.body.routine.variables[id].offset = Some(offset);
        self.body.routine.params.push(id);
        value.term
    }

    /// Finds each number in a place that is the same in all launches, with its value.
    fn find_constants(&self, place: &Term, offset: usize, found: &mut Vec<(Term, Term)>) {
        let (types, runs) = (&self.body.linker.types, &self.assumptions.bytes);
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

fn assert_layout(types: &mut Types, id: TypeId, assertions: &mut Vec<String>) {
    let Some(Fact::Shaped(shape, reflection)) = types.facts.get(id) else { return };
    let (layout, offsets, ty) = (reflection.layout, reflection.offsets, types.resolve(id));
    let mut parts = match shape {
        Shape::Scalar(_) => return,
        _ if layout.size() == 0 => return,
        Shape::Array(element, _) => vec![*element],
        _ => Vec::new(),
    };
    let (cpp, size, align) = (types.cpp(&ty), layout.size(), layout.align());
    let mut test = format!("sizeof({cpp}) == {size} && alignof({cpp}) == {align}");
    for ((member, id), offset) in fields(types, &ty).into_iter().zip(offsets) {
        if !types.is_empty(&types.resolve(id)) {
            test += &format!(" && rs_offset_of({cpp}, {member}) == {offset}");
            parts.push(id);
        }
    }
    let assertion = format!("static_assert({test}, \"the layout is not rustc's\");");
    if !assertions.contains(&assertion) {
        assertions.push(assertion);
        parts.into_iter().for_each(|part| assert_layout(types, part, assertions));
    }
}

fn slice_element(types: &Types, id: TypeId) -> Option<TypeId> {
    let Shape::SliceReference(slice) = types.facts.shape_of(id)? else { return None };
    if let Fact::Slice(element) = types.facts.get(*slice)? { Some(*element) } else { None }
}

/// The C++ name and the Rust type of each field of each variant.
fn fields(types: &Types, ty: &Type) -> Vec<(String, TypeId)> {
    let Some(record) = types.record(ty) else { return Vec::new() };
    let members = (0..record.variants.len()).flat_map(|variant| types.fields(record, variant));
    let written = record.variants.iter().flat_map(|variant| &variant.fields);
    members.zip(written).map(|(member, (_, id))| (member.name, *id)).collect()
}

fn holds_slice(types: &Types, ty: &Type) -> bool {
    types.contains(ty, &|part| matches!(part, Type::Ref(_)))
}
