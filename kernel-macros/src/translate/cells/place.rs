//! Places in outputs: indexing, fields, borrowing and assignment.

use super::emit::{self, BORROWED_MUTABLY};
use super::{Held, Rewriter};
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
        Held::InArgument => Held::Plain,
        other => other,
    }
}

/// Gives a value its type in ordinary Rust, since it goes where it cannot be followed.
pub fn release(expr: &mut Expr, held: Held) {
    match (held, &mut *expr) {
        (Held::Copied, _) => *expr = emit::borrowed(expr),
        (Held::Option(content), _) if *content == Held::Copied => {
            *expr = parse_quote_spanned!(emit::ours(expr)=> (#expr).as_ref());
        }
        (Held::Borrowed { layers: 0, is_mut: true }, _) => {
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

impl Rewriter<'_> {
    /// Rewrites what comes before `.` or `[`, where Rust follows references.
    pub(super) fn base(&mut self, expr: &mut Expr) -> Held {
        let mut held = self.follow(expr);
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
                other => return other,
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
            Held::Slice(layers) | Held::View(layers) => layers,
            Held::Element(layers) => layers.saturating_sub(1),
            Held::Argument | Held::InArgument => return Held::InArgument,
            _ => return Held::Plain,
        };
        if is_range { Held::Slice(layers) } else { Held::Element(layers) }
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
            _ => Held::Plain,
        }
    }

    pub(super) fn dereference(&mut self, expr: &mut Expr) -> Held {
        let Expr::Unary(unary) = expr else { return Held::Plain };
        match self.value(&mut unary.expr) {
            Held::Copied => {
                *expr = std::mem::replace(&mut *unary.expr, Expr::PLACEHOLDER);
                Held::Plain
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
            Held::Element(layers) if is_mut || keeps_rows && layers > 0 => {
                Held::Borrowed { layers, is_mut }
            }
            slice @ Held::Slice(_) => slice,
            other => return settle(&mut reference.expr, other).referenced(),
        };
        reference.mutability = None;
        held
    }

    /// `&raw mut y[i]` and `&y[i] as *const T` point to the element, and not to a copy.
    pub(super) fn address(&mut self, pointer: &mut Expr) {
        let (place, is_mut) = match pointer {
            Expr::RawAddr(raw) => {
                (&mut *raw.expr, matches!(raw.mutability, syn::PointerMutability::Mut(_)))
            }
            Expr::Reference(reference) => (&mut *reference.expr, reference.mutability.is_some()),
            _ => return self.visit_expr_mut(pointer),
        };
        if let Held::Element(_) = self.follow(place) {
            let name = if is_mut { "address_mut" } else { "address" };
            *pointer = emit::call(name, emit::origin(place), emit::borrowed(place));
        }
    }

    pub(super) fn assignment(&mut self, expr: &mut Expr) {
        let (how, target, value) = match expr {
            Expr::Assign(assign) => ("write", &mut assign.left, &mut assign.right),
            Expr::Binary(binary) => ("edit", &mut binary.left, &mut binary.right),
            _ => return,
        };
        let mut has_element = false;
        if self.target(how, target, &mut has_element).is_followed() {
            self.bound(value);
        } else if self.is_first_assignment(target) {
            let held = self.bound(value);
            self.assign_first(target, Some(value), held);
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
        match self.follow(expr) {
            Held::Element(_) => {}
            Held::InArgument => _ = project_argument(expr),
            other => return other,
        }
        emit::access(how, expr);
        (*has_element, self.has_rewritten) = (true, true);
        Held::Plain
    }
}
