//! What a kernel can tell from addresses.
//!
//! Equal constants share their storage, and a field of no size has none. Only a comparison of
//! pointers, or a pointer as a number, can show that. A kernel that has either is lowered again,
//! with *exact* addresses. Nothing can give a copy of an output's element that element's address,
//! so a kernel that could tell them apart is refused.

use super::{Body, Form, Lowered, Value};
use crate::Refusal;
use crate::ir::{Op, Term};
use crate::template::Location;
use crate::types::{Type, Types};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// What the user's code does with addresses.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    #[default]
    Follows,
    Compares,
    Measures,
}

#[derive(Default)]
pub(crate) struct Addresses {
    pub is_exact: bool,
    /// Where each constant that has been read starts on the host.
    pub sources: Vec<usize>,
    most: Use,
    /// The first borrow of a field that is not where a `repr` says, and the type that has it.
    misplaced: Option<(Location, String)>,
    /// Where the host has each constant that has been read, and the place that stands for it.
    on_host: Vec<OnHost>,
    /// What the references point to that become raw pointers.
    exposed: FxHashSet<Type>,
    /// What the references point to that become slices, each with the type of that slice.
    sliced: FxHashSet<(Type, Type)>,
    /// The types of the copies that stand for references to outputs' elements, and the first of each.
    copies: Vec<(Type, Location)>,
}

struct OnHost {
    bytes: Range<usize>,
    is_pointed_to: bool,
    value: Term,
    place: Value,
}

impl Addresses {
    pub fn are_visible(&self) -> bool {
        self.most > Use::Follows
    }

    /// Refuses a kernel that could take the address of a copy for that of an output's element.
    pub fn check_copies(&self, types: &Types) -> Result<(), Refusal> {
        let is_exposed = |part: &Type| {
            self.exposed.contains(part)
                || self.sliced.iter().any(|(of, slice)| of == part && self.exposed.contains(slice))
        };
        match self.copies.iter().find(|it| self.are_visible() && types.contains(&it.0, &is_exposed))
        {
            Some((_, Location { file, line, .. })) => Err(Refusal(format!(
                "{file}:{line}: this lends a copy of an output's element, in a kernel that could \
                 tell its address from the element's: compare indices, or copy it in a `let`"
            ))),
            None => Ok(()),
        }
    }

    /// Refuses a kernel that could measure the offset of a misplaced field.
    pub fn check(&self) -> Result<(), Refusal> {
        match &self.misplaced {
            Some((Location { file, line, .. }, ty)) if self.most == Use::Measures => {
                Err(Refusal(format!(
                    "{file}:{line}: a GPU lays out `{ty}` in its own way, so a kernel that takes \
                     addresses as numbers cannot borrow its fields: copy the field, or use \
                     `#[repr(C)]` structs, and enums with a `repr` and no fields"
                )))
            }
            _ => Ok(()),
        }
    }
}

impl Body<'_> {
    /// The library measures an address only to check its alignment.
    pub(super) fn note_address(&mut self, used: Use) {
        if used == Use::Compares || !self.is_library() {
            self.context.addresses.most = self.context.addresses.most.max(used);
        }
    }

    pub(super) fn note_conversion(&mut self, from: &Value, to: &Type) {
        let Type::Ref(target) = &from.ty else { return };
        // The library slices an array only to work on its elements, unless it is asked for that slice.
        let is_kept =
            !self.is_library() || to.slice_element() == Some(target) || self.routine.result == *to;
        let Addresses { exposed, sliced, .. } = &mut self.context.addresses;
        if let Some(element) = to.slice_element().filter(|_| is_kept) {
            sliced.insert(((**target).clone(), Type::Slice(element.clone().into())));
        }
        if let Type::Ptr(_) = to {
            exposed.insert(slice_under(&from.term).unwrap_or(target).clone());
        }
    }

    /// Notes a value that stands for a reference to an output's element.
    pub(super) fn note_copy(&mut self, ty: &Type) {
        let location = self.blamed();
        let copies = &mut self.context.addresses.copies;
        if copies.iter().all(|it| it.0 != *ty) {
            copies.push((ty.clone(), location));
        }
    }

    /// Notes a borrow of such a copy, or one through a type whose `repr` does not hold on a GPU.
    pub(super) fn note_borrow(&mut self, place: &Term) {
        if place.root().is_some_and(|id| self.loaded.contains(&id)) {
            self.note_copy(&place.ty);
        }
        let location = self.blamed();
        let (types, addresses) = (&self.context.types, &mut self.context.addresses);
        if addresses.is_exact && addresses.misplaced.is_none() {
            let wholes = std::iter::successors(Some(place), |place| {
                matches!(place.op, Op::Member(..) | Op::Element).then(|| &place.args[0])
            });
            let has_repr = |ty| types.record(ty).is_some_and(|record| record.has_repr);
            let mut wholes = wholes.skip(1).map(|whole| &whole.ty);
            let misplaced = wholes.find(|ty| has_repr(ty) && !types.has_offsets_of_rustc(ty));
            addresses.misplaced = misplaced.map(|ty| (location, types.rust(ty)));
        }
    }

    /// A constant that the host has in these bytes, so that each `static` is in one place.
    pub(super) fn as_on_host(
        &mut self,
        bytes: &Range<usize>,
        is_pointed_to: bool,
        value: Value,
    ) -> Lowered {
        self.context.addresses.sources.extend(bytes.clone().next());
        if !self.context.addresses.is_exact || bytes.is_empty() {
            return Ok(value);
        }
        for other in &self.context.addresses.on_host {
            let overlaps = other.bytes.start < bytes.end && bytes.start < other.bytes.end;
            if other.bytes == *bytes && other.value == value.term {
                return Ok(other.place.clone());
            } else if overlaps && (is_pointed_to || other.is_pointed_to) {
                return self.error(
                    "a kernel that compares pointers cannot use both a constant and a constant \
                     reference to a part of it: keep an index in place of the reference",
                );
            }
        }
        let (bytes, place) = (bytes.clone(), self.stored(value.clone()));
        let entry = OnHost { bytes, is_pointed_to, value: value.term, place: place.clone() };
        self.context.addresses.on_host.push(entry);
        Ok(place)
    }

    /// The value of a block or of a cast, which has an address of its own.
    pub(super) fn copy_of(&self, value: Value) -> Value {
        let is_shared = self.context.addresses.is_exact && value.form == Form::Static;
        if is_shared { value.copied().computed() } else { value.copied() }
    }

    /// A value whose address is not needed.
    pub(super) fn without_address(&self, value: Value) -> Value {
        match value.ty {
            Type::Scalar(_) if self.context.addresses.is_exact && value.form == Form::Static => {
                self.evaluated(&value.term, &|_| None).map_or(value, Value::constant)
            }
            // A GPU would read a byte or an element that is not there.
            _ if value.term.base().op == Op::Deref && self.context.types.is_empty(&value.ty) => {
                Value::zero(&value.ty)
            }
            _ => value,
        }
    }
}

/// The slice that a reference plainly points into.
fn slice_under(reference: &Term) -> Option<&Type> {
    match (&reference.op, &reference.args[..]) {
        (Op::Address, [place]) if place.base().op == Op::Deref => {
            slice_under(&place.base().args[0])
        }
        (Op::Offset, [pointer, _]) => slice_under(pointer),
        (Op::Member(..), [whole]) => match &whole.ty {
            Type::Ref(slice) => Some(slice),
            slice => Some(slice).filter(|it| matches!(it, Type::Slice(_))),
        },
        _ => None,
    }
}
