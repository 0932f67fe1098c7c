//! Keeps an operand that Rust evaluates before a meeting from taking effect, or panicking, after it.

use super::{Opener, detached};
use crate::translate::body::start;
use crate::translate::names::is_numeric_method;
use crate::translate::split::expected::Expected;
use crate::translate::split::positions::{bare, is_constructor, private_function, root};
use crate::translate::split::tree::Node;
use crate::translate::split::uses::Uses;
use crate::translate::split::variables::Var;
use syn::{Expr, UnOp, parse_quote, parse_quote_spanned};

/// The variables in those operands of a statement that are left until after its meetings.
#[derive(Default)]
pub struct Inert(Vec<Var>);

impl Inert {
    /// Whether they can wait until after something that has these `uses`.
    pub fn allows(&self, uses: &Uses) -> Option<()> {
        (!self.0.iter().any(|var| uses.changes.contains(var))).then_some(())
    }
}

impl Opener {
    /// Evaluates `operand` now, if it `may_be_stored`, or else makes sure that it can wait.
    pub(super) fn precede(
        &mut self,
        operand: &mut Expr,
        may_be_stored: bool,
        expected: Expected,
        inert: &mut Inert,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let of_parts = self.expected_of_operands(operand, expected);
        if let Some(parts) = parts_of(operand) {
            return parts.into_iter().enumerate().try_for_each(|(index, part)| {
                self.precede(part, true, of_parts[index.min(1)], inert, nodes)
            });
        }
        let uses = self.uses_of(operand);
        let (base, is_indexed) = base_of(operand);
        let can_wait = !uses.has_effects && uses.accesses.is_empty() && uses.changes.is_empty();
        let is_value = std::ptr::eq(base, bare(operand)) && !is_still(base) && !may_lend(base);
        let is_borrow = match bare(operand) {
            Expr::Call(call) => private_function(call).is_some(),
            other => matches!(other, Expr::Reference(_) | Expr::Closure(_)),
        };
        if may_be_stored && !is_borrow && (is_value || !can_wait) {
            inert.allows(&uses)?;
            self.can_move(operand, expected).then_some(())?;
            let holds_no_borrow = match bare(operand) {
                Expr::Binary(_) | Expr::Cast(_) | Expr::Unary(_) => true,
                other => {
                    can_wait && (matches!(other, Expr::MethodCall(_)) || self.is_number(other))
                }
            };
            if !holds_no_borrow {
                *operand = detached(operand);
            }
            self.set_aside(operand, nodes)?;
            // It is still a temporary, which a method may change.
            *operand = parse_quote_spanned!(start(operand)=> ({ #operand }));
            return Some(());
        }
        can_wait.then_some(())?;
        self.variables.claims.extend(uses.familiar.iter().map(|site| site.is_pure()));
        inert.0.extend(&uses.reads);
        if is_still(base) && !is_indexed {
            return Some(());
        }
        // It also runs in its place, for its panics. There, nothing else settles its type.
        let has_own_type = match base {
            Expr::Call(call) => !is_constructor(call),
            _ => matches!(base, Expr::Path(_) | Expr::MethodCall(_)),
        };
        (has_own_type && self.can_move(base, expected)).then_some(())?;
        let is_spared = |var: &Var| {
            uses.ownership.moves.contains(var)
                || root(operand).is_none_or(|root| !self.variables[*var].is_named(root))
        };
        let spared = uses.reads.iter().copied().filter(is_spared);
        let names = Vec::from_iter(spared.map(|var| &self.variables[var].name));
        let check = parse_quote!({
            #(let mut #names = ::kernel_runtime::__private::split::duplicate(&#names);)*
            let _ = &#operand;
        });
        self.keep(check, uses, nodes)
    }
}

/// The parts of an expression that only puts them together.
pub fn parts_of(expr: &mut Expr) -> Option<Vec<&mut Expr>> {
    Some(match expr {
        Expr::Paren(inner) => return parts_of(&mut inner.expr),
        Expr::Call(call) if !is_constructor(call) => return None,
        Expr::Call(syn::ExprCall { args: elems, .. })
        | Expr::Tuple(syn::ExprTuple { elems, .. })
        | Expr::Array(syn::ExprArray { elems, .. }) => elems.iter_mut().collect(),
        Expr::Struct(syn::ExprStruct { fields, rest, .. }) => {
            fields.iter_mut().map(|field| &mut field.expr).chain(rest.as_deref_mut()).collect()
        }
        Expr::Range(range) => {
            range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end).collect()
        }
        _ => return None,
    })
}

/// What a place, or a borrow of one, starts from, and whether it indexes that.
fn base_of(expr: &Expr) -> (&Expr, bool) {
    match bare(expr) {
        Expr::Index(index) => (base_of(&index.expr).0, true),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => base_of(inner),
        other => (other, false),
    }
}

/// Whether it cannot panic.
fn is_still(expr: &Expr) -> bool {
    let has_still_base = |expr| matches!(base_of(expr), (base, false) if is_still(base));
    match bare(expr) {
        Expr::Path(_) | Expr::Lit(_) | Expr::Const(_) | Expr::Closure(_) => true,
        Expr::Cast(syn::ExprCast { expr: inner, .. })
        | Expr::Repeat(syn::ExprRepeat { expr: inner, .. }) => has_still_base(inner),
        Expr::Unary(unary) => matches!(bare(&unary.expr), Expr::Lit(_)),
        Expr::Call(call) if call.args.is_empty() => true,
        other => parts_of(&mut other.clone())
            .is_some_and(|parts| parts.iter().all(|part| is_still(part))),
    }
}

/// Whether it is a method that may give a borrow of its receiver.
fn may_lend(expr: &Expr) -> bool {
    matches!(expr, Expr::MethodCall(call) if !is_numeric_method(&call.method) && call.method != "unwrap")
}
