//! Statements.

use super::{Body, Form, Lowered, Stop, Value, continues};
use crate::ir::{Action, Label};
use crate::template::{Expr, Local, PlaceUse, Stmt};
use crate::types::Type;

impl Body<'_> {
    pub(super) fn stmts(&mut self, stmts: &[Stmt]) -> Lowered<()> {
        stmts.iter().try_for_each(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Lowered<()> {
        match stmt {
            Stmt::Line(location) => self.location = *location,
            Stmt::Let(local, value) => self.declare(local, value.as_ref())?,
            Stmt::Alias(name, place) => {
                let place = self.alias(place)?;
                self.locals.insert(name, place);
            }
            Stmt::Expr(expr) => {
                let unused = self.expr(expr)?;
                self.atomic_reads.discard(&unused);
            }
            Stmt::If(condition, then, otherwise) => self.branch(condition, then, otherwise)?,
            Stmt::Loop(body) => self.repeatedly(true, &mut |this| this.turn(body))?,
            Stmt::For(for_loop) => self.for_loop(for_loop)?,
            Stmt::Break => self.exit(self.loops.last().map(|labels| labels[0]))?,
            Stmt::Continue => self.exit(self.loops.last().map(|labels| labels[1]))?,
            Stmt::Goto(name) => {
                self.exit(self.blocks.iter().rfind(|block| block.0 == *name).map(|block| block.1))?;
            }
            Stmt::Labelled(body, name) => {
                let label = self.routine.label(name.trim_end_matches(char::is_numeric));
                self.blocks.push((name, label));
                let lowered = self.labelled(label, body);
                self.blocks.pop();
                lowered?;
            }
            Stmt::Return(value) => {
                let value = match value {
                    Expr::Closure(closure) => self.closure(closure, !self.is_closure)?,
                    _ => self.expr(value)?,
                };
                let value = self.coerce(value, &self.routine.result.clone())?;
                self.returns = true;
                let has_value = !value.ty.is_void();
                self.jump(Action::Return(has_value.then_some(value.term)))?;
            }
        }
        Ok(())
    }

    fn exit(&mut self, label: Option<Label>) -> Lowered<()> {
        let Some(label) = label else { return self.bug("a label is missing") };
        self.reached.insert(label.number);
        self.jump(Action::Exit(label))
    }

    pub(super) fn labelled(&mut self, label: Label, body: &[Stmt]) -> Lowered<()> {
        let location = self.location;
        let (body, lowered) = self.nested(|this| this.stmts(body));
        self.routine.body.push(Action::Block(label, body).at(location));
        goes_on(continues(lowered)? || self.reached.contains(&label.number))
    }

    fn declare(&mut self, local: &Local, value: Option<&Expr>) -> Lowered<()> {
        let declared = local.ty.map(|ty| self.type_hole(ty)).transpose()?;
        let mut value = value.map(|value| self.expr(value)).transpose()?;
        if let Some(ty) = &declared {
            value = value.map(|value| self.coerce(value, ty)).transpose()?;
        }
        let Some(ty) = declared.or(value.as_ref().map(|value| value.ty.clone())) else {
            return self.bug("a local has no type");
        };
        let place = match value {
            // A table that is only read stays in global memory, and out of each thread's stack.
            Some(value)
                if !local.mutable
                    && matches!(ty, Type::Array(..))
                    && matches!(value.form, Form::Constant | Form::Static) =>
            {
                match self.context.addresses.is_exact {
                    true => self.stored(Value::constant(value.term)),
                    false => value,
                }
            }
            _ => {
                let place = self.declared(Some(local.name), &ty, value.map(|value| value.term));
                Value { stable: !local.mutable, ..place }
            }
        };
        self.locals.insert(local.name, Value { binds_by_reference: false, ..place });
        Ok(())
    }

    /// The subject of a pattern. It is marked `$writable(e)` if a binding may write through it, and
    /// `$coerced(e, $3)` if its type is written.
    fn alias(&mut self, subject: &Expr) -> Lowered {
        let place = match subject {
            Expr::Builtin("writable", inner) if inner.len() == 1 => {
                self.place(&inner[0], PlaceUse::Write)?
            }
            Expr::Builtin("coerced", inner) if let [value, Expr::Constant(ty)] = &inner[..] => {
                let ty = self.type_hole(*ty)?;
                self.coerced(value, &ty)?
            }
            _ => {
                let subject = self.place(subject, PlaceUse::Read)?;
                self.promoted(subject)
            }
        };
        Ok(match place.form {
            Form::Place { .. } => self.pinned(self.mark(), place),
            Form::Constant | Form::Static => place,
            Form::Computed => Value { stable: false, ..self.temporary(&place) },
        })
    }

    fn branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) -> Lowered<()> {
        let condition = self.expr(condition)?;
        if let Some(known) = condition.known() {
            return self.stmts(if known != 0 { then } else { otherwise });
        }
        let location = self.location;
        let (then, first) = self.nested(|this| this.stmts(then));
        let first = continues(first)?;
        let (otherwise, second) = self.nested(|this| this.stmts(otherwise));
        self.routine.body.push(Action::If(condition.term, then, otherwise).at(location));
        goes_on(continues(second)? || first)
    }
}

pub(super) fn goes_on(condition: bool) -> Lowered<()> {
    if condition { Ok(()) } else { Err(Stop::Diverges) }
}
