//! The loops that the threads of a run go through in step.

use super::Refiner;
use super::gain::gains_in_step;
use crate::translate::split::positions::{bare, is_grid_stride, plain_name};
use crate::translate::split::recipes::{self};
use crate::translate::split::slopes::{Slope, Term};
use crate::translate::split::tree::{Code, Node, Pace, Rounds, Sweep};
use crate::translate::split::uses::Uses;
use crate::translate::split::variables::{Var, ours};
use syn::{BinOp, Expr, Stmt, parse_quote};

impl Refiner<'_> {
    pub(super) fn for_loop(&mut self, for_loop: &syn::ExprForLoop, uses: &Uses) -> Option<Node> {
        let syn::ExprForLoop { pat, expr: items, body, .. } = for_loop;
        let thread = ours("__thread");
        let steady = |expr: &Expr| {
            self.question(expr, uses).filter(|asked| asked.1 == Slope::Steady).map(|asked| asked.0)
        };
        let pace = |rises| Pace::Counted { pattern: pat.clone(), items: items.clone(), rises };
        let (range, stepping) = match bare(items) {
            Expr::Call(call) if is_grid_stride(call) => {
                let (function, len) = (&call.func, steady(&call.args[0])?);
                let plan =
                    self.code_of(parse_quote!(#thread.grid_rounds(#function, #len)), items, uses);
                return self.rounds(plan, pace(true), Some(Term::Strided), &body.stmts, uses);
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
        let ((start, slope, _), end) = (self.question(start, uses)?, steady(end)?);
        let (rises, names) = (slope == Slope::Rising, ["__start", "__end", "__step"].map(ours));
        let [first, last, step] = &names;
        // Steady bounds may be bare literals.
        let ty: syn::Type = if rises { parse_quote!(_) } else { parse_quote!(usize) };
        let asked = match stepping {
            Some(syn::ExprMethodCall { method, args, .. }) => {
                let by = steady(&args[0])?;
                parse_quote!({
                    let (#first, #last, #step): (#ty, #ty, usize) = (#start, #end, #by);
                    let _ = (#first..#last).#method(#step);
                    #thread.rounds(#first, #last, #step, #rises)
                })
            }
            // Each thread would walk memory in order by itself.
            None if rises => return None,
            None => parse_quote!(#thread.rounds::<#ty, usize>(#start, #end, 1, false)),
        };
        self.rounds(self.code_of(asked, items, uses), pace(rises), None, &body.stmts, uses)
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
        let (name, (last, body)) = (plain_name(counter)?, while_loop.body.stmts.split_last()?);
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
        let scope = self.variables.scope_of(&uses.reads);
        let of_body = Uses::of_expr(&parse_quote!({ #(#body)* }), self.variables, &scope);
        let of_step = Uses::of_expr(&parse_quote!((#left, #step)), self.variables, &scope);
        let is_hidden = !of_body.hides.is_disjoint(&of_step.reads);
        (plain_name(left) == Some(name) && !of_body.changes.contains(&var) && !is_hidden)
            .then_some(())?;
        self.variables[var].is_never_changed = true;
        recipes::add(declaration, self.variables)?;
        let uses = Uses { changes: of_body.changes, ..uses.clone() };
        let [(start, Slope::Rising, _), (last, Slope::Steady, _), (by, Slope::Steady, _)] = [
            self.question(counter, &uses)?,
            self.question(end, &uses)?,
            self.question(step, &uses)?,
        ] else {
            return None;
        };
        let [thread, from, to, stride] = ["__thread", "__start", "__end", "__step"].map(ours);
        // A loop that never runs works out no step, and `+=` takes a reference too.
        let asked = parse_quote!({
            let (#from, #to) = (#start, #last);
            let mut #stride = #from - #from;
            if #from < #to { #stride += #by; }
            #thread.rounds(#from, #to, #stride, true)
        });
        let plan = self.code_of(asked, &parse_quote!((#counter, #end, #step)), &uses);
        let pace = Pace::Counted {
            pattern: Box::new(parse_quote!(#name)),
            items: parse_quote!([#name]),
            rises: true,
        };
        self.rounds(plan, pace, None, body, &uses)
    }

    fn rounds(
        &mut self,
        plan: Code,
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
        let codes = Vec::from_iter(
            nodes
                .into_iter()
                .filter_map(|node| if let Node::Code(code) = node { Some(code) } else { None }),
        );
        self.variables[index[0]].term = term;
        if !rises && !gains_in_step(self.variables.clone(), index[0], &codes, &plan) {
            return None;
        }
        let rounds = Rounds { plan, pace, index };
        Some(Node::Sweep(Sweep { codes, rounds: Some(rounds), ..Sweep::default() }))
    }
}
