//! Sums up what a statement that stays whole reads, changes and calls.

mod calls;
mod ownership;
mod visit;

use super::assumptions::{Assumption, Site};
use super::positions::root;
use super::variables::{Referent, Var, Variables, Vars};
use crate::syntax::{Scope, assignees, bare, for_each_binding, same_hygiene};
use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::visit_mut::VisitMut;
use syn::{Expr, Pat, Stmt};

pub use ownership::{Ownership, Part, fields_of};

#[derive(Clone, Default)]
pub struct Uses {
    /// Every variable that it mentions.
    pub reads: Vars,
    pub changes: Vars,
    /// The `mut` variables on which it calls a familiar method, which may be a user's own.
    pub receivers: Vars,
    pub ownership: Ownership,
    /// Whether it matters how often it runs, or may.
    pub has_effects: bool,
    pub knows_thread: bool,
    /// Whether it calls what may look up the thread's position.
    pub calls: bool,
    pub has_shared: bool,
    pub returns: bool,
    pub has_collective: bool,
    /// Whether it has a `break` or `continue` that leaves it.
    pub jumps: bool,
    pub has_closure: bool,
    /// Whether it has something that a second copy would get wrong.
    pub is_unfit: bool,
    pub accesses: Vec<CellAccess>,
    /// The variables that it mentions other than in those, or to ask their length.
    pub escapes: Vars,
    /// Those whose names its own locals have.
    pub hides: Vars,
    /// The calls that are taken for the library's, by their names.
    pub library: Vec<Assumption>,
    /// Those that are taken only to work out a result: by their names, or for want of a better plan.
    pub familiar: Vec<Site>,
    pub guessed: Vec<Site>,
    /// The items that it names by one word, which a later variable could hide.
    pub items: Vec<Ident>,
    /// Each call that gives a position.
    pub positions: Vec<syn::Path>,
}

/// A read or write of an element of cells.
#[derive(Clone)]
pub struct CellAccess {
    pub cells: Option<Var>,
    pub reads: bool,
    pub writes: bool,
    /// The outermost index, if it is written with none of the statement's own locals.
    pub index: Option<Expr>,
}

struct Summary<'a> {
    uses: Uses,
    variables: &'a Variables,
    outer: &'a Scope<Var>,
    inner: Scope<()>,
    /// Whether unknown functions are taken to be as tame as the familiar ones.
    guesses: bool,
    labels: Vec<Option<syn::Lifetime>>,
    closures: usize,
    macros: usize,
}

impl Uses {
    pub fn of(
        statement: &mut Stmt,
        variables: &Variables,
        outer: &Scope<Var>,
        guesses: bool,
    ) -> Self {
        let (uses, inner, labels) = (Self::default(), Scope::new(), Vec::new());
        let guesses = guesses && matches!(statement, Stmt::Local(_));
        let mut summary =
            Summary { uses, variables, outer, inner, guesses, labels, closures: 0, macros: 0 };
        match statement {
            // Its own variables are the caller's to declare.
            Stmt::Local(local) => {
                local.init.iter_mut().for_each(|init| summary.visit_local_init_mut(init));
                summary.note_borrows(&local.pat);
                summary.note_unpacking(local);
            }
            other => summary.visit_stmt_mut(other),
        }
        summary.uses
    }

    pub fn of_expr(expr: &Expr, variables: &Variables, outer: &Scope<Var>) -> Self {
        Self::of(&mut Stmt::Expr(expr.clone(), None), variables, outer, false)
    }

    /// Those of a part of the statement that has these.
    pub fn of_part(&self, part: &Expr, variables: &Variables) -> Self {
        Self::of_expr(part, variables, &variables.scope_of(&self.reads))
    }

    pub fn can_stay_whole(&self) -> bool {
        !self.has_collective && !self.jumps && !self.is_unfit
    }
}

/// Whether a loop that has its `own` label is the one that `label` names.
pub fn is_label(own: &Option<syn::Lifetime>, label: &syn::Lifetime) -> bool {
    own.as_ref().is_some_and(|own| {
        own.ident.unraw() == label.ident.unraw() && same_hygiene(&own.ident, &label.ident)
    })
}

impl Summary<'_> {
    /// The variables outside the statement that `name` may mean.
    fn resolve(&self, name: &Ident) -> Vec<Var> {
        if self.inner.candidates(name).iter().any(|(_, local, ())| same_hygiene(local, name)) {
            return Vec::new();
        }
        self.outer.candidates(name).iter().map(|&(_, _, &var)| var).collect()
    }

    fn is_local(&self, name: &Ident) -> bool {
        !self.inner.candidates(name).is_empty() || !self.outer.candidates(name).is_empty()
    }

    fn read(&mut self, name: &Ident) {
        let vars = self.resolve(name);
        // Whatever it is handed to may call a closure, whose body the compiler cannot tell apart.
        if vars.iter().any(|&var| matches!(self.variables[var].referent, Referent::Closure)) {
            (self.uses.has_effects, self.uses.calls) = (true, true);
        }
        self.uses.escapes.extend(&vars);
        self.uses.reads.extend(vars);
    }

    fn mutable_root(&self, place: &Expr) -> Vec<Var> {
        let vars = root(place).map(|name| self.resolve(name)).unwrap_or_default();
        vars.into_iter().filter(|&var| self.variables[var].is_mut).collect()
    }

    fn assign(&mut self, place: &Expr) {
        if let Some(parts) = assignees(place) {
            return parts.into_iter().for_each(|part| self.assign(part));
        }
        let vars = self.mutable_root(place);
        let is_own = root(place).is_some_and(|name| !self.inner.candidates(name).is_empty());
        self.uses.has_effects |=
            vars.is_empty() && !is_own || matches!(bare(place), Expr::Unary(_));
        self.uses.changes.extend(vars);
    }

    fn note_borrows(&mut self, pattern: &Pat) {
        for_each_binding(pattern, &mut |binding| {
            if binding.by_ref.is_some() {
                self.uses.ownership.lends.extend(&self.uses.reads);
            }
            if binding.by_ref.is_some() && binding.mutability.is_some() {
                let reads = self.uses.reads.iter().filter(|&&var| self.variables[var].is_mut);
                self.uses.changes.extend(reads);
                self.uses.has_effects = true;
            }
        });
    }

    fn bind(&mut self, pattern: &Pat) {
        self.note_borrows(pattern);
        for_each_binding(pattern, &mut |binding| {
            let hidden = self.outer.candidates(&binding.ident);
            self.uses.hides.extend(hidden.iter().map(|&(_, _, &var)| var));
            self.inner.declare(&binding.ident, ());
        });
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let entered = self.inner.enter();
        visit(self);
        self.inner.leave(entered);
    }

    fn repeated(&mut self, label: Option<&syn::Label>, visit: impl FnOnce(&mut Self)) {
        self.labels.push(label.map(|label| label.name.clone()));
        self.scoped(visit);
        self.labels.pop();
    }

    fn jump(&mut self, label: Option<&syn::Lifetime>) {
        let is_inside = match label {
            Some(label) => self.labels.iter().any(|own| is_label(own, label)),
            None => !self.labels.is_empty(),
        };
        self.uses.jumps |= !is_inside;
    }
}
