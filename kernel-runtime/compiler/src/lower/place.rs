//! Places: dereferences, borrows, fields, elements, and the conversions that Rust makes unasked.

use super::{Body, Form, Lowered, Value};
use crate::description::Scalar;
use crate::ir::{Action, Comparison, Intrinsic, Op, Term};
use crate::template::PlaceUse;
use crate::types::{Member, Type};

impl Value {
    /// The place of type `ty` that this pointer leads to. A slice is written as its reference.
    pub fn target(&self, ty: Type) -> Self {
        let term = match ty {
            Type::Slice(_) => self.term.clone(),
            _ => self.term.apply(Op::Deref, ty.clone()),
        };
        Self { ty, ..Self::new(term, Form::Place { root: None, fixed: self.stable }, false) }
    }

    /// Follows every reference, as field access, indexing and patterns do.
    pub fn peeled(self) -> Self {
        match &self.ty {
            Type::Ref(to) => {
                Self { binds_by_reference: true, ..self.target((**to).clone()) }.peeled()
            }
            _ => self,
        }
    }

    /// The member at this position of the struct on a GPU.
    pub fn member(&self, index: usize, member: &Member) -> Self {
        Self { term: self.term.part(index, member), ty: member.ty.clone(), ..*self }
    }

    /// Each use of a constant is a fresh copy, which a write must not get past. `&mut []` has no room
    /// for one, and is promoted.
    pub fn needs_copy_for(&self, access: PlaceUse) -> bool {
        access == PlaceUse::Write
            && matches!(self.form, Form::Constant | Form::Static)
            && !matches!(self.ty, Type::Array(_, 0))
    }

    fn has_stable_address(&self) -> bool {
        !matches!(self.form, Form::Place { fixed: false, .. })
    }
}

impl Body<'_> {
    pub(super) fn deref(&mut self, pointer: &Value) -> Lowered {
        match &pointer.ty {
            Type::Ref(to) | Type::Ptr(to) => Ok(pointer.target((**to).clone())),
            other => self.misfit(other, "dereferenced"),
        }
    }

    pub(super) fn address_of(&mut self, value: Value, access: PlaceUse) -> Value {
        let value = if access == PlaceUse::Read { self.promoted(value) } else { value };
        let place = match value.form {
            Form::Place { .. } => value,
            Form::Constant | Form::Static if !value.needs_copy_for(access) => {
                let stored = self.stored(value);
                return Value::constant(stored.term.apply(Op::Address, stored.ty.reference()));
            }
            _ => self.temporary(&value),
        };
        self.place_address(&place)
    }

    pub(super) fn place_address(&mut self, place: &Value) -> Value {
        self.note_borrow(&place.term);
        let ty = place.ty.clone().reference();
        let term = match place.ty {
            Type::Slice(_) => place.term.clone(),
            _ => place.term.apply(Op::Address, ty.clone()),
        };
        Value { ty, ..Value::new(term, Form::Computed, place.has_stable_address()) }
    }

    pub(super) fn assign(&mut self, place: &Value, value: &Value) {
        // Rust lets code assign to part of a temporary, to no effect.
        if !self.context.types.is_empty(&place.ty) && matches!(place.form, Form::Place { .. }) {
            self.push(Action::Assign(place.term.clone(), value.term.clone()));
            self.effects += 1;
        }
    }

    /// `base.name`. Rust passes over a field that this code cannot see, for one behind a `Deref`.
    pub(super) fn dotted(&mut self, base: Value, name: &str) -> Lowered {
        let base = base.peeled();
        let types = &self.context.types;
        if let (Some(record), Some(here)) = (types.record(&base.ty), self.source.scope)
            && let Some(&(_, seen_in)) = record.private_fields.iter().find(|it| it.0 == name)
        {
            if !here.module.is_within(seen_in) {
                return self.misfit(&base.ty, &format!("asked for the private field `{name}`"));
            }
            if record.may_deref
                && let Type::Named(id) = base.ty
                && !(seen_in.surely_holds(types.facts.rust_name(id))
                    && [seen_in, here.module].iter().any(|it| it.surely_holds(here.neighbour)))
            {
                return self.error(format_args!(
                    "GPU code cannot tell whether `{name}` is private here, since a module inside a \
                     function may share its path with another: make the field `pub(crate)`"
                ));
            }
        }
        self.field(&base, 0, name)
    }

    /// One field of a struct, or of the given variant.
    pub(super) fn field(&mut self, base: &Value, variant: usize, name: &str) -> Lowered {
        match self.context.types.field(&base.ty, variant, name) {
            Some(member) => Ok(self.member(base, &member)),
            None => self.misfit(&base.ty, &format!("asked for the field `{name}`")),
        }
    }

    pub(super) fn tag(&self, value: &Value) -> Value {
        let record = self.context.types.record(&value.ty);
        value.member(0, &Member::tag(record.map_or(Scalar::U32, |record| record.tag_type())))
    }

    /// Whether a struct or an enum is this variant.
    pub(super) fn is_variant(&self, value: &Value, variant: usize) -> Value {
        let Some(record) = self.context.types.record(&value.ty).filter(|it| it.tagged) else {
            return Value::bool(true);
        };
        let wanted = Value::integer(record.tag_of(variant), record.tag_type());
        self.tag(value).compare(Comparison::Equal, &wanted)
    }

    pub(super) fn member(&mut self, base: &Value, member: &Member) -> Value {
        let types = &self.context.types;
        let is_it = |other: &Member| other.name == member.name;
        if let Some(index) = types.members(&base.ty).iter().position(is_it) {
            return base.member(index, member);
        }
        let gap =
            types.placed(types.members_and_gaps(&base.ty)).into_iter().find(|it| is_it(&it.1));
        // Unsafe code takes the address of an empty array for that of whatever follows.
        let has_address = match base.form {
            Form::Place { .. } if matches!(member.ty, Type::Array(_, 0)) => true,
            Form::Place { .. } | Form::Static => self.context.addresses.is_exact,
            Form::Constant | Form::Computed => false,
        };
        let empty = match gap {
            Some((offset, _)) if has_address => {
                let start = self.place_address(base);
                let args = vec![start.term.clone(), Term::usize(offset)];
                let term = Term::intrinsic(Intrinsic::ByteAdd, member.ty.clone().reference(), args);
                Value::derived(term, [&start]).target(member.ty.clone())
            }
            _ => Value::zero(&member.ty),
        };
        Value { binds_by_reference: base.binds_by_reference, ..empty }
    }

    /// An array that is in memory, or a slice whose reference can be read twice.
    pub(super) fn indexable(&mut self, base: Value) -> Value {
        match base.form {
            Form::Constant => self.stored(base),
            Form::Computed => self.held(&base),
            _ if matches!(base.ty, Type::Slice(_)) => {
                let reference = self.place_address(&base);
                let slice = self.reusable(reference).target(base.ty);
                Value { binds_by_reference: base.binds_by_reference, ..slice }
            }
            _ => base,
        }
    }

    pub(super) fn len(&mut self, base: &Value) -> Lowered {
        match &base.ty {
            Type::Array(_, len) => Ok(Value::integer(*len as i128, Scalar::Usize)),
            Type::Slice(_) => {
                Ok(Value::new(base.term.len(), Form::Computed, base.has_stable_address()))
            }
            other => self.misfit(other, "asked for its length"),
        }
    }

    /// An element of an [`indexable`](Self::indexable) base, unchecked.
    pub(super) fn element(&mut self, base: &Value, index: &Value) -> Lowered {
        let (Type::Array(ty, _) | Type::Slice(ty)) = &base.ty else {
            return self.misfit(&base.ty, "indexed");
        };
        let ty = (**ty).clone();
        // Elements that hold no data take up room on a GPU, where Rust has them all at one address.
        let first = Value::integer(0, Scalar::Usize);
        let index = if self.context.types.is_empty(&ty) { &first } else { index };
        let term = match base.ty {
            Type::Slice(_) => {
                base.term.ptr().with(Op::Offset, &index.term).apply(Op::Deref, ty.clone())
            }
            _ => base.term.element(&index.term, &ty),
        };
        let mut element = Value { term, ty, ..*base };
        element.stable &= index.stable;
        match &mut element.form {
            Form::Place { fixed, .. } => *fixed &= index.stable,
            // Its address must outlive the index, as a reference into a constant does.
            Form::Static if !index.stable || index.form != Form::Constant => {
                element.form = Form::Place { root: None, fixed: index.stable };
            }
            _ => {}
        }
        Ok(element)
    }

    /// Converts `value` as Rust does at a coercion site.
    pub(super) fn coerce(&mut self, value: Value, to: &Type) -> Lowered {
        if value.ty == *to {
            return Ok(value);
        }
        if let (Type::Ref(from) | Type::Ptr(from), Type::Ref(target) | Type::Ptr(target)) =
            (&value.ty, to)
        {
            self.note_conversion(&value, to);
            if from == target {
                return Ok(Value { ty: to.clone(), ..value.copied() });
            }
            if let (Type::Array(element, len), Type::Slice(wanted)) = (&**from, &**target)
                && element == wanted
            {
                let first = value.term.apply(Op::Cast, (**element).clone().reference());
                let parts = vec![first, Term::usize(*len)];
                return Ok(Value::derived(Term::new(Op::Build, to.clone(), parts), [&value]));
            }
            if let Type::Ref(_) = **from {
                let inner = self.deref(&value)?;
                return self.coerce(inner, to);
            }
        }
        self.misfit(&value.ty, &format!("converted to `{}`", self.rust(to)))
    }

    /// Dereferences and borrows a method's receiver until it has the type `to`.
    pub(super) fn adjust_receiver(
        &mut self,
        receiver: Value,
        to: &Type,
        access: PlaceUse,
    ) -> Lowered {
        let borrows = matches!(to, Type::Ref(target) if **target == receiver.ty);
        match &receiver.ty {
            ty if ty == to => Ok(receiver),
            Type::Ref(_) if !borrows => {
                let inner = self.deref(&receiver)?;
                self.adjust_receiver(inner, to, access)
            }
            Type::Ptr(_) if !borrows => self.coerce(receiver, to),
            _ => {
                let reference = self.address_of(receiver, access);
                self.coerce(reference, to)
            }
        }
    }

    /// Handles an operation that `ty` does not have.
    pub(super) fn misfit<T>(&mut self, ty: &Type, operation: &str) -> Lowered<T> {
        let types = &self.context.types;
        match ty.peeled() {
            // Nothing builds a value of this type, so this code cannot run.
            Type::Named(id)
                if types.facts.get(*id).is_none() && !types.captures.contains_key(id) =>
            {
                self.unreachable()
            }
            Type::Never => self.unreachable(),
            _ => self.error(format_args!(
                "in GPU code, `{}` cannot be {operation}; `Deref` impls, function pointers and \
                 `dyn` are not supported",
                self.rust(ty)
            )),
        }
    }
}
