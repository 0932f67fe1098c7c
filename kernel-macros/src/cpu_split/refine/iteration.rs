//! Loops that iterate on a few floats until a test ends them, as in escape times or Newton's method.
//!
//! Each turn of one thread waits for the last, which leaves the processor idle. So neighbours take
//! their turns together, in one vector, until the last of them has finished.

use super::Refiner;
use crate::cpu_split::collectives::is_range;
use crate::cpu_split::positions::private_function;
use crate::cpu_split::tree::{Node, Pace, Rounds};
use crate::cpu_split::uses::Uses;
use crate::cpu_split::variables::Borrowing;
use crate::syntax::{Ast, hygienic, listed};
use syn::{BinOp, Expr, Stmt, parse_quote};

/// The methods that are a few vector instructions.
const CHEAP: &str = "abs sqrt mul_add min max recip copysign floor ceil trunc";

impl Refiner<'_> {
    pub(super) fn iteration(&mut self, expr: &Expr, uses: &Uses) -> Option<Vec<Node>> {
        let (going, items) = (self.variables.fresh_name(), hygienic("__items"));
        let mut setup: Vec<Stmt> = parse_quote!(let mut #going = 1_u32;);
        let mut arithmetic = Arithmetic::default();
        let (label, head, body): (_, Vec<Stmt>, _) = match expr {
            Expr::Loop(syn::ExprLoop { label, body, .. }) => (label, Vec::new(), body),
            Expr::While(syn::ExprWhile { label, cond, body, .. }) => {
                arithmetic.add(Ast::Expr(&mut cond.clone()));
                arithmetic.ends = true;
                (label, parse_quote!(if #cond {} else { break; }), body)
            }
            Expr::ForLoop(syn::ExprForLoop { label, pat, expr: range, body, .. })
                if is_range(range) =>
            {
                setup.push(
                    parse_quote!(let mut #items = ::core::iter::IntoIterator::into_iter(#range);),
                );
                let next = parse_quote!(let ::core::option::Option::Some(#pat) = ::core::iter::Iterator::next(&mut #items) else { break; };);
                (label, next, body)
            }
            _ => return None,
        };
        arithmetic.add(Ast::Block(&mut body.clone()));
        let Arithmetic { products, has_floats, ends, has_indices, has_more, .. } = arithmetic;
        let is_arithmetic = products >= 2 && has_floats && !has_indices && !has_more;
        (is_arithmetic && ends && !uses.changes.is_empty()).then_some(())?;

        // A rematerialised variable would be worked out again in each turn.
        let (own, remats) =
            (setup.len(), uses.reads.iter().filter(|&&var| self.variables[var].remat.is_some()));
        let names = Vec::from_iter(remats.map(|&var| &self.variables[var].name));
        setup.extend(names.iter().map(|name| -> Stmt { parse_quote!(let #name = #name;) }));
        setup.push(parse_quote!(if #going != 0 { #going = 0; #label loop { #(#head)* #body #going = 1; break; } }));
        let (_, mut nodes) = self.open(&parse_quote!(_), &setup, uses)?;
        let Node::Code(mut turn) = nodes.pop()? else { return None };
        for node in &nodes[..own] {
            let Node::Code(code) = node else { return None };
            self.variables[code.declares[0]].borrowing = Borrowing::Never;
        }
        turn.uses.calls = false;
        let thread = hygienic("__thread");
        let plan = self.code_of(parse_quote!(#thread.open_rounds()), &parse_quote!(()), uses);
        let rounds = Rounds { plan, pace: Pace::While(going), index: Vec::new() };
        nodes.push(Node::in_rounds(vec![turn], rounds));
        Some(nodes)
    }
}

/// Looks for anything that would keep a turn from being vectorised.
#[derive(Default)]
pub struct Arithmetic {
    pub products: usize,
    has_floats: bool,
    ends: bool,
    has_indices: bool,
    pub has_branches: bool,
    pub has_more: bool,
}

impl Arithmetic {
    pub fn add(&mut self, root: Ast) {
        root.top_down(&mut |node| {
            self.has_more |= matches!(node, Ast::Macro(_));
            if let Ast::Expr(expr) = node { self.note(expr) } else { true }
        });
    }

    /// Says whether its parts are still to be visited.
    fn note(&mut self, expr: &mut Expr) -> bool {
        match expr {
            Expr::Lit(literal) => self.has_floats |= matches!(literal.lit, syn::Lit::Float(_)),
            Expr::Binary(binary) => match binary.op {
                BinOp::Mul(_) | BinOp::MulAssign(_) | BinOp::Div(_) => self.products += 1,
                BinOp::Rem(_) | BinOp::RemAssign(_) => self.has_more = true,
                _ => {}
            },
            Expr::MethodCall(call) if listed(CHEAP, &call.method) => {
                self.products += usize::from(call.method == "mul_add")
            }
            Expr::Break(syn::ExprBreak { expr: None, .. }) => self.ends = true,
            Expr::Index(_) | Expr::Reference(_) => self.has_indices = true,
            Expr::Call(call)
                if private_function(call).is_some_and(|name| listed("read field", name)) =>
            {
                self.add(Ast::Expr(&mut call.args[0]));
                return false;
            }
            Expr::If(_) => self.has_branches = true,
            Expr::Unary(_) => {}
            Expr::Path(_) | Expr::Paren(_) | Expr::Assign(_) | Expr::Cast(_) | Expr::Field(_) => {}
            Expr::Tuple(_) | Expr::Struct(_) | Expr::Block(_) => {}
            _ => self.has_more = true,
        }
        true
    }
}
