//! Writes the closures that run as one thread.

use super::{Writer, block_name, runtime, slot_name, spare_name};
use crate::cpu_split::ownership;
use crate::cpu_split::positions::{self, cell_access, root};
use crate::cpu_split::rematerialisation::Remat;
use crate::cpu_split::strides::Stride;
use crate::cpu_split::tree::{KeptCode, Pace, ThreadLoop};
use crate::cpu_split::variables::{Referent, Var, Vars};
use crate::syntax::{hygienic, start, variable_name};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::rc::Rc;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt, parse_quote, parse_quote_spanned};

impl Writer {
    /// The call that runs a thread loop, and gives whether any thread is left.
    pub(super) fn thread_loop(&mut self, thread_loop: &ThreadLoop) -> TokenStream {
        let (block, thread, in_ranges) =
            (block_name(), hygienic("__thread"), thread_loop.rounds.is_some());
        let variables = &self.plan.variables;
        let (updated, mut body) = (thread_loop.updated(variables), TokenStream::new());
        let accesses =
            Vec::from_iter(thread_loop.codes.iter().flat_map(|code| &code.uses.accesses));
        let is_watched = accesses
            .iter()
            .any(|access| access.cells.is_none_or(|var| !self.plan.plain.contains(&var)));
        let calls = is_watched || thread_loop.codes.iter().any(|code| code.uses.calls);
        let is_shared = |var: Var| matches!(variables[var].referent, Referent::Shared(_));
        let touches = |writes| {
            accesses.iter().any(|it| {
                it.cells.is_some_and(is_shared) && if writes { it.writes } else { it.reads }
            })
        };
        let in_place = touches(true) && touches(false);

        let pace = thread_loop.rounds.as_ref().map(|rounds| &rounds.pace);
        if let Some(Pace::Counted { pattern, items, rises }) = pace {
            body.extend(quote!(let #pattern = #thread.index(#rises, || #items);));
        }
        for code in &thread_loop.codes {
            body.extend(self.rewritten(&code.statement, code));
            for &var in &code.declares {
                body.extend(self.typed(var));
                if self.plan.stored.contains(&var)
                    && !updated.contains(&var)
                    && !self.plan.variables[var].is_deferred
                {
                    body.extend(self.put(var));
                }
            }
        }
        body.extend(self.only_if_copy(ownership::at_risk(thread_loop, &updated, &self.doubtful)));
        // A later variable may borrow an earlier one.
        body.extend(updated.iter().rev().map(|&var| self.put(var)));
        if let Some(Pace::While(going)) = pace {
            body.extend(quote!(#going != 0));
        }
        let each = self.closure(&thread_loop.inputs, in_ranges, body);
        match &thread_loop.rounds {
            Some(rounds) => {
                // The plan rematerialises the body's variables too: they decide where ranges end.
                let plan = self.rewritten(&rounds.plan.statement, &rounds.plan);
                let is_needed = |&var: &Var| matches!(&self.plan.variables[var].remat, Some(it) if it.stride != Stride::Other);
                let needed = thread_loop.inputs.iter().copied().filter(is_needed);
                let reads = needed.chain(rounds.plan.uses.reads.clone());
                let plan = self.closure(&self.plan.variables.with_remat_inputs(reads), true, plan);
                quote!(#block.each_round::<#calls, #in_place, _>(&#plan, #each))
            }
            None => quote!(#block.each::<#calls, #in_place>(#each)),
        }
    }

    /// A closure with which one thread answers for its thread range.
    pub(super) fn question(&mut self, test: &KeptCode) -> TokenStream {
        let inputs = self.plan.variables.with_remat_inputs(test.uses.reads.clone());
        let body = self.rewritten(&test.statement, test);
        self.closure(&inputs, true, body)
    }

    /// Declares the `inputs` under their own names, in their own order, and then runs `body`.
    fn closure(&mut self, inputs: &Vars, in_ranges: bool, body: TokenStream) -> TokenStream {
        let (runtime, block, thread) = (runtime(), block_name(), hygienic("__thread"));
        let (mut captures, mut prelude) = (TokenStream::new(), TokenStream::new());
        let mut followed: Vec<Rc<Remat>> = Vec::new();
        for &var in inputs {
            let variable = self.plan.variables[var].clone();
            // Each is `mut`, since one may stand for a temporary.
            let name = &variable.name;
            if variable.is_uniform {
                // Held by value, it is known not to change while the loop runs.
                let captured = hygienic(&format!("__captured_{var}"));
                let source = if self.spared.contains(&var) { &spare_name(var) } else { name };
                captures.extend(quote!(let #captured = #runtime::duplicate(&#source);));
                prelude.extend(match &variable.referent {
                    Referent::Shared(Some(len))
                        if (!variable.is_mut || variable.is_never_changed)
                            && self.plan.variables.can_repeat_constant(len) =>
                    {
                        quote!(let #name = &#captured[..const { #len }];)
                    }
                    _ => quote!(let mut #name = #runtime::duplicate(&#captured);),
                });
            } else if let Some(remat) = variable.remat {
                if !followed.iter().any(|done| Rc::ptr_eq(done, &remat)) {
                    let statement =
                        if in_ranges { &remat.for_ranges } else { &remat.code.statement };
                    prelude.extend(self.rewritten(statement, &remat.code));
                    followed.push(remat);
                }
                prelude.extend(self.typed(var));
            } else {
                let slot = slot_name(var);
                prelude.extend(quote!(let mut #name = #thread.get(#slot);));
            }
        }
        quote!({ #captures #block.closure(#[inline(always)] move |#thread| { #prelude #body }) })
    }

    /// Gives a variable's slot its type, or all its rematerialised copies the same one.
    fn typed(&mut self, var: Var) -> Option<TokenStream> {
        let variable = &self.plan.variables[var];
        let is_inferred = variable.term.is_none()
            && variable.remat.as_ref().is_some_and(|remat| remat.stride != Stride::One);
        (is_inferred || self.plan.stored.contains(&var)).then_some(())?;
        let (name, slot) = (&variable.name, slot_name(var));
        self.typed.insert(var);
        Some(quote!(if false { loop {} #slot.holds(&#name); }))
    }

    fn put(&self, var: Var) -> TokenStream {
        let (thread, name, slot) =
            (hygienic("__thread"), &self.plan.variables[var].name, slot_name(var));
        quote!(#thread.put(#slot, &#name);)
    }

    fn rewritten(&self, statement: &Stmt, code: &KeptCode) -> TokenStream {
        let mut statement = statement.clone();
        ThreadRewriter { writer: self, reads: &code.uses.reads, closures: 0 }
            .visit_stmt_mut(&mut statement);
        statement.into_token_stream()
    }
}

/// Takes positions from the loop, and says when the thread returns.
struct ThreadRewriter<'a> {
    writer: &'a Writer,
    reads: &'a Vars,
    closures: usize,
}

impl VisitMut for ThreadRewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_closure = matches!(expr, Expr::Closure(_));
        self.closures += usize::from(is_closure);
        visit_mut::visit_expr_mut(self, expr);
        self.closures -= usize::from(is_closure);
        let (thread, plan) = (hygienic("__thread"), &self.writer.plan);
        match expr {
            Expr::Return(syn::ExprReturn { expr: value, .. }) if self.closures == 0 => {
                let value = value.iter();
                *expr = parse_quote!(return { #(let () = #value;)* #thread.leave() });
            }
            // A closure that captured the thread could fail a bound that it met before.
            Expr::Call(call)
                if self.closures == 0
                    && let Some((name, _)) = positions::position(call) =>
            {
                let alias =
                    variable_name(&call.func).and_then(|word| self.writer.functions.get(word));
                let function = alias.map_or(call.func.to_token_stream(), Ident::to_token_stream);
                let value = quote!(if false { #function() } else { #thread.#name() });
                // An operator's panic is reported where its left operand starts.
                *expr = parse_quote_spanned!(start(&call.func)=> (#value));
            }
            Expr::Call(call) if let Some(how) = cell_access(call) => {
                let name = call.args.first().and_then(root);
                let cells = name.and_then(|name| plan.variables.named(self.reads, name));
                if cells.is_some_and(|var| plan.plain.contains(&var)) {
                    *call.func = Expr::Verbatim(
                        quote_spanned!(how.span()=> ::kernel_runtime::__private::split::plain::#how),
                    );
                }
            }
            _ => {}
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}
}
