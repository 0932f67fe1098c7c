//! Keeps an operand that comes before a collective from taking effect, or panicking, after it.

use super::Opener;
use super::value::detached;
use crate::cpu_split::expected::Expected;
use crate::cpu_split::positions::{is_constructor, private_function};
use crate::cpu_split::tree::Node;
use crate::cpu_split::uses::{Ownership, Uses, fields_of};
use crate::cpu_split::variables::Var;
use crate::known::names::is_numeric_method;
use crate::syntax::{Ast, bare, callee, hygienic, start};
use quote::quote;
use syn::{Expr, Ident, UnOp, parse_quote, parse_quote_spanned};

/// The variables in those operands of a statement that are left until after its collectives.
#[derive(Default)]
pub struct Inert(Vec<Var>);

impl Opener {
    /// Lets something that has these `uses` run before the `inert` operands, if it changes none.
    pub(super) fn overtake(&mut self, inert: &Inert, uses: &Uses) -> Option<()> {
        let Ownership { moves, parts, .. } = &uses.ownership;
        let moved = moves.iter().chain(parts.iter().map(|part| &part.var));
        self.variables.read_late.extend(moved.filter(|var| inert.0.contains(var)));
        (!inert.0.iter().any(|var| uses.changes.contains(var))).then_some(())
    }

    /// Evaluates `operand` now, or else makes sure that it can wait. Unless it `may_be_stored`, it may
    /// be a place that is only borrowed.
    pub(super) fn precede(
        &mut self,
        operand: &mut Expr,
        may_be_stored: bool,
        expected: Expected,
        inert: &mut Inert,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let of_parts = self.expected_of_operands(operand, expected);
        // The base of a struct literal gives only some of its fields.
        let values =
            if let Expr::Struct(it) = bare(operand) { it.fields.len() } else { usize::MAX };
        if let Some(parts) = parts_of(operand) {
            return parts.into_iter().enumerate().try_for_each(|(index, part)| {
                self.precede(part, index < values, of_parts[index.min(1)], inert, nodes)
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
        if !is_borrow && (is_value || may_be_stored && !can_wait) {
            self.overtake(inert, &uses)?;
            self.can_move(operand, expected).then_some(())?;
            if !self.borrows_no_temporary(operand) {
                *operand = detached(operand);
            }
            self.set_aside(operand, nodes)?;
            // It is still a temporary, which a method may change.
            *operand = parse_quote_spanned!(start(operand)=> ({ #operand }));
            return Some(());
        }
        can_wait.then_some(())?;
        self.variables.assumptions.extend(uses.familiar.iter().map(|site| site.is_pure()));
        inert.0.extend(&uses.reads);
        if is_still(base) && !is_indexed {
            return Some(());
        }
        // It also runs in its place, for its panics. There, only a variable can settle its type.
        (starts_from_name(base) && uses.hides.is_empty()).then_some(())?;
        let mut copy = operand.clone();
        let names = uses.reads.iter().map(|&var| &self.variables[var].name);
        duplicate_places(&mut copy, &Vec::from_iter(names));
        self.keep(parse_quote!({ let _ = &#copy; }), uses, nodes)
    }

    /// Whether its value can plainly outlive its statement.
    pub(super) fn borrows_no_temporary(&self, expr: &Expr) -> bool {
        let is_place = |expr| matches!(base_of(expr).0, Expr::Path(_) | Expr::Lit(_));
        let is_free = |part: &Expr| self.borrows_no_temporary(part);
        match bare(expr) {
            _ if self.is_number(expr) || is_place(expr) => true,
            Expr::Call(call) => callee(call).is_some() && call.args.iter().all(is_free),
            Expr::MethodCall(call) => is_place(&call.receiver) && call.args.iter().all(is_free),
            other => {
                parts_of(&mut other.clone()).is_some_and(|all| all.iter().all(|it| is_free(it)))
            }
        }
    }
}

/// Keeps an expression from moving out of the variables with these `names`.
fn duplicate_places(root: &mut Expr, names: &[&Ident]) {
    Ast::Expr(root).top_down(&mut |node| match node {
        Ast::Expr(expr) if fields_of(expr).is_some_and(|(name, _)| names.contains(&name)) => {
            // The type that is expected must not steer the call, or nothing would be coerced.
            let copy = hygienic("__copy");
            let call = quote!(::kernel_runtime::__private::split::duplicate(&raw const #expr));
            *expr = parse_quote_spanned!(start(expr)=> ({ let #copy = #call; #copy }));
            false
        }
        Ast::Expr(Expr::Index(index)) if fields_of(&index.expr).is_some() => {
            duplicate_places(&mut index.index, names);
            false
        }
        Ast::FieldValue(field) => {
            field.colon_token.get_or_insert_default();
            true
        }
        _ => true,
    });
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
            // A shorthand would hide what takes a value's place.
            fields.iter_mut().for_each(|field| _ = field.colon_token.get_or_insert_default());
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

/// Whether it is a name, or its fields, elements and methods lead from one.
fn starts_from_name(expr: &Expr) -> bool {
    match base_of(expr).0 {
        Expr::MethodCall(call) => starts_from_name(&call.receiver),
        other => matches!(other, Expr::Path(_)),
    }
}

/// Whether it is a method that may give a borrow of a variable.
fn may_lend(expr: &Expr) -> bool {
    let Expr::MethodCall(syn::ExprMethodCall { method, .. }) = expr else { return false };
    !is_numeric_method(method) && method != "unwrap" && starts_from_name(expr)
}
