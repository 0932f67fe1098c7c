//! What a statement may move, borrow or replace. Only rustc knows which types are `Copy`.

use super::{Summary, Uses};
use crate::cpu_split::variables::{Referent, Var, Vars};
use crate::syntax::{assignees, bare, variable_name};
use proc_macro2::Ident;
use syn::visit_mut::VisitMut;
use syn::{Expr, Member, Pat};

#[derive(Clone, Default)]
pub struct Ownership {
    /// The variables that it may move whole.
    pub moves: Vars,
    /// What it may move out of a variable, and leave the rest.
    pub parts: Vec<Part>,
    /// The variables that it may borrow.
    pub lends: Vars,
    /// The `mut` ones that it assigns to, or to an element of.
    pub assigns: Vars,
    /// Those that it gives a value that is not made from their last.
    pub renews: Vars,
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub var: Var,
    /// None, if a pattern picks the part.
    pub fields: Vec<Member>,
}

impl Part {
    pub fn whole(var: Var) -> Self {
        Self { var, fields: Vec::new() }
    }
}

/// The `a` and the `.b.c` of `a.b.c`.
pub fn fields_of(place: &Expr) -> Option<(&Ident, Vec<Member>)> {
    let Expr::Field(field) = bare(place) else { return Some((variable_name(place)?, Vec::new())) };
    let (name, mut fields) = fields_of(&field.base)?;
    fields.push(field.member.clone());
    Some((name, fields))
}

impl Summary<'_> {
    /// Visits an expression that its surroundings do not move.
    pub(super) fn place(&mut self, place: &mut Expr) {
        match variable_name(place) {
            Some(name) => self.read(name),
            None => self.visit_expr_mut(place),
        }
    }

    /// Gives the variable's name, if `place` is one or a field of one.
    pub(super) fn note_part<'a>(&mut self, place: &'a Expr) -> Option<&'a Ident> {
        let (name, fields) = fields_of(place)?;
        if let [var] = self.resolve(name)[..]
            && self.inner.candidates(name).is_empty()
        {
            self.uses.ownership.parts.push(Part { var, fields });
        }
        Some(name)
    }

    pub(super) fn note_unpacking(&mut self, local: &syn::Local) {
        let pattern = if let Pat::Type(typed) = &local.pat { &typed.pat } else { &local.pat };
        if let (Some(init), false) = (&local.init, matches!(pattern, Pat::Ident(_))) {
            self.note_part(&init.expr);
        }
    }

    /// A borrow from a slice outlives the variable that holds the slice.
    pub(super) fn note_loan(&mut self, place: &Expr) {
        let whole = fields_of(place).map(|(name, _)| self.resolve(name)).unwrap_or_default();
        let vars = self.mutable_root(place).into_iter().chain(whole);
        let owners = vars.filter(|&var| matches!(self.variables[var].referent, Referent::Unknown));
        self.uses.ownership.lends.extend(owners);
    }

    pub(super) fn note_assignment(&mut self, place: &Expr, value: &Expr) {
        match bare(place) {
            _ if let Some(parts) = assignees(place) => {
                self.note_part(value);
                parts.into_iter().for_each(|part| self.note_assignment(part, value));
            }
            Expr::Index(index) if variable_name(&index.expr).is_some() => {
                let vars = self.mutable_root(place);
                self.uses.ownership.assigns.extend(vars);
            }
            _ if variable_name(place).is_some() => {
                let vars = self.mutable_root(place);
                let reads = Uses::of_expr(value, self.variables, self.outer).reads;
                self.uses.ownership.renews.extend(vars.iter().filter(|var| !reads.contains(var)));
                self.uses.ownership.assigns.extend(vars);
            }
            _ => {}
        }
    }
}
