//! `base[index]`.
//!
//! Rust evaluates the indices of a place from left to right, but follows the references on its path
//! only when it uses the place. So `a[i][{ i = 1; 0 }]` has the old `i`, and `r[{ r = &b; 0 }]` the
//! new `r`.

use super::captures::is_within;
use super::{Body, Form, Lowered, Value};
use crate::description::{Fact, Facts, Hole, Shape};
use crate::ir::Term;
use crate::template::{Expr, Indexing, PlaceUse};
use crate::types::Type;
use std::any::TypeId;

/// What a user's `Index` impl has given, if it holds a closure or a `&mut`.
pub(super) struct Indexed {
    element: Term,
    holds_unique: bool,
}

/// Whether the type is a `&mut`, or has one among its fields or elements.
fn holds_unique(facts: &Facts, id: TypeId) -> bool {
    match facts.get(id) {
        Some(Fact::Reference { mutable, .. }) => *mutable,
        Some(Fact::Slice(element) | Fact::Shaped(Shape::Array(element, _), _)) => {
            holds_unique(facts, *element)
        }
        Some(Fact::Shaped(Shape::Record(record), _)) if !record.tagged => {
            record.variants[0].fields.iter().any(|field| holds_unique(facts, field.1))
        }
        _ => false,
    }
}

impl Body<'_> {
    /// With `must_last`, the element is a [`lasting`](Self::lasting) place.
    pub(super) fn index(
        &mut self,
        indexing: &Indexing,
        access: PlaceUse,
        must_last: bool,
    ) -> Lowered {
        let base = match &indexing.index {
            Expr::Local(_) if !must_last => self.place(&indexing.base, access)?,
            _ => self.lasting(&indexing.base, access)?,
        };
        let (base, then) = (base.peeled(), self.now());
        let index = self.expr(&indexing.index)?;
        if index.ty == Type::USIZE && matches!(base.ty, Type::Array(..) | Type::Slice(_)) {
            let index = match must_last && !index.stable {
                true => self.temporary(&index),
                false => self.reusable(index),
            };
            let base = self.indexable(base);
            self.check_bounds(&base, &index)?;
            return Ok(Value { binds_by_reference: false, ..self.element(&base, &index)? });
        }
        // An impl borrows the base first.
        let base = self.place_as_of(then, base);
        let which = usize::from(access == PlaceUse::Write);
        let callee = self.callee_hole(indexing.impls.get(which).copied())?;
        let function = self.function(callee)?;
        if let (Type::Ref(indexed), _) = self.signature(&function, 1)?
            && matches!(*indexed, Type::Ref(_))
        {
            return self.error(
                "GPU code cannot use an `Index` impl for a reference: implement it for the type itself",
            );
        }
        let is_sequence = matches!(base.ty, Type::Array(..) | Type::Slice(_));
        let base = self.address_of(base, access);
        let reference = self.call_with(callee, vec![base, index])?;
        let element = self.deref(&reference)?;
        // A range selects the same elements for both kinds of access.
        let may_differ = which == 0 && !(is_sequence && matches!(element.ty, Type::Slice(_)));
        if let Some(Hole::Type(result)) = function.holes.first().filter(|_| may_differ) {
            let types = &mut self.context.types;
            let result = result(&mut types.facts);
            let holds_unique = matches!(types.facts.get(result), Some(Fact::Reference { to, .. }) if holds_unique(&types.facts, *to));
            if holds_unique || types.contains(&element.ty, &|ty| types.is_opaque(ty)) {
                self.indexed.push(Indexed { element: element.term.clone(), holds_unique });
            }
        }
        Ok(element)
    }

    /// Refuses a call or a reborrow for which rustc may choose `IndexMut`, with no syntax to show it.
    pub(super) fn check_indexed(&self, value: &Value, is_called: bool) -> Lowered<()> {
        let may_write = |it: &Indexed| match value.ty {
            Type::Ref(_) => it.holds_unique,
            _ => is_called,
        };
        match self.indexed.iter().any(|it| may_write(it) && is_within(&value.term, &it.element)) {
            false => Ok(()),
            true => self.error(
                "GPU code cannot tell whether this uses `Index` or `IndexMut`: borrow it yourself, \
                 as in `&mut *list[i]` or `(&mut list[i])()`",
            ),
        }
    }

    /// A place in which later writes can change nothing but the references on its path.
    fn lasting(&mut self, expr: &Expr, access: PlaceUse) -> Lowered {
        match expr {
            Expr::At(location, inner) => self.at(*location, |this| this.lasting(inner, access)),
            Expr::Index(indexing) => self.index(indexing, access, true),
            Expr::Field(base, name) => {
                let base = self.lasting(base, access)?;
                self.dotted(base, name)
            }
            Expr::Deref(pointer) => {
                let pointer = self.lasting(pointer, access)?;
                self.deref(&pointer)
            }
            _ => {
                let value = self.place(expr, access)?;
                Ok(match value.form {
                    Form::Computed if !value.stable => self.temporary(&value),
                    _ => self.pinned(self.mark(), value),
                })
            }
        }
    }
}
