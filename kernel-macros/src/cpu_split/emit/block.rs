//! Writes the code that runs once for each block.

use super::{Writer, block_name, runtime, slot_name, spare_name};
use crate::cpu_split::ownership;
use crate::cpu_split::tree::{Collective, KeptCode, Loop, Node, flatten};
use crate::cpu_split::uses::Part;
use crate::cpu_split::variables::{Var, Vars};
use crate::syntax::{end, hygienic, option_expr, start};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Expr, Lifetime};

fn label(name: &str, number: usize) -> Lifetime {
    Lifetime::new(&format!("'__{name}_{number}"), Span::mixed_site())
}

/// The threads that have left a loop, or skipped the rest of its turn.
fn parked(target: usize, continues: bool) -> Ident {
    hygienic(&format!("__{}_{target}", if continues { "skipped" } else { "left" }))
}

impl Writer {
    /// A stretch of code that is left as soon as no thread is active.
    pub(super) fn region(&mut self, nodes: &[Node]) -> TokenStream {
        self.labels += 1;
        self.regions.push(label("region", self.labels));
        let (body, label) = (self.nodes(nodes), self.regions.pop());
        quote!(#label: { #body })
    }

    /// Writes each of a node's children, with its own copy of what it must not move from.
    fn arms(
        &mut self,
        node: &Node,
        write: fn(&mut Self, &[Node]) -> TokenStream,
    ) -> Vec<TokenStream> {
        let (runtime, needed) = (runtime(), ownership::needed_again(node, &self.plan.variables));
        let needed = needed.into_iter().chain(std::iter::repeat(Vars::new()));
        let arm = |(nodes, needed): (&Vec<Node>, Vars)| {
            let copies = TokenStream::from_iter(needed.into_iter().map(|var| {
                let variable = &self.plan.variables[var];
                let (name, mutability) = (&variable.name, variable.is_mut.then(|| quote!(mut)));
                let source = if self.spared.contains(&var) { &spare_name(var) } else { name };
                quote!(let #mutability #name = #runtime::duplicate(&#source);)
            }));
            let reads = flatten(nodes).into_iter().flat_map(Node::reads);
            let bound = &node.declared() & &self.plan.variables.with_remat_inputs(reads);
            let (spares, body) = (self.spare(bound), write(self, nodes));
            quote!({ #copies #spares #body })
        };
        node.children().iter().zip(needed).map(arm).collect()
    }

    /// Threads will need the whole of a `mut` variable, which has no spare. So will an operand that
    /// is left until after a collective.
    fn keep_whole(&mut self, code: &KeptCode) -> TokenStream {
        let (ownership, late) = (&code.uses.ownership, &self.plan.variables.read_late);
        let is_needed = |part: &Part| {
            let variable = &self.plan.variables[part.var];
            let may_have_no_type = variable.is_deferred && code.uses.changes.contains(&part.var);
            let is_captured = self.captured.contains(&part.var) && variable.is_mut;
            (is_captured || late.contains(&part.var)) && !may_have_no_type
        };
        let wholes = ownership.moves.intersection(late).map(|&var| Part::whole(var));
        self.only_if_copy(wholes.chain(ownership.parts.clone()).filter(is_needed).collect())
    }

    fn unless_idle(&self, any: TokenStream) -> TokenStream {
        let region = self.regions.last();
        quote!(if !#any { break #region; })
    }

    fn nodes(&mut self, nodes: &[Node]) -> TokenStream {
        let guarded = |node| {
            let guard = self.only_if_copy(ownership::moved_for_good(node, &self.plan.variables));
            [guard, self.node(node)]
        };
        nodes.iter().flat_map(guarded).collect()
    }

    fn node(&mut self, node: &Node) -> TokenStream {
        let (block, runtime) = (block_name(), runtime());
        let any = match node {
            Node::Code(code) => return self.uniform(code),
            // rustc must see that nothing follows, as it does in the original.
            Node::ThreadLoop(thread_loop)
                if thread_loop.rounds.is_none()
                    && thread_loop.codes.iter().any(KeptCode::ends_thread) =>
            {
                let (thread_loop, region) = (self.thread_loop(thread_loop), self.regions.last());
                return quote!(#thread_loop; break #region;);
            }
            Node::ThreadLoop(thread_loop) => self.thread_loop(thread_loop),
            Node::Barrier { .. } => return self.barrier(),
            Node::Collective(collective) => return self.collective(collective),
            Node::If { flag, .. } if self.plan.variables[*flag].is_uniform => {
                let (arms, flag) = (self.arms(node, Self::nodes), &self.plan.variables[*flag].name);
                return quote!(if #flag #(#arms)else*);
            }
            Node::If { flag, arms } => {
                let (flags, aside, written) =
                    (slot_name(*flag), hygienic("__aside"), self.arms(node, Self::region));
                let (then, otherwise) =
                    (&written[0], written[1..].iter().filter(|_| !arms[1].is_empty()));
                quote!(({
                    let mut #aside = #runtime::Mask::NONE;
                    if #block.branch(#flags, &mut #aside) { #then }
                    #(if #block.switch(&mut #aside) { #otherwise })*
                    #block.rejoin(#aside)
                }))
            }
            Node::Choice { shape, .. } => {
                let (guard, choice) =
                    (self.keep_whole(shape), choice(shape, &self.arms(node, Self::nodes)));
                return quote!(#guard #choice);
            }
            Node::Loop(Loop { number, body, is_divergent: false, .. }) => {
                let (label, body) = (label("loop", *number), self.nodes(body));
                return quote!(#label: loop { #body });
            }
            Node::Loop(Loop { number, .. }) => {
                self.divergent.insert(*number);
                let (left, skipped, body) =
                    (parked(*number, false), parked(*number, true), self.arms(node, Self::region));
                let label = label("loop", *number);
                quote!(({
                    let mut #left = #runtime::Mask::NONE;
                    #label: loop {
                        let mut #skipped = #runtime::Mask::NONE;
                        #(#body)*
                        if !#block.rejoin(#skipped) { break #label; }
                    }
                    #block.rejoin(#left)
                }))
            }
            Node::Block(body) => {
                let body = self.nodes(body);
                return quote!({ #body });
            }
            Node::Jump { target, continues } => {
                let (label, parked, region) =
                    (label("loop", *target), parked(*target, *continues), self.regions.last());
                return match (self.divergent.contains(target), continues) {
                    (true, _) => quote!(#block.park(&mut #parked); break #region;),
                    (false, true) => quote!(continue #label;),
                    (false, false) => quote!(break #label;),
                };
            }
            Node::Guard { test, body } => {
                let (test, body) = (self.question(test), self.region(body));
                quote!(({ if #block.narrow(&#test) { #body } #block.widen() }))
            }
            Node::Retire(test) => {
                let test = self.question(test);
                quote!(#block.retire(&#test))
            }
        };
        self.unless_idle(any)
    }

    /// Copies those of `vars` that threads will need, since the block may then move from them.
    pub(super) fn spare(&mut self, vars: impl IntoIterator<Item = Var>) -> TokenStream {
        let (runtime, variables, mut copies) = (runtime(), &self.plan.variables, quote!());
        for var in vars {
            if self.captured.contains(&var) && !variables[var].is_mut {
                let (spare, name) = (spare_name(var), &variables[var].name);
                copies.extend(quote!(let #spare = #runtime::duplicate(&#name);));
                self.spared.insert(var);
            }
        }
        copies
    }

    fn uniform(&mut self, code: &KeptCode) -> TokenStream {
        let statement = &code.statement;
        let spares = self.spare(code.declares.iter().copied());
        let guard = self.keep_whole(code);
        quote!(#guard #statement #spares)
    }

    fn barrier(&self) -> TokenStream {
        let (block, end) = (block_name(), &self.regions[0]);
        quote!(if !#block.barrier() { break #end; })
    }

    fn collective(
        &mut self,
        Collective { call, arguments, result, .. }: &Collective,
    ) -> TokenStream {
        let (block, runtime, variables) = (block_name(), runtime(), &self.plan.variables);
        let mut call = call.clone();
        let (Expr::Call(syn::ExprCall { args, .. })
        | Expr::MethodCall(syn::ExprMethodCall { args, .. })) = &mut call
        else {
            return TokenStream::new();
        };
        for (argument, &var) in args.iter_mut().zip(arguments) {
            // With the argument's own extent, an error about it is the original's, and is shown once.
            let end = end(argument).unwrap_or(start(argument));
            let (name, slot) = (&variables[var].name, slot_name(var));
            let (function, inputs) = match variables[var].is_uniform {
                true => ("duplicate", quote!(&#name)),
                false => ("first", quote!(#block, #slot)),
            };
            let (function, inputs) =
                (Ident::new(function, start(argument)), quote_spanned!(end=> (#inputs)));
            *argument = Expr::Verbatim(
                quote_spanned!(start(argument)=> ::kernel_runtime::__private::split::#function #inputs),
            );
        }
        let slot_of = |var: Option<&Var>| match var {
            Some(&var) if !variables[var].is_uniform => option_expr(Some(slot_name(var))),
            _ => quote!(::core::option::Option::None::<#runtime::ThreadArray<()>>),
        };
        let (values, second, results) =
            (slot_name(arguments[0]), slot_of(arguments.get(1)), slot_of(Some(result)));
        let (name, slot, barrier) = (&variables[*result].name, slot_name(*result), self.barrier());
        let typed = (!variables[*result].is_uniform).then(|| quote!(#slot.holds(&#name);));
        quote!(#barrier #block.offer(#values, #second, #results); let mut #name = #call; #block.withdraw(); #typed)
    }
}

fn choice(shape: &KeptCode, arms: &[TokenStream]) -> TokenStream {
    match shape.value() {
        Some(Expr::If(syn::ExprIf { cond, .. })) => quote!(if #cond #(#arms)else*),
        Some(Expr::Match(syn::ExprMatch { expr, arms: cases, .. })) => {
            let cases = cases.iter().map(|syn::Arm { pat, guard, .. }| {
                let guard = guard.iter().map(|(_, guard)| guard);
                quote!(#pat #(if #guard)*)
            });
            quote!(match #expr { #(#cases => #arms)* })
        }
        _ => TokenStream::new(),
    }
}
