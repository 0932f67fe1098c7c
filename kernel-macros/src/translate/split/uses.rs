//! Sums up what a statement that stays whole reads, changes and calls.

use super::meetings;
use super::positions::{self, bare, callee, plain_name, private_function, root};
use super::variables::{Kind, Var, Variables, Vars};
use crate::syntax::{any_token, mentions};
use crate::translate::body::{for_each_binding, is_assignment, macro_arguments, shared_array};
use crate::translate::names::{is_capitalised, is_numeric_method, is_primitive, last, listed};
use crate::translate::scope::{Scope, same_hygiene};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Stmt};

/// Methods and functions that, in `core` and in the library, only work out a result.
const FAMILIAR: &str = "len is_empty rows columns layers shape row as_slice as_vectors split_at \
    unwrap unwrap_or is_some is_none step_by rev from size_of zero";
const POLLING: &str = "load load_acquire swap compare_exchange fetch_update";
/// Names that it would be no use to guess about.
const PERSONAL: &str = "grid_stride lane next store set update into_iter";

#[derive(Clone, Default)]
pub struct Uses {
    /// Every variable that it mentions.
    pub reads: Vars,
    pub changes: Vars,
    /// The `mut` variables on which it calls a familiar method, which may be a user's own.
    pub receivers: Vars,
    /// Whether it matters how often it runs, or may.
    pub has_effects: bool,
    pub knows_thread: bool,
    /// Whether it calls what may look up the thread's position.
    pub calls: bool,
    pub has_shared: bool,
    pub returns: bool,
    pub meets: bool,
    /// Whether it has a `break` or `continue` that leaves it.
    pub jumps: bool,
    /// How often it reads an atomic in a way that a thread could spin on, and whether in a loop.
    pub polls: usize,
    pub may_spin: bool,
    /// Whether it has something that a second copy would get wrong.
    pub is_unfit: bool,
    pub accesses: Vec<Access>,
    /// The variables that it mentions other than in those, or to ask their length.
    pub escapes: Vars,
    /// Those whose names its own locals have.
    pub hides: Vars,
    pub familiar: BTreeSet<String>,
    pub guessed: BTreeSet<String>,
    /// Each call that gives a position, or `grid_stride`.
    pub positions: Vec<syn::Path>,
}

/// A read or write of an element of cells.
#[derive(Clone)]
pub struct Access {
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
    exits: usize,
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
        let mut summary = Summary {
            uses,
            variables,
            outer,
            inner,
            guesses,
            labels,
            closures: 0,
            macros: 0,
            exits: 0,
        };
        match statement {
            // Its own variables are the caller's to declare.
            Stmt::Local(local) => {
                local.init.iter_mut().for_each(|init| summary.visit_local_init_mut(init));
                summary.note_borrows(&local.pat);
            }
            other => summary.visit_stmt_mut(other),
        }
        summary.uses
    }

    pub fn of_expr(expr: &Expr, variables: &Variables, outer: &Scope<Var>) -> Self {
        Self::of(&mut Stmt::Expr(expr.clone(), None), variables, outer, false)
    }
}

/// Whether the tokens name a way to read an atomic that a thread could spin on.
fn has_poll(tokens: TokenStream) -> bool {
    mentions(tokens, &|word, _| listed(POLLING, word))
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
        self.uses.escapes.extend(&vars);
        self.uses.reads.extend(vars);
    }

    fn mutable_root(&self, place: &Expr) -> Vec<Var> {
        let vars = root(place).map(|name| self.resolve(name)).unwrap_or_default();
        vars.into_iter().filter(|&var| self.variables[var].is_mut).collect()
    }

    fn assign(&mut self, place: &Expr) {
        match bare(place) {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                elems.iter().for_each(|part| self.assign(part))
            }
            Expr::Struct(literal) => {
                literal.fields.iter().for_each(|field| self.assign(&field.expr))
            }
            _ => {
                let vars = self.mutable_root(place);
                let is_own =
                    root(place).is_some_and(|name| !self.inner.candidates(name).is_empty());
                self.uses.has_effects |=
                    vars.is_empty() && !is_own || matches!(bare(place), Expr::Unary(_));
                self.uses.changes.extend(vars);
            }
        }
    }

    fn note_borrows(&mut self, pattern: &Pat) {
        for_each_binding(pattern, &mut |binding| {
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

    fn repeated(
        &mut self,
        label: Option<&syn::Label>,
        is_counted: bool,
        visit: impl FnOnce(&mut Self),
    ) {
        let (polls, exits) = (self.uses.polls, self.exits);
        self.labels.push(label.map(|label| label.name.clone()));
        self.scoped(visit);
        self.labels.pop();
        self.uses.may_spin |= self.uses.polls > polls && (!is_counted || self.exits > exits);
    }

    fn jump(&mut self, label: Option<&syn::Lifetime>) {
        let is_inside = match label {
            Some(label) => self.labels.iter().flatten().any(|own| own == label),
            None => !self.labels.is_empty(),
        };
        self.exits += 1;
        self.uses.jumps |= !is_inside;
    }

    fn named_call(&mut self, name: &Ident, is_familiar: bool, may_guess: bool) {
        self.uses.polls += usize::from(listed(POLLING, name));
        let is_personal = listed(PERSONAL, name)
            || listed(POLLING, name)
            || name.to_string().starts_with("fetch_");
        if is_familiar {
            self.uses.familiar.insert(name.to_string());
        } else if self.guesses && may_guess && !is_personal {
            self.uses.guessed.insert(name.to_string());
            self.uses.calls = true;
        } else {
            (self.uses.has_effects, self.uses.calls) = (true, true);
        }
    }

    /// Says whether it has visited the arguments too.
    fn call(&mut self, call: &mut syn::ExprCall) -> bool {
        let Some(path) = callee(call).cloned() else {
            self.uses.changes.extend(self.mutable_root(&call.func));
            (self.uses.has_effects, self.uses.calls) = (true, true);
            return false;
        };
        let (name, is_local) =
            (last(&path), path.get_ident().is_some_and(|name| self.is_local(name)));
        self.uses.changes.extend(self.mutable_root(&call.func));
        let position = positions::position(call).map(|(_, is_of_thread)| is_of_thread);
        if position.is_some() || positions::is_grid_stride(call) {
            self.uses.is_unfit |= is_local;
            self.uses.positions.push(path.clone());
        }
        match (position, private_function(call).map(Ident::to_string).as_deref()) {
            (Some(is_of_thread), _) => {
                self.uses.knows_thread |= is_of_thread;
                self.uses.calls |= self.macros > 0;
            }
            (_, Some(how @ ("read" | "write" | "edit"))) if call.args.len() == 1 => {
                self.access(&mut call.args[0], how != "write", how != "read");
                return true;
            }
            (_, Some("field" | "unroll")) => {}
            (_, Some(_)) => self.named_call(name, false, false),
            _ if name == "swap"
                && !is_local
                && let Some(names) = borrowed_names(call) =>
            {
                self.uses.familiar.insert(name.to_string());
                for name in names {
                    self.uses.changes.extend(self.mutable_root(name));
                    self.visit_expr_mut(name);
                }
                return true;
            }
            _ if meetings::of_call(call).is_some() => self.uses.meets = true,
            _ if is_capitalised(name) && !is_local => {}
            _ => {
                let owner = path.segments.iter().nth_back(1).map(|segment| &segment.ident);
                let is_part = positions::library_function(call, Some("warp"))
                    .is_some_and(|name| name == "part");
                let is_numeric = is_numeric_method(name)
                    && owner.is_none_or(|owner| is_primitive(owner) || owner == "cmp");
                self.named_call(
                    name,
                    !is_local && (is_part || is_numeric || listed(FAMILIAR, name)),
                    !is_local,
                );
            }
        }
        false
    }

    fn access(&mut self, cell: &mut Expr, reads: bool, writes: bool) {
        let cells = match root(cell).map(|name| self.resolve(name)).as_deref() {
            Some(&[var]) if self.macros == 0 => Some(var),
            _ => None,
        };
        let is_own = |word: &Ident| !self.inner.candidates(word).is_empty();
        let index = outermost_index(cell)
            .filter(|index| !mentions(index.to_token_stream(), &|word, _| is_own(word)));
        self.uses.accesses.push(Access { cells, reads, writes, index: index.cloned() });
        self.uses.has_effects |= writes;
        self.uses.reads.extend(cells);
        if cells.is_some() { self.indices(cell) } else { self.visit_expr_mut(cell) }
    }

    /// Visits all of a place but its root.
    fn indices(&mut self, place: &mut Expr) {
        match place {
            Expr::Index(index) => {
                self.indices(&mut index.expr);
                self.visit_expr_mut(&mut index.index);
            }
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => self.indices(inner),
            Expr::Call(call) => self.indices(&mut call.args[0]),
            _ => {}
        }
    }

    fn method_call(&mut self, call: &mut syn::ExprMethodCall) {
        let (name, mut mutable) = (&call.method, self.mutable_root(&call.receiver));
        if !name.to_string().starts_with("split_off") {
            // The `mut` of a slice is needed only to point it elsewhere.
            mutable.retain(|&var| !matches!(self.variables[var].kind, Kind::Shared(_)));
        }
        let receiver =
            plain_name(&call.receiver).map(|name| self.resolve(name)).unwrap_or_default();
        let is_part =
            matches!(receiver[..], [var] if matches!(self.variables[var].kind, Kind::Part));
        if meetings::of_method(call, is_part).is_some() {
            self.uses.meets = true;
        } else if is_numeric_method(name)
            && !listed("make_ascii_uppercase make_ascii_lowercase rotate_left rotate_right", name)
            || listed(FAMILIAR, name)
        {
            self.named_call(name, true, false);
            self.uses.receivers.extend(mutable);
        } else {
            self.named_call(name, false, mutable.is_empty());
            self.uses.changes.extend(mutable);
        }
        if listed("len is_empty", name) && !receiver.is_empty() {
            self.uses.reads.extend(receiver);
        } else {
            self.visit_expr_mut(&mut call.receiver);
        }
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
    }

    /// Reads each word that may be a name, in format strings too.
    fn scan(&mut self, tokens: TokenStream, reads_words: bool) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.scan(group.stream(), reads_words),
                TokenTree::Ident(word) if reads_words => {
                    self.uses.is_unfit |= listed("return break continue", &word);
                    self.read(&word);
                }
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let fields = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
                    let words = fields
                        .flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_'));
                    for mut word in words.filter_map(|word| syn::parse_str::<Ident>(word).ok()) {
                        word.set_span(literal.span());
                        self.read(&word);
                    }
                }
                _ => {}
            }
        }
    }
}

/// The variables of `swap(&mut from, &mut to)`.
fn borrowed_names(call: &mut syn::ExprCall) -> Option<Vec<&mut Expr>> {
    let names = call.args.iter_mut().map(|argument| match argument {
        Expr::Reference(borrow) if plain_name(&borrow.expr).is_some() => Some(&mut *borrow.expr),
        _ => None,
    });
    names.collect()
}

/// The `i` of `&y[i]`, `&y[i][k]` and `&y[i].field`.
fn outermost_index(place: &Expr) -> Option<&Expr> {
    match bare(place) {
        Expr::Index(index) if plain_name(&index.expr).is_some() => Some(&index.index),
        Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => outermost_index(inner),
        Expr::Call(call) => outermost_index(call.args.first()?),
        _ => None,
    }
}

impl VisitMut for Summary<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(path) => {
                return path.path.get_ident().into_iter().for_each(|name| self.read(name));
            }
            Expr::Call(call) => {
                if self.call(call) {
                    return;
                }
            }
            Expr::MethodCall(call) => return self.method_call(call),
            Expr::Assign(assign) => self.assign(&assign.left),
            Expr::Binary(binary) if is_assignment(&binary.op) => self.assign(&binary.left),
            Expr::Reference(syn::ExprReference { mutability: Some(_), expr: place, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr: place, .. }) => {
                self.uses.has_effects = true;
                self.uses.changes.extend(self.mutable_root(place));
            }
            Expr::Return(_) if self.closures == 0 => {
                (self.uses.returns, self.uses.has_effects) = (true, true);
                self.uses.is_unfit |= self.macros > 0;
                self.exits += 1;
            }
            Expr::Break(jump) => self.jump(jump.label.as_ref()),
            Expr::Continue(jump) => self.jump(jump.label.as_ref()),
            Expr::Let(test) => {
                self.visit_expr_mut(&mut test.expr);
                return self.bind(&test.pat);
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                return branch
                    .else_branch
                    .iter_mut()
                    .for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
            }
            Expr::ForLoop(syn::ExprForLoop { label, pat, expr: items, body, .. }) => {
                self.visit_expr_mut(items);
                // A user's own iterator may do anything.
                let is_range = meetings::is_range(items);
                self.uses.has_effects |= !is_range;
                self.uses.calls |= !is_range;
                return self.repeated(label.as_ref(), true, |this| {
                    this.bind(pat);
                    this.visit_block_mut(body);
                });
            }
            Expr::While(syn::ExprWhile { label, .. }) | Expr::Loop(syn::ExprLoop { label, .. }) => {
                return self.repeated(label.clone().as_ref(), false, |this| {
                    visit_mut::visit_expr_mut(this, expr)
                });
            }
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                return self.repeated(Some(label), true, |this| this.visit_block_mut(block));
            }
            Expr::Closure(closure) => {
                self.closures += 1;
                self.repeated(None, false, |this| {
                    closure.inputs.iter().for_each(|input| this.bind(input));
                    this.visit_expr_mut(&mut closure.body);
                });
                // Its changes are made by whoever calls it.
                self.uses.has_effects |= !self.uses.changes.is_empty();
                return self.closures -= 1;
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.bind(&local.pat);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| {
            this.bind(&arm.pat);
            arm.guard.iter_mut().for_each(|(_, guard)| this.visit_expr_mut(guard));
            this.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        if shared_array(call).is_some() {
            self.uses.has_shared = true;
            return;
        }
        let arguments = macro_arguments(call);
        self.uses.has_effects = true;
        self.uses.calls |= last(&call.path).to_string().contains("print");
        self.scan(call.tokens.clone(), arguments.is_none());
        let Some((mut arguments, rest)) = arguments else { return };
        self.macros += 1;
        for argument in &mut arguments {
            match argument {
                // `name = value` is a named argument of a format string.
                Expr::Assign(named) => self.visit_expr_mut(&mut named.right),
                _ => self.visit_expr_mut(argument),
            }
        }
        self.macros -= 1;
        // The guard of a `matches!` could do anything.
        if mentions(rest.clone(), &|word, _| word == "if") {
            self.uses.calls = true;
            self.uses.may_spin |= has_poll(rest.clone());
            self.scan(rest, true);
            self.uses
                .changes
                .extend(self.uses.reads.iter().filter(|&&var| self.variables[var].is_mut));
        }
    }

    /// A second copy of a type or a function would be another one.
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        let renames = |token: &TokenTree| match token {
            TokenTree::Ident(word) => positions::may_be_imported(word),
            other => other.to_string() == "*",
        };
        self.uses.is_unfit |= match item {
            syn::Item::Const(_) | syn::Item::Type(_) => false,
            syn::Item::Use(import) => {
                any_token(import.to_token_stream(), &|_, token, _| renames(token))
            }
            _ => true,
        };
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
