//! Walks a statement for its summary.

use super::{CellAccess, Summary};
use crate::cpu_split::{collectives, positions};
use crate::syntax::{
    any_token, captured_names, is_assignment, last, listed, macro_arguments, mentions,
    shared_array, variable_name,
};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};

impl VisitMut for Summary<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(path) => {
                let Some(name) = path.path.get_ident() else { return };
                let vars = self.resolve(name);
                if !self.is_local(name) && !positions::may_be_imported(name) {
                    self.uses.items.push(name.clone());
                }
                self.uses.ownership.moves.extend(vars);
                return self.read(name);
            }
            Expr::Field(_) => {
                if let Some(name) = self.note_part(expr) {
                    return self.read(name);
                }
            }
            Expr::Index(index) => {
                self.place(&mut index.expr);
                return self.visit_expr_mut(&mut index.index);
            }
            Expr::Match(syn::ExprMatch { expr: whole, .. })
            | Expr::Struct(syn::ExprStruct { rest: Some(whole), .. }) => _ = self.note_part(whole),
            Expr::Call(call) => {
                let has_visited_arguments = self.call(call);
                if has_visited_arguments {
                    return;
                }
            }
            Expr::MethodCall(call) => return self.method_call(call),
            Expr::Assign(assign) => {
                self.assign(&assign.left);
                self.note_assignment(&assign.left, &assign.right);
                self.place(&mut assign.left);
                return self.visit_expr_mut(&mut assign.right);
            }
            Expr::Binary(binary) if is_assignment(&binary.op) => self.assign(&binary.left),
            Expr::Reference(syn::ExprReference { mutability: Some(_), expr: place, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr: place, .. }) => {
                self.uses.has_effects = true;
                self.uses.changes.extend(self.mutable_root(place));
                self.note_loan(place);
                return self.place(place);
            }
            Expr::Reference(syn::ExprReference { expr: place, .. }) => {
                self.note_loan(place);
                return self.place(place);
            }
            // A raw pointer may lead to any cell.
            Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: pointer, .. })
                if self.variables.has_unsafe
                    && !matches!(&**pointer, Expr::Call(call) if positions::private_function(call).is_some()) =>
            {
                let access = CellAccess { cells: None, reads: true, writes: false, index: None };
                self.uses.accesses.push(access);
            }
            // rustc works these out, so they are no calls of the kernel's.
            Expr::Const(_) => return,
            Expr::Repeat(repeat) => return self.visit_expr_mut(&mut repeat.expr),
            Expr::Return(_) if self.closures == 0 => {
                (self.uses.returns, self.uses.has_effects) = (true, true);
                self.uses.is_unfit |= self.macros > 0;
            }
            Expr::Break(jump) => self.jump(jump.label.as_ref()),
            Expr::Continue(jump) => self.jump(jump.label.as_ref()),
            Expr::Let(test) => {
                self.note_part(&test.expr);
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
                let is_range = collectives::is_range(items);
                self.uses.has_effects |= !is_range;
                self.uses.calls |= !is_range;
                return self.repeated(label.as_ref(), |this| {
                    this.bind(pat);
                    this.visit_block_mut(body);
                });
            }
            Expr::While(syn::ExprWhile { label, .. }) | Expr::Loop(syn::ExprLoop { label, .. }) => {
                return self.repeated(label.clone().as_ref(), |this| {
                    visit_mut::visit_expr_mut(this, expr)
                });
            }
            Expr::Block(syn::ExprBlock { label: Some(label), block, .. }) => {
                return self.repeated(Some(label), |this| this.visit_block_mut(block));
            }
            Expr::Closure(closure) => {
                self.closures += 1;
                self.uses.has_closure = true;
                self.repeated(None, |this| {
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
        self.note_unpacking(local);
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
        let Some((mut arguments, rest)) = arguments else { return self.scan(call.tokens.clone()) };
        let operands = match last(&call.path).to_string().trim_start_matches("debug_") {
            "assert" | "matches" => 1,
            "assert_eq" | "assert_ne" => 2,
            _ => 0,
        };
        self.format_string(arguments.iter().skip(operands).collect());
        self.macros += 1;
        for (index, argument) in arguments.iter_mut().enumerate() {
            match argument {
                // `name = value` is a named argument of a format string.
                Expr::Assign(named) if index > operands => self.visit_expr_mut(&mut named.right),
                _ => self.visit_expr_mut(argument),
            }
        }
        self.macros -= 1;
        // The guard of a `matches!` could do anything.
        if mentions(rest.clone(), &|word, _| word == "if") {
            self.uses.calls = true;
            self.scan(rest);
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

impl Summary<'_> {
    /// Reads the variables that a macro's format string captures.
    fn format_string(&mut self, arguments: Vec<&Expr>) {
        let [format, values @ ..] = &arguments[..] else { return };
        let Ok(format) = syn::parse2(format.to_token_stream()) else { return };
        let named = Vec::from_iter(values.iter().filter_map(|value| match value {
            Expr::Assign(named) => Some(variable_name(&named.left)?.unraw()),
            _ => None,
        }));
        let names = captured_names(&format).into_iter();
        names.filter(|name| !named.contains(&name.unraw())).for_each(|name| self.read(&name));
    }

    /// Reads each word that may be a name, in format strings too.
    fn scan(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Ident(word) => {
                    self.uses.is_unfit |= listed("return break continue", &word);
                    self.read(&word);
                }
                TokenTree::Literal(literal) => {
                    if let syn::Lit::Str(format) = syn::Lit::new(literal) {
                        captured_names(&format).iter().for_each(|name| self.read(name));
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
}
