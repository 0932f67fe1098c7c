//! Places: dereferences, borrows, fields, elements, and the conversions that Rust makes unasked.

use super::value::inside_brackets;
use super::{Body, Form, Lowered, Value};
use crate::link::describe::Scalar;
use crate::link::template::Access;
use crate::link::types::{Member, Type};

impl Value {
    /// The place of type `ty` that this pointer leads to. A slice is written as its reference.
    pub fn target(&self, ty: Type) -> Self {
        let text = match (&ty, self.operand_of('&')) {
            (Type::Slice(_), _) => self.text.clone(),
            (_, Some(place)) => place.into(),
            (_, None) => format!("(*{})", self.text),
        };
        Self::new(text, ty, Form::Place { root: None, fixed: self.stable }, false)
    }

    /// `x`, if the text is `(*x)` or `(&x)` as `operator` says.
    fn operand_of(&self, operator: char) -> Option<&str> {
        inside_brackets(&self.text)?.strip_prefix(operator)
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

    pub fn member(&self, Member { name, ty }: &Member) -> Self {
        let text = match self.operand_of('*') {
            Some(pointer) => format!("{pointer}->{name}"),
            None => format!("{}.{name}", self.text),
        };
        Self { text, ty: ty.clone(), known: None, ..*self }
    }

    /// The variant index of an enum.
    pub fn tag(&self) -> Self {
        self.member(&Member { name: "tag".into(), ty: Type::Scalar(Scalar::U32) })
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

    pub(super) fn address_of(&mut self, value: Value, access: Access) -> Value {
        let place = match (value.form, access) {
            (Form::Place { .. }, _) => value,
            (Form::Constant | Form::Static, Access::Read) => {
                let stored = self.stored(value);
                let ty = stored.ty.reference();
                return Value::constant(format!("(({})&{})", self.cpp(&ty), stored.text), ty);
            }
            _ => self.temporary(&value),
        };
        self.place_address(&place)
    }

    pub(super) fn place_address(&mut self, place: &Value) -> Value {
        self.note_address(place);
        let text = match (&place.ty, place.operand_of('*')) {
            (Type::Slice(_), _) => place.text.clone(),
            (_, Some(pointer)) => pointer.into(),
            (_, None) => format!("(&{})", place.text),
        };
        Value::new(text, place.ty.clone().reference(), Form::Computed, place.has_stable_address())
    }

    pub(super) fn note_address(&mut self, place: &Value) {
        if let Form::Place { root: Some(root), .. } = place.form {
            self.out.variables[root].addressed = true;
        }
    }

    pub(super) fn assign(&mut self, place: &Value, value: &Value) {
        if !self.linker.types.is_empty(&place.ty) {
            // Rust lets code assign to part of a temporary, to no effect.
            if let Form::Place { root, .. } = place.form {
                if root.is_some_and(|root| !self.out.variables[root].is_temporary) {
                    self.note_address(place);
                }
                self.out.line(format!("{} = {};", place.bare(), value.bare()));
                self.effects += 1;
            }
        }
    }

    /// One field of a struct, or of the given variant.
    pub(super) fn field(&mut self, base: &Value, variant: usize, name: &str) -> Lowered {
        let types = &self.linker.types;
        let found = types.record(&base.ty).and_then(|record| {
            let index = record.variants[variant].fields.iter().position(|field| field.0 == name)?;
            Some(types.fields(record, variant).swap_remove(index))
        });
        match found {
            Some(member) => Ok(self.member(base, &member)),
            None => self.misfit(&base.ty, &format!("asked for the field `{name}`")),
        }
    }

    pub(super) fn member(&mut self, base: &Value, member: &Member) -> Value {
        if self.linker.types.is_empty(&member.ty) {
            return Value { binds_by_reference: base.binds_by_reference, ..self.empty(&member.ty) };
        }
        self.written_out(base, member).unwrap_or_else(|| base.member(member))
    }

    /// The `x` of `Dim3{x, y, z}.x`, which saves the vendors' compilers the work of the others.
    fn written_out(&mut self, base: &Value, member: &Member) -> Option<Value> {
        let members = self.linker.types.members(&base.ty);
        let index = members.iter().position(|other| other.name == member.name)?;
        let list =
            base.text.strip_prefix(&self.cpp(&base.ty))?.strip_prefix('{')?.strip_suffix('}')?;
        let is_name = |part: &&str| part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let names: Vec<&str> = list.split(", ").collect();
        (names.len() == members.len() && names.iter().all(is_name) && base.form == Form::Computed)
            .then(|| Value { text: names[index].into(), ..base.member(member) })
    }

    /// An array that is in memory, or a slice whose reference can be read twice.
    pub(super) fn indexable(&mut self, base: Value) -> Value {
        match base.form {
            Form::Constant => self.stored(base),
            Form::Computed => self.temporary(&base),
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
            Type::Array(_, len) => Ok(self.integer(*len as i128, Scalar::Usize)),
            Type::Slice(_) => {
                let text = format!("{}.len", base.text);
                Ok(Value::new(text, Type::USIZE, Form::Computed, base.has_stable_address()))
            }
            other => self.misfit(other, "asked for its length"),
        }
    }

    /// An element of an [`indexable`](Self::indexable) base, unchecked.
    pub(super) fn element(&mut self, base: &Value, index: &Value) -> Lowered {
        let (name, ty) = match &base.ty {
            Type::Array(element, _) => ("at", (**element).clone()),
            Type::Slice(element) => ("ptr", (**element).clone()),
            other => return self.misfit(other, "indexed"),
        };
        let mut element = base.member(&Member { name: name.into(), ty });
        element.text = format!("{}[{}]", element.text, index.bare());
        element.stable &= index.stable;
        match &mut element.form {
            Form::Place { fixed, .. } => *fixed &= index.stable,
            // Its address must outlive the index, as a reference into a constant does.
            Form::Static if !index.stable || index.form != Form::Constant => {
                let pointer = self.cpp(&element.ty.clone().reference());
                element.text = format!("(*(({pointer})&{}))", element.text);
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
            if from == target {
                return Ok(Value { ty: to.clone(), ..value.copied() });
            }
            if let (Type::Array(element, len), Type::Slice(wanted)) = (&**from, &**target)
                && element == wanted
            {
                let (slice, first) = (self.cpp(target), self.cpp(element));
                let text = format!("{slice}{{({first}*){}, {len}}}", value.text);
                return Ok(Value::derived(text, to.clone(), [&value]));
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
        access: Access,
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
        let types = &self.linker.types;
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
