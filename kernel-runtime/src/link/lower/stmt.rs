//! Statements and loops.

use super::output::Line;
use super::{Body, Form, Lowered, Stop, Value, continues};
use crate::link::template::{Access, Expr, ForLoop, Local, Stmt};
use crate::link::types::Type;

/// C++ may assume that a loop without effects ends, and delete it with the checks that it guards.
const KEEP_LOOP: &str = "asm volatile(\"\");";

impl Body<'_> {
    pub(super) fn stmts(&mut self, stmts: &[Stmt]) -> Lowered<()> {
        stmts.iter().try_for_each(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Lowered<()> {
        match stmt {
            Stmt::Line(location) => self.out.location = *location,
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
            Stmt::Loop(body) => {
                self.repeatedly("for (;;) {", false, true, |this| this.stmts(body))?
            }
            Stmt::For(for_loop) => self.for_loop(for_loop)?,
            Stmt::Break => {
                self.loops.last_mut().into_iter().for_each(|is_left| *is_left = true);
                self.jump("break;")?;
            }
            Stmt::Continue => self.jump("continue;")?,
            Stmt::Goto(name) => {
                let Some(label) = self.labels.iter_mut().rfind(|label| label.0 == *name) else {
                    return self.bug("a label is missing");
                };
                label.2 = true;
                let text = format!("goto {};", label.1);
                self.jump(&text)?;
            }
            Stmt::Labelled(body, name) => {
                let label = self.linker.symbol(name.trim_end_matches(char::is_numeric), 'l');
                self.labels.push((name, label.clone(), false));
                self.out.line("{");
                let falls_through = continues(self.stmts(body))?;
                let is_reached = self.labels.pop().is_some_and(|label| label.2);
                self.out.line(if is_reached { format!("}} {label}:;") } else { "}".into() });
                goes_on(falls_through || is_reached)?;
            }
            Stmt::Return(value) => {
                let start = self.out.mark();
                let value = self.expr(value)?;
                let value = self.coerce(value, &self.result.clone())?;
                self.returns = true;
                // A plain variable can be returned after a panic too, which saves NVRTC a merge.
                if value.bare().chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                    self.out.retract(start, "if (panic.site) return");
                }
                match value.ty {
                    Type::Unit | Type::Never => self.jump("return;")?,
                    _ => self.jump(&format!("return {};", value.bare()))?,
                }
            }
        }
        Ok(())
    }

    pub(super) fn jump<T>(&mut self, text: &str) -> Lowered<T> {
        self.out.line(text);
        Err(Stop::Diverges)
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
                value
            }
            _ => {
                let (id, place) = self.variable(Some(local.name), &ty);
                self.out.push(Line::Declare(id, value.map(|value| value.bare().into())));
                Value { stable: !local.mutable, ..place }
            }
        };
        self.locals.insert(local.name, Value { binds_by_reference: false, ..place });
        Ok(())
    }

    /// The subject of a pattern. It is marked `$writable(e)` if a binding may write through it.
    fn alias(&mut self, subject: &Expr) -> Lowered {
        let place = match subject {
            Expr::Builtin("writable", inner) if inner.len() == 1 => {
                self.place(&inner[0], Access::Write)?
            }
            _ => self.expr(subject)?,
        };
        Ok(match place.form {
            Form::Place { .. } => self.pinned(self.out.mark(), place),
            Form::Constant | Form::Static => place,
            Form::Computed => Value { stable: false, ..self.temporary(&place) },
        })
    }

    fn branch(&mut self, condition: &Expr, then: &[Stmt], otherwise: &[Stmt]) -> Lowered<()> {
        let condition = self.expr(condition)?;
        if let Some(known) = condition.known {
            return self.stmts(if known != 0 { then } else { otherwise });
        }
        self.out.line(format!("if ({}) {{", condition.bare()));
        let mut falls_through = continues(self.stmts(then))? || otherwise.is_empty();
        if !otherwise.is_empty() {
            self.out.line("} else {");
            falls_through |= continues(self.stmts(otherwise))?;
        }
        self.out.line("}");
        goes_on(falls_through)
    }

    /// Emits a loop, which ends without a `break` only if it `is_left` from the start.
    fn repeatedly(
        &mut self,
        header: &str,
        is_left: bool,
        may_be_endless: bool,
        body: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let start = self.loop_start();
        let (mark, outer_hint) = (self.out.mark(), self.unroll.take());
        self.out.line(header);
        if may_be_endless {
            self.out.line(KEEP_LOOP);
        }
        self.loops.push(is_left);
        continues(body(self))?;
        self.out.line("}");
        match std::mem::replace(&mut self.unroll, outer_hint) {
            Some(0) => self.out.prefix(mark, "_Pragma(\"unroll\") "),
            Some(times) => {
                let times = times.min(i32::MAX.into());
                self.out.prefix(mark, &format!("_Pragma(\"unroll {times}\") "));
            }
            None => {}
        }
        self.poll_in_loop(start, may_be_endless);
        goes_on(self.loops.pop() == Some(true))
    }

    fn for_loop(&mut self, for_loop: &ForLoop) -> Lowered<()> {
        let source = self.expr(&for_loop.source)?;
        let record = self.linker.types.record(&source.ty);
        if record.is_some_and(|record| record.finite && record.name == "Range") {
            let range = self.temporary(&source);
            let (start, end) = (self.field(&range, 0, "start")?, self.field(&range, 0, "end")?);
            // Stepping a `char` skips the surrogates.
            if start.ty.scalar().is_some_and(|scalar| scalar.is_integer()) {
                return self.counted_loop(for_loop, &start, &end);
            }
        }
        let into_iter = self.callee_hole(Some(for_loop.into_iter))?;
        let is_spent = self.callee_hole(Some(for_loop.is_spent))?;
        let next = self.callee_hole(Some(for_loop.next))?;
        let iterator = self.call_with(into_iter, vec![source])?;
        let may_be_endless = self.may_be_endless(&iterator.ty);
        let iterator = self.address_of(iterator, Access::Write);
        self.repeatedly("for (;;) {", true, may_be_endless, |this| {
            let is_spent = this.call_with(is_spent, vec![iterator.clone()])?;
            this.out.line(format!("if ({}) break;", is_spent.bare()));
            let item = this.call_with(next, vec![iterator])?;
            let item = this.reusable(item);
            let some = this.variant_index(&item.ty, "Some")?;
            this.out.line(format!("if ({} != {some}) break;", item.tag().text));
            let item = this.field(&item, some, "0")?;
            let (id, place) = this.variable(Some(for_loop.item), &item.ty);
            this.out.push(Line::Declare(id, Some(item.text)));
            this.locals.insert(for_loop.item, place);
            this.stmts(&for_loop.body)
        })
    }

    /// The form of loop that the vendors' compilers unroll best.
    fn counted_loop(&mut self, for_loop: &ForLoop, start: &Value, end: &Value) -> Lowered<()> {
        let (_, counter) = self.variable(Some(for_loop.item), &start.ty);
        let (ty, name) = (self.cpp(&start.ty), for_loop.item);
        self.locals.insert(name, counter);
        let header =
            format!("for ({ty} {name} = {}; {name} < {}; ++{name}) {{", start.text, end.text);
        self.repeatedly(&header, true, false, |this| this.stmts(&for_loop.body))
    }

    fn may_be_endless(&self, iterator: &Type) -> bool {
        let types = &self.linker.types;
        types.contains(iterator, &|ty| match ty {
            Type::Ref(to) => types.record(to).is_some_and(|r| !r.finite) || self.may_be_endless(to),
            _ => types.record(ty).is_some_and(|record| !record.finite),
        })
    }
}

fn goes_on(condition: bool) -> Lowered<()> {
    if condition { Ok(()) } else { Err(Stop::Diverges) }
}
