//! Notes each use that a closure's template makes of a place outside it.

use super::{EMPTY_FIELD, Finder, Mode, Moved};
use crate::description::{Calling, Hole};
use crate::ir::{Comparison, Op, Term};
use crate::listing::Listing;
use crate::lower::Form;
use crate::template::{self, Expr, HoleId, Name, PlaceUse, RecordLiteral, Stmt};
use crate::types::Type;

/// The type of whatever follows `[…]`. Nothing can be moved out of there.
pub(super) const UNKNOWN: Type = Type::Never;

/// A place outside the closure, as an expression or a pattern has reached it.
#[derive(Clone)]
pub(super) struct Path {
    pub place: Term,
    binds_by_reference: bool,
    /// Whether a pattern has a `ref mut`.
    is_writable: bool,
}

impl Path {
    fn new(place: Term) -> Self {
        Self { place, binds_by_reference: false, is_writable: false }
    }

    /// Follows references until it has the type `to`.
    fn peeled_to(mut self, to: Option<&Type>) -> Self {
        while let Type::Ref(target) = &self.place.ty
            && Some(&self.place.ty) != to
        {
            self.place = self.place.apply(Op::Deref, (**target).clone());
            self.binds_by_reference = true;
        }
        self
    }
}

impl From<PlaceUse> for Mode {
    fn from(access: PlaceUse) -> Self {
        if access == PlaceUse::Write { Self::Write } else { Self::Borrow }
    }
}

impl Finder<'_, '_> {
    pub(super) fn stmts(&mut self, stmts: &[Stmt]) {
        for stmt in stmts {
            match stmt {
                Stmt::Let(local, Some(value)) => match local.ty {
                    Some(ty) => {
                        let ty = self.body.type_hole(ty).ok();
                        self.coerced(value, ty.as_ref(), true);
                    }
                    None => self.taken(value, Some(local.name)),
                },
                Stmt::Alias(name, subject) => {
                    if let Some(path) = self.path(subject) {
                        self.aliases.insert(name, path);
                    }
                }
                Stmt::Expr(expr) => self.taken(expr, None),
                Stmt::Return(value) => self.coerced(value, self.result.clone().as_ref(), false),
                Stmt::If(condition, then, otherwise) => {
                    self.used(condition, Mode::Read);
                    self.stmts(then);
                    self.stmts(otherwise);
                }
                Stmt::For(for_loop) => {
                    self.taken(&for_loop.source, None);
                    self.stmts(&for_loop.body);
                }
                Stmt::Loop(body) | Stmt::Labelled(body, _) => self.stmts(body),
                Stmt::Let(_, None) | Stmt::Line(_) => {}
                Stmt::Break | Stmt::Continue | Stmt::Goto(_) => {}
            }
        }
    }

    fn used(&mut self, expr: &Expr, mode: Mode) {
        if let Some(path) = self.path(expr) {
            self.note(&path.place, mode, Moved::No);
        }
    }

    fn taken(&mut self, expr: &Expr, binding: Option<Name>) {
        if let Some(path) = self.path(expr) {
            self.take(&path.place, binding);
        }
    }

    /// A use by value. A `&mut` is reborrowed if the type is written there, and else it may be moved.
    fn coerced(&mut self, expr: &Expr, to: Option<&Type>, is_written: bool) {
        if let Expr::Block(stmts, value) = expr {
            self.stmts(stmts);
            return self.coerced(value, to, is_written);
        }
        let Some(Path { mut place, .. }) = self.path(expr) else { return };
        while let Type::Ref(target) = place.ty.clone() {
            let goes_on = matches!(*target, Type::Ref(_)) && to.is_some_and(|to| *to != place.ty);
            if !goes_on && !is_written && self.when_taken(&place, None) != Moved::No {
                self.maybe_moved(&place);
            }
            place = place.apply(Op::Deref, (*target).clone());
            if !goes_on {
                break;
            }
        }
        self.take(&place, None);
    }

    fn maybe_moved(&mut self, place: &Term) {
        if super::last_pointer(place).is_none() {
            self.note(place, Mode::Read, Moved::Maybe);
        }
    }

    /// The place outside the closure that `expr` names, if it names one. All else in it is noted.
    pub(super) fn path(&mut self, expr: &Expr) -> Option<Path> {
        match expr {
            Expr::Local(name) => {
                let local = self.body.locals.get(name);
                let local = local.filter(|local| matches!(local.form, Form::Place { .. }));
                return local
                    .map(|it| Path::new(it.term.clone()))
                    .or(self.aliases.get(name).cloned());
            }
            Expr::Choice(hole, locals) => {
                let Hole::Choice(index) = self.body.hole(*hole) else { return None };
                return self.path(locals.get(index)?);
            }
            Expr::At(_, inner) => return self.path(inner),
            Expr::Field(base, name) => {
                let base = self.path(base)?.peeled_to(None);
                return Some(Path::new(self.field(&base.place, 0, name)));
            }
            Expr::Deref(pointer) => {
                let path = self.path(pointer)?;
                match &path.place.ty {
                    Type::Ref(to) => {
                        return Some(Path::new(path.place.apply(Op::Deref, (**to).clone())));
                    }
                    &UNKNOWN => return Some(path),
                    _ => self.note(&path.place, Mode::Read, Moved::No),
                }
            }
            Expr::Index(indexing) => {
                let base = self.path(&indexing.base);
                self.coerced(&indexing.index, None, false);
                return Some(Path::new(self.element(&base?.peeled_to(None).place, UNKNOWN)));
            }
            Expr::Builtin(name, arguments) => return self.builtin(name, arguments),
            Expr::Borrow(access, operand) => {
                let path = self.path(operand)?;
                let mode = if path.is_writable { Mode::Write } else { (*access).into() };
                self.note(&path.place, mode, Moved::No);
            }
            Expr::Binary(operator, _, left, right) if Comparison::parse(operator).is_some() => {
                self.used(left, Mode::Read);
                self.used(right, Mode::Read);
            }
            Expr::Binary(operator, _, left, right) if operator.ends_with('=') => {
                let place = self.path(left).map(|path| path.place);
                place.iter().each(|place| self.note(place, Mode::Write, Moved::No));
                let ty = place.filter(|place| *operator == "=" && place.ty != UNKNOWN);
                self.coerced(right, ty.as_ref().map(|place| &place.ty), ty.is_some());
            }
            Expr::Binary(_, _, left, right) => {
                self.taken(left, None);
                self.coerced(right, None, false);
            }
            Expr::Unary(_, _, operand) => self.taken(operand, None),
            Expr::Cast(_, operand) => self.coerced(operand, None, true),
            Expr::Block(..) => self.coerced(expr, None, false),
            Expr::Call(hole, arguments) => self.call(*hole, arguments, false),
            Expr::Method(hole, arguments) => self.call(*hole, arguments, true),
            Expr::CallValue(calling, callee, arguments) => {
                arguments.iter().each(|argument| self.coerced(argument, None, false));
                let path = self.path(callee)?;
                if self.body.hole(*calling).calling() == Calling::Takes {
                    self.take(&path.place, None);
                    return None;
                }
                let callee = path.peeled_to(None).place;
                match self.body.behaviour(&callee.ty) {
                    Some(it) if it.has_state => self.note(&callee, Mode::Write, it.when_called),
                    Some(it) => self.note(&callee, Mode::Read, it.when_called),
                    None if callee.ty == UNKNOWN => self.note(&callee, Mode::Write, Moved::No),
                    None => self.note(&callee, Mode::Read, Moved::No),
                }
            }
            Expr::Array(_, elements) => elements.iter().each(|it| self.coerced(it, None, false)),
            Expr::Repeat(_, element) => self.taken(element, None),
            Expr::Record(literal) => self.record(literal)?,
            Expr::Closure(closure) => self.nested(closure),
            Expr::Number(_) | Expr::Bool(_) | Expr::Unit | Expr::Constant(_) => {}
        }
        None
    }

    fn call(&mut self, hole: HoleId, arguments: &[Expr], is_method: bool) {
        let callee = self.body.callee_hole(Some(hole)).ok();
        let Some(function) = callee.and_then(|it| self.body.function(it).ok()) else { return };
        let params = template::parse(function.text).map_or(&[][..], |template| &template.params);
        for (index, argument) in arguments.iter().enumerate() {
            let Ok((ty, access)) = self.body.signature(&function, index + 1) else { return };
            if !is_method || index > 0 {
                let is_written = params.get(index).is_some_and(|param| param.is_reference);
                self.coerced(argument, Some(&ty), is_written);
            } else if let Some(receiver) = self.path(argument) {
                match &ty {
                    Type::Ref(to) => {
                        self.note(&receiver.peeled_to(Some(to)).place, access.into(), Moved::No);
                    }
                    _ => self.take(&receiver.peeled_to(None).place, None),
                }
            }
        }
    }

    fn record(&mut self, literal: &RecordLiteral) -> Option<()> {
        let ty = self.body.type_hole(literal.ty).ok()?;
        let variant = self.body.variant_index(&ty, literal.variant).ok()?;
        let fields = self.body.context.types.record(&ty)?.variants[variant].fields.clone();
        let rest = literal.rest.as_ref().and_then(|rest| self.path(rest));
        for (name, id) in fields {
            if let Some((_, value)) = literal.fields.iter().find(|field| field.0 == name) {
                let to = self.body.context.types.resolve(id);
                self.coerced(value, Some(&to), self.has_no_type_parameter(&ty));
            } else if let Some(rest) = &rest {
                let field = self.field(&rest.place, variant, name);
                self.take(&field, None);
            }
        }
        Some(())
    }

    fn builtin(&mut self, name: Name, arguments: &[Expr]) -> Option<Path> {
        let (subject, rest) = match (name, arguments) {
            ("let", [Expr::Local(binding), value]) => {
                self.taken(value, Some(binding));
                return None;
            }
            ("panic" | "print" | "eprint", [_, values]) => (values, &[][..]),
            _ => arguments.split_first()?,
        };
        let path = self.path(subject)?;
        let place = match (name, rest, &path.place.ty) {
            ("peel", ..) => return Some(path.peeled_to(None)),
            ("writable", ..) => return Some(Path { is_writable: true, ..path }),
            ("cell", ..) => path.place,
            ("bind", ..) if !path.binds_by_reference => path.place,
            ("coerced", [Expr::Constant(to)], ty) => {
                let to = self.body.type_hole(*to).ok()?;
                if to != *ty {
                    self.coerced(subject, Some(&to), true);
                    return None;
                }
                path.place
            }
            ("len", _, Type::Array(..)) => return None,
            ("at" | "at_from_end", _, Type::Array(of, _) | Type::Slice(of)) => {
                self.element(&path.place, (**of).clone())
            }
            ("between", _, ty) => self.element(&path.place, ty.clone()),
            ("at" | "at_from_end" | "field" | "field_from_end", _, &UNKNOWN) => path.place,
            ("is" | "field" | "field_from_end", [Expr::Local(variant), field @ ..], ty) => {
                if self.body.context.types.record(ty).is_none_or(|it| it.is_tested) {
                    self.note(&path.place, Mode::Read, Moved::No);
                }
                let [Expr::Local(field) | Expr::Number(field)] = field else { return None };
                let variant = self.body.variant_index(ty, variant).ok()?;
                let count = self.body.variant_fields(ty, variant).ok()?.len();
                let from_end = field.parse().ok().filter(|_| name == "field_from_end");
                let index = from_end.map(|it| count.saturating_sub(it).to_string());
                self.field(&path.place, variant, index.as_deref().unwrap_or(field))
            }
            _ => {
                self.note(&path.place, Mode::Read, Moved::No);
                return None;
            }
        };
        Some(Path { place, ..path })
    }

    fn field(&mut self, base: &Term, variant: usize, name: &str) -> Term {
        let types = &self.body.context.types;
        let Some(field) = types.field(&base.ty, variant, name) else { return base.clone() };
        let index = types.members(&base.ty).iter().position(|member| member.name == field.name);
        base.part(index.unwrap_or(EMPTY_FIELD), &field)
    }

    /// No part of an array or a slice is captured on its own.
    fn element(&mut self, base: &Term, ty: Type) -> Term {
        self.note(base, Mode::Read, Moved::No);
        base.element(&Term::usize(0), &ty)
    }
}
