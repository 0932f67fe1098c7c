//! The locals that are declared between the statements of a tree, and not inside them.

use super::assumptions::Assumption;
use super::rematerialisation::Remat;
use super::strides::Term;
use crate::syntax::{Scope, hygienic, mentions};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use syn::ext::IdentExt;

/// Variables are numbered in the order of their declarations.
pub type Var = usize;
pub type Vars = BTreeSet<Var>;

/// What a variable is known to refer to.
#[derive(Clone, Default)]
pub enum Referent {
    #[default]
    Unknown,
    /// A parameter that is a slice of an input, or part of one.
    Input,
    /// A parameter that is a slice of cells.
    Output,
    /// Shared memory, and its length if that is a constant.
    Shared(Option<Rc<syn::Expr>>),
    /// What `warp::part` gives.
    WarpPart,
    Closure,
}

/// Whether a variable may hold a reference to a local, which would dangle in a later thread loop.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Borrowing {
    #[default]
    Possible,
    /// It looks like a number, which the compiler must still confirm.
    Unlikely,
    Never,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Ident,
    pub is_mut: bool,
    /// Whether its `mut` is known to be needless.
    pub is_never_changed: bool,
    /// Whether it is declared with no value.
    pub is_deferred: bool,
    pub is_uniform: bool,
    /// Whether it is an array that may not fit in a few registers.
    pub is_large: bool,
    /// Whether it must be stored, since the block's own code reads it.
    pub is_pinned: bool,
    /// Whether it refers only to what the launch has lent, and so to no local.
    pub is_lent: bool,
    /// Whether its declaration shows it to be one of the [`Numbers`](super::expected::Numbers).
    pub is_number: bool,
    /// Whether it may borrow something that the block goes on to change or move.
    pub is_fleeting: bool,
    pub referent: Referent,
    /// The slice that it was cut from.
    pub whole: Option<Var>,
    pub borrowing: Borrowing,
    pub term: Option<Term>,
    pub remat: Option<Rc<Remat>>,
    /// The later variables of the same name in its scope.
    pub shadows: Vec<Var>,
}

impl Variable {
    pub fn is_named(&self, name: &Ident) -> bool {
        self.name.unraw() == name.unraw()
    }
}

#[derive(Clone, Default)]
pub struct Variables {
    all: Vec<Variable>,
    /// How many of the first are the kernel's parameters.
    pub parameters: usize,
    /// The names of the items in inner blocks, which mean something else outside those.
    pub inner_items: Vec<Ident>,
    /// Whether the kernel has an `unsafe`, without which no `*` follows a raw pointer.
    pub has_unsafe: bool,
    /// Those that an operand reads only after a collective, though a later operand may move them.
    pub read_late: Vars,
    /// What the collectives, and the variables' referents, rest on.
    pub assumptions: Vec<Assumption>,
    /// How many slots [`Self::counter`] has named.
    pub counters: usize,
}

impl Variables {
    pub fn declare(&mut self, scope: &mut Scope<Var>, name: &Ident, is_mut: bool) -> Var {
        let var = self.all.len();
        let hidden = Vars::from_iter(scope.candidates(name).iter().map(|&(_, _, &old)| old));
        for (old, variable) in self.all.iter_mut().enumerate() {
            if hidden.contains(&old) || variable.shadows.iter().any(|it| hidden.contains(it)) {
                variable.shadows.push(var);
            }
        }
        scope.declare(name, var);
        self.all.push(Variable {
            name: name.clone(),
            is_mut,
            is_never_changed: false,
            is_deferred: false,
            is_uniform: true,
            is_large: false,
            is_pinned: false,
            is_lent: false,
            is_number: false,
            is_fleeting: false,
            referent: Referent::Unknown,
            whole: None,
            borrowing: Borrowing::Possible,
            term: None,
            remat: None,
            shadows: Vec::new(),
        });
        var
    }

    /// The number that the next variable will have.
    pub fn next(&self) -> Var {
        self.all.len()
    }

    /// A name that no other variable has.
    pub fn fresh_name(&self) -> Ident {
        hygienic(&format!("__value_{}", self.next()))
    }

    /// Gives dead code for a reference to a loop's bound. The copy runs only if that is a `usize`.
    pub fn counter(&mut self, reference: TokenStream) -> TokenStream {
        let slot = counter_name(self.counters);
        self.counters += 1;
        quote!(if false { loop {} #slot.holds(#reference); })
    }

    pub fn remats(&self) -> impl Iterator<Item = &Rc<Remat>> {
        self.all.iter().filter_map(|variable| variable.remat.as_ref())
    }

    pub fn are_uniform<'a>(&self, vars: impl IntoIterator<Item = &'a Var>) -> bool {
        vars.into_iter().all(|&var| self[var].is_uniform)
    }

    /// Whether the items that `code` names are the same wherever it is repeated.
    pub fn can_repeat(&self, code: &impl ToTokens) -> bool {
        !mentions(code.to_token_stream(), &|word, _| self.inner_items.contains(word))
    }

    /// Likewise, and whether no variable hides one of them.
    pub fn can_repeat_constant(&self, code: &impl ToTokens) -> bool {
        self.can_repeat(code) && !mentions(code.to_token_stream(), &|word, _| self.has(word))
    }

    pub fn has(&self, name: &Ident) -> bool {
        self.all.iter().any(|variable| variable.is_named(name))
    }

    /// Whether one of the block's own variables has this name.
    pub fn block_has(&self, name: &Ident) -> bool {
        self.all.iter().any(|variable| variable.is_uniform && variable.is_named(name))
    }

    /// A scope in which the names that a statement `reads` mean what they did.
    pub fn scope_of(&self, reads: &Vars) -> Scope<Var> {
        let mut scope = Scope::new();
        reads.iter().for_each(|&var| scope.declare(&self[var].name, var));
        scope
    }

    /// Which of those `name` is, if only one can be.
    pub fn named(&self, reads: &Vars, name: &Ident) -> Option<Var> {
        let mut found = reads.iter().filter(|&&var| self[var].is_named(name));
        found.next().copied().filter(|_| found.next().is_none())
    }

    /// `reads`, and all that it takes to rematerialise them.
    pub fn with_remat_inputs(&self, reads: impl IntoIterator<Item = Var>) -> Vars {
        let (mut all, mut pending) = (Vars::new(), Vec::from_iter(reads));
        while let Some(var) = pending.pop() {
            if all.insert(var) {
                pending.extend(self[var].remat.iter().flat_map(|remat| &remat.code.uses.reads));
            }
        }
        all
    }
}

impl Index<Var> for Variables {
    type Output = Variable;

    fn index(&self, var: Var) -> &Variable {
        &self.all[var]
    }
}

impl IndexMut<Var> for Variables {
    fn index_mut(&mut self, var: Var) -> &mut Variable {
        &mut self.all[var]
    }
}

pub fn counter_name(number: usize) -> Ident {
    hygienic(&format!("__counter_{number}"))
}
