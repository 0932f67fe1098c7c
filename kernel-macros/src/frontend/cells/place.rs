//! Places in outputs: indexing, fields, borrowing and assignment.

use super::copies::{HOLDS_COPIES, check_expected};
use super::emit::{self, BORROWED_MUTABLY, WRITES_A_COPY};
use super::{CellRewriter, Held, Loan};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{Expr, parse_quote, parse_quote_spanned};

/// Reads an element, and leaves anything else for a pattern to bind.
pub fn settle(expr: &mut Expr, held: Held) -> Held {
    match held {
        Held::Element(_) => {
            emit::access("read", expr);
            Held::Plain
        }
        Held::InArgument | Held::InCopy => Held::Plain,
        other => other,
    }
}

/// Gives a value its type in ordinary Rust, since it goes where it cannot be followed. Failing that,
/// rustc checks that the difference does not matter.
pub fn release(expr: &mut Expr, held: Held) {
    match (held, &mut *expr) {
        (held, _) if held.lacks_reference() => *expr = emit::borrowed(expr),
        (Held::Option(content), _) if *content == Held::Copied => {
            *expr = parse_quote_spanned!(emit::ours(expr)=> (#expr).as_ref());
        }
        (Held::Borrowed { layers: 0, loan: Loan::Unique }, _) => {
            *expr = emit::refusal(&expr, BORROWED_MUTABLY);
        }
        (Held::Borrowed { layers: 0, .. }, _) => {
            *expr = emit::dereferenced(expr);
            emit::access("read", expr);
            *expr = emit::borrowed(expr);
        }
        (Held::Tuple(parts), Expr::Tuple(tuple)) => {
            tuple.elems.iter_mut().zip(parts).for_each(|(part, held)| release(part, held));
        }
        (held, _) => check_expected(expr, &held),
    }
}

/// Releases the parts of a value that are not followed where it goes, which holds `followed`.
pub fn release_beyond(expr: &mut Expr, held: Held, followed: &Held) {
    match (&held, followed, &mut *expr) {
        (Held::Tuple(parts), Held::Tuple(followed), Expr::Tuple(tuple)) => {
            for ((part, held), followed) in tuple.elems.iter_mut().zip(parts).zip(followed) {
                release_beyond(part, held.clone(), followed);
            }
        }
        _ if !followed.is_followed() => release(expr, held),
        _ if held.has_copies() && followed.clone().or(held.clone()) != *followed => {
            *expr = emit::refusal(&expr, HOLDS_COPIES);
        }
        _ => {}
    }
}

/// Makes cells of the fields inside an argument's element, and says whether `expr` is in one.
fn project_argument(expr: &mut Expr) -> bool {
    match expr {
        Expr::Paren(inner) => project_argument(&mut inner.expr),
        Expr::Index(index) => {
            project_argument(&mut index.expr);
            true
        }
        Expr::Field(field) => {
            let is_in_element = project_argument(&mut field.base);
            if is_in_element {
                emit::project(expr);
            }
            is_in_element
        }
        _ => false,
    }
}

impl CellRewriter<'_> {
    /// Rewrites what comes before `.` or `[`, where Rust follows references.
    pub(super) fn base(&mut self, expr: &mut Expr) -> Held {
        self.base_and_loan(expr).0
    }

    /// Also gives the loan through which an element is reached, if there is just one.
    pub(super) fn base_and_loan(&mut self, expr: &mut Expr) -> (Held, Option<Loan>) {
        let mut held = self.follow(expr);
        let loan = if let Held::Borrowed { loan, .. } = held { Some(loan) } else { None };
        loop {
            held = match held {
                Held::Borrowed { layers, .. } => {
                    *expr = emit::dereferenced(expr);
                    Held::Element(layers)
                }
                Held::Reference(referent) => {
                    if matches!(*referent, Held::Borrowed { .. }) {
                        *expr = emit::dereferenced(expr);
                    }
                    *referent
                }
                other => return (other, loan),
            }
        }
    }

    pub(super) fn index(&mut self, index: &mut syn::ExprIndex) -> Held {
        let base = self.base(&mut index.expr);
        if let Expr::Unary(cell) = &*index.expr {
            // Left to syn, the brackets would place a failed bounds check at the attribute.
            *index.expr = parse_quote_spanned!(emit::origin(&cell.expr)=> (#cell));
        }
        let is_range = self.value(&mut index.index) == Held::Range;
        let layers = match base {
            Held::Slice(layers, _) | Held::View(layers) => layers,
            Held::Element(layers) => layers.saturating_sub(1),
            Held::Argument | Held::InArgument => return Held::InArgument,
            Held::Copied | Held::InCopy => return Held::InCopy,
            _ => return Held::Plain,
        };
        if is_range { Held::Slice(layers, Loan::Implied) } else { Held::Element(layers) }
    }

    pub(super) fn field(&mut self, expr: &mut Expr) -> Held {
        let Expr::Field(field) = expr else { return Held::Plain };
        match (self.base(&mut field.base), &field.member) {
            (Held::Element(_), _) => {
                emit::project(expr);
                Held::Element(0)
            }
            (Held::Tuple(parts), syn::Member::Unnamed(position)) => {
                parts.into_iter().nth(position.index as usize).unwrap_or(Held::Plain)
            }
            (unknown @ (Held::Argument | Held::InArgument), _) => unknown,
            (Held::Copied | Held::InCopy, _) => Held::InCopy,
            _ => Held::Plain,
        }
    }

    pub(super) fn dereference(&mut self, expr: &mut Expr) -> Held {
        let Expr::Unary(unary) = expr else { return Held::Plain };
        match self.value(&mut unary.expr) {
            Held::Copied => {
                *expr = std::mem::replace(&mut *unary.expr, Expr::PLACEHOLDER);
                Held::InCopy
            }
            Held::Borrowed { layers, .. } => Held::Element(layers),
            Held::Reference(referent) => *referent,
            other => other,
        }
    }

    /// A shared borrow of an element is one of a copy, unless it is of a row and `keeps_rows`.
    pub(super) fn borrow(&mut self, reference: &mut syn::ExprReference, keeps_rows: bool) -> Held {
        let is_mut = reference.mutability.is_some();
        let written = is_mut.then(|| reference.to_token_stream());
        let held = match self.follow(&mut reference.expr) {
            Held::Element(0) if is_mut => {
                *reference.expr = emit::refusal(written, BORROWED_MUTABLY);
                return Held::Plain;
            }
            Held::InCopy if is_mut => {
                *reference.expr = emit::refusal(written, WRITES_A_COPY);
                return Held::Plain;
            }
            Held::Element(layers) if is_mut || keeps_rows && layers > 0 => {
                Held::Borrowed { layers, loan: Loan::written(is_mut) }
            }
            place @ (Held::Element(_) | Held::InCopy) => {
                settle(&mut reference.expr, place);
                return Held::InCopy.referenced();
            }
            Held::Slice(layers, _) => Held::Slice(layers, Loan::implied(is_mut)),
            other => return settle(&mut reference.expr, other).referenced(),
        };
        reference.mutability = None;
        held
    }

    pub(super) fn assignment(&mut self, expr: &mut Expr) {
        let (how, target, value) = match expr {
            Expr::Assign(assign) => ("write", &mut assign.left, &mut assign.right),
            Expr::Binary(binary) => ("edit", &mut binary.left, &mut binary.right),
            _ => return,
        };
        let mut has_element = false;
        let expected = self.target(how, target, &mut has_element);
        if expected.is_followed() {
            let held = self.bound(value);
            release_beyond(value, held, &expected);
        } else if self.is_first_assignment(target) {
            let held = self.bound(value);
            self.assign_first(target, Some(value), held);
        } else if matches!(**target, Expr::Infer(_)) {
            self.value(value);
        } else {
            self.visit_expr_mut(value);
        }
        if has_element {
            // The element is written back when the statement ends.
            *expr = parse_quote!({ #expr; });
        }
    }

    fn target(&mut self, how: &str, expr: &mut Expr, has_element: &mut bool) -> Held {
        let mut part = |part: &mut Expr| self.target(how, part, has_element);
        match expr {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                return Held::tuple(elems.iter_mut().map(part).collect());
            }
            Expr::Struct(literal) => {
                return Held::tuple(literal.fields.iter_mut().map(|f| part(&mut f.expr)).collect());
            }
            _ => {}
        }
        let written = expr.to_token_stream();
        match self.follow(expr) {
            Held::Element(_) => {}
            Held::InCopy => {
                *expr = emit::dereferenced(&emit::refusal(written, WRITES_A_COPY));
                return Held::Plain;
            }
            Held::InArgument => _ = project_argument(expr),
            other => return other,
        }
        emit::access(how, expr);
        (*has_element, self.has_rewritten) = (true, true);
        Held::Plain
    }
}
