//! Dispatches on the kind of expression.

use super::{Body, Lowered, Value};
use crate::description::Hole;
use crate::template::{Expr, Location, PlaceUse};

impl Body<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Lowered {
        let value = match expr {
            Expr::Deref(pointer) => self.read_through(pointer)?,
            _ => self.place(expr, PlaceUse::Read)?,
        };
        self.check_indexed(&value, false)?;
        Ok(self.without_address(value))
    }

    /// Gives a position in the Rust source to what `lower` emits.
    pub(super) fn at(
        &mut self,
        location: Location,
        lower: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        let outer = std::mem::replace(&mut self.location, location);
        let value = lower(self);
        self.location = outer;
        value
    }

    /// `access` decides between `Index` and `IndexMut`, and whether a constant must be copied.
    pub(super) fn place(&mut self, expr: &Expr, access: PlaceUse) -> Lowered {
        let value = match expr {
            // A local is missing only where its initialiser never finished.
            Expr::Local(name) => match self.locals.get(name) {
                Some(local) => local.clone(),
                None => self.unreachable()?,
            },
            Expr::Choice(hole, locals) => match self.hole(*hole) {
                Hole::Choice(index) if index < locals.len() => {
                    self.place(&locals[index], access)?
                }
                _ => self.bug("a local is missing")?,
            },
            Expr::Number(_) => self.bug("a literal has no type")?,
            Expr::Bool(value) => Value::bool(*value),
            Expr::Unit => Value::unit(),
            Expr::Constant(hole) => self.constant(*hole)?,
            Expr::Cast(ty, operand) => {
                let ty = self.type_hole(*ty)?;
                let value = self.expr_of_type(operand, &ty)?;
                self.cast(value, &ty)?
            }
            Expr::Block(stmts, value) => {
                let location = self.location;
                self.stmts(stmts)?;
                let value = self.expr(value)?;
                self.location = location;
                self.copy_of(value)
            }
            Expr::Unary(operator, hole, operand) => self.unary(operator, *hole, operand)?,
            Expr::Binary(operator, hole, left, right) => {
                self.binary(operator, *hole, left, right)?
            }
            Expr::Deref(pointer) => {
                let pointer = self.place(pointer, access)?;
                self.deref(&pointer)?
            }
            Expr::Borrow(access, operand) => {
                let place = self.place(operand, *access)?;
                self.address_of(place, *access)
            }
            Expr::Field(base, name) => {
                let base = self.place(base, access)?;
                Value { binds_by_reference: false, ..self.dotted(base, name)? }
            }
            Expr::Index(indexing) => self.index(indexing, access, false)?,
            Expr::Call(hole, arguments) => {
                let result = self.call(*hole, arguments, false)?;
                self.held_result(result)
            }
            Expr::Method(hole, arguments) => self.call(*hole, arguments, true)?,
            Expr::CallValue(hole, function, arguments) => {
                self.call_value(*hole, function, arguments)?
            }
            Expr::Array(ty, elements) => self.array(*ty, elements)?,
            Expr::Repeat(ty, element) => self.repeat(*ty, element)?,
            Expr::Record(literal) => self.record_literal(literal)?,
            Expr::Closure(closure) => self.closure(closure, false)?,
            Expr::Builtin(name, arguments) => self.builtin(name, arguments, access)?,
            Expr::At(location, inner) => self.at(*location, |this| this.place(inner, access))?,
        };
        self.check_promotions()?;
        let value = match value.needs_copy_for(access) {
            true => Value { stable: false, ..self.temporary(&value) },
            false => self.shortened(value),
        };
        if access == PlaceUse::Write {
            self.never_promote(&value);
        }
        Ok(value)
    }
}
