//! The loops that the threads of a range go through in step.

use super::Refiner;
use super::gain::gains_in_step;
use crate::cpu_split::positions::is_grid_stride;
use crate::cpu_split::rematerialisation;
use crate::cpu_split::strides::{Stride, Term};
use crate::cpu_split::tree::{KeptCode, Node, Pace, Rounds};
use crate::cpu_split::uses::Uses;
use crate::cpu_split::variables::Var;
use crate::syntax::{bare, for_each_binding, hygienic, mentions, variable_name};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{BinOp, Expr, Stmt, parse_quote};

impl Refiner<'_> {
    pub(super) fn for_loop(&mut self, for_loop: &syn::ExprForLoop, uses: &Uses) -> Option<Node> {
        let syn::ExprForLoop { pat, expr: items, body, .. } = for_loop;
        let thread = hygienic("__thread");
        let invariant = |expr: &Expr| {
            self.question(expr, uses).filter(|asked| asked.1 == Stride::Zero).map(|asked| asked.0)
        };
        let pace = |items, rises| Pace::Counted { pattern: pat.clone(), items, rises };
        let (range, stepping) = match bare(items) {
            Expr::Call(call) if is_grid_stride(call) => {
                let (function, len, name) =
                    (&call.func, invariant(&call.args[0])?, hygienic("__len"));
                let asked = parse_quote!(match #len {
                    #name => (#thread.grid_rounds(&#name), #function(#name)).0,
                });
                let (plan, pace) = (self.code_of(asked, items, uses), pace(items.clone(), true));
                return self.rounds(plan, pace, Some(Term::Strided), &body.stmts, uses);
            }
            Expr::MethodCall(call) if call.method == "step_by" && call.args.len() == 1 => {
                (bare(&call.receiver), Some(call))
            }
            other => (other, None),
        };
        let Expr::Range(syn::ExprRange {
            start: Some(start),
            limits: syn::RangeLimits::HalfOpen(_),
            end: Some(end),
            ..
        }) = range
        else {
            return None;
        };
        let ((first, stride, _), last) = (self.question(start, uses)?, invariant(end)?);
        let (rises, [bounds, step]) = (stride == Stride::One, ["__bounds", "__step"].map(hygienic));
        let (by, asked_adaptor, adaptor) = match stepping {
            Some(syn::ExprMethodCall { method, turbofish, args, .. }) => {
                let method = quote!(.#method #turbofish);
                (invariant(&args[0])?, quote!(#method(#step)), quote!(#method(#args)))
            }
            // Each thread would walk memory in order by itself.
            None if rises => return None,
            None => (parse_quote!(1_usize), quote!(), quote!()),
        };
        // The slot also tells the plan what the body makes of bounds that are bare literals.
        let counts = self.variables.counter(quote!(&#bounds.start));
        let asked = parse_quote!(match ((#first)..(#last), #by) {
            (#bounds, #step) => {
                #counts
                (#thread.rounds(&#bounds, &#step, #rises), #bounds #asked_adaptor).0
            }
        });
        let typed = parse_quote!(match #range { #bounds => { #counts #bounds #adaptor } });
        self.rounds(self.code_of(asked, items, uses), pace(typed, rises), None, &body.stmts, uses)
    }

    /// `let mut k = start; … while k < end { …; k += step; }`, where nothing else mentions `k`.
    pub(super) fn while_loop(
        &mut self,
        while_loop: &syn::ExprWhile,
        uses: &Uses,
        earlier: &[Node],
    ) -> Option<Node> {
        let Expr::Binary(syn::ExprBinary { left: counter, op: BinOp::Lt(_), right: end, .. }) =
            bare(&while_loop.cond)
        else {
            return None;
        };
        let (name, (last, body)) = (variable_name(counter)?, while_loop.body.stmts.split_last()?);
        let Stmt::Expr(
            Expr::Binary(syn::ExprBinary { left, op: BinOp::AddAssign(_), right: step, .. }),
            _,
        ) = last
        else {
            return None;
        };
        let var = self.variables.named(&uses.reads, name).filter(|&var| self.mentions[var] == 1)?;
        let declaration = earlier.iter().find_map(|node| match node {
            Node::Code(code) if code.declares == [var] => Some(code),
            _ => None,
        })?;
        let of_body = uses.of_part(&parse_quote!({ #(#body)* }), self.variables);
        let of_bounds = uses.of_part(&parse_quote!((#end, #step)), self.variables);
        let is_fixed = !of_body.changes.contains(&var) && !of_bounds.reads.contains(&var);
        (variable_name(left) == Some(name) && is_fixed && !declares_any(body, last))
            .then_some(())?;
        self.variables[var].is_never_changed = true;
        rematerialisation::add(declaration, self.variables)?;
        let uses = Uses { changes: of_body.changes, ..uses.clone() };
        let [(start, Stride::One, _), (limit, Stride::Zero, _), (by, Stride::Zero, _)] = [
            self.question(counter, &uses)?,
            self.question(end, &uses)?,
            self.question(step, &uses)?,
        ] else {
            return None;
        };
        let [thread, from, to, added, stride] =
            ["__thread", "__start", "__end", "__step", "__stride"].map(hygienic);
        let [from_counts, to_counts, step_counts] =
            [quote!(#from), quote!(#to), quote!(&#added)].map(|it| self.variables.counter(it));
        // The user's own operators give literals their types.
        let asked = parse_quote!(match (&(#start), &(#limit)) {
            (#from, #to) => {
                if false { let _ = *#from < *#to; }
                #from_counts
                #to_counts
                #thread.rounds_while(#from, #to, || match (#thread.zero(#from), #by) {
                    (mut #stride, #added) => { #step_counts #stride += #added; #stride }
                })
            }
        });
        let plan = self.code_of(asked, &parse_quote!((#counter, #end, #step)), &uses);
        let pace = Pace::Counted {
            pattern: Box::new(parse_quote!(#name)),
            items: parse_quote!([#name]),
            rises: true,
        };
        // Each thread still takes its own step, which may panic. If it cannot, LLVM drops it.
        let body: Vec<Stmt> = parse_quote!(#(#body)* { let mut #name = #name; #last });
        self.rounds(plan, pace, None, &body, &uses)
    }

    fn rounds(
        &mut self,
        plan: KeptCode,
        pace: Pace,
        term: Option<Term>,
        body: &[Stmt],
        uses: &Uses,
    ) -> Option<Node> {
        let Pace::Counted { pattern, rises, .. } = &pace else { return None };
        (!uses.returns
            && matches!(**pattern, syn::Pat::Ident(syn::PatIdent { mutability: None, .. })))
        .then_some(())?;
        // Each round would copy it in and out.
        let is_large = |&var: &Var| self.variables[var].is_large && !self.variables[var].is_uniform;
        (!uses.reads.iter().any(is_large)).then_some(())?;
        let (index, nodes) = self.open(pattern, body, uses)?;
        let codes = Vec::from_iter(nodes.into_iter().filter_map(|node| match node {
            Node::Code(code) => Some(code),
            _ => None,
        }));
        self.variables[index[0]].term = term;
        if !rises && !gains_in_step(self.variables.clone(), index[0], &codes, &plan) {
            return None;
        }
        Some(Node::in_rounds(codes, Rounds { plan, pace, index }))
    }
}

/// Whether `last` has a name that one of the statements before it declares.
fn declares_any(statements: &[Stmt], last: &Stmt) -> bool {
    let mut names = Vec::new();
    for statement in statements {
        if let Stmt::Local(local) = statement {
            for_each_binding(&local.pat, &mut |binding| names.push(binding.ident.unraw()));
        }
    }
    mentions(last.to_token_stream(), &|word, _| names.contains(&word.unraw()))
}
