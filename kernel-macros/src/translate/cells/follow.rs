//! What a type, a pattern or an expression is known to hold.

use super::Rewriter;
use crate::passing::{cell_content, option_content, view_element};
use crate::syntax::{is_one_of, ungroup};
use crate::translate::body::{for_each_binding, shared_array};
use crate::translate::scope::same_hygiene;
use syn::{Expr, Pat, Type};

/// Each number counts the array layers that the elements are known to have.
#[derive(Clone, Copy)]
pub enum Cells {
    Slice(usize),
    View(usize),
    Element(usize),
    OptionalSlice(usize),
    OptionalView(usize),
    /// A kernel's parameter of unknown type that is not `mut`, or one of its fields.
    Argument,
    /// An element of that. Only if it is a cell could it be assigned to.
    InArgument,
}

impl Cells {
    pub fn of_type(ty: &Type) -> Option<Self> {
        match ungroup(ty) {
            Type::Reference(reference) => match ungroup(&reference.elem) {
                Type::Slice(slice) => Some(Self::Slice(layers(cell_content(&slice.elem)?))),
                referent => Self::of_type(referent),
            },
            ty if let Some((element, true)) = view_element(ty) => Some(Self::View(layers(element))),
            ty => match Self::of_type(option_content(ty)?)? {
                Self::Slice(layers) => Some(Self::OptionalSlice(layers)),
                Self::View(layers) => Some(Self::OptionalView(layers)),
                _ => None,
            },
        }
    }

    /// What is inside its `Some`.
    fn unwrapped(self) -> Option<Self> {
        match self {
            Self::OptionalSlice(layers) => Some(Self::Slice(layers)),
            Self::OptionalView(layers) => Some(Self::View(layers)),
            Self::Argument => Some(self),
            _ => None,
        }
    }

    pub fn is_element(self) -> bool {
        matches!(self, Self::Element(_) | Self::InArgument)
    }
}

fn layers(ty: &Type) -> usize {
    if let Type::Array(array) = ungroup(ty) { 1 + layers(&array.elem) } else { 0 }
}

fn holds_atomics(ty: &Type) -> bool {
    match ungroup(ty) {
        Type::Array(array) => holds_atomics(&array.elem),
        other => is_one_of(other, &["Atomic"]),
    }
}

fn is_range(expr: &Expr) -> bool {
    if let Expr::Paren(inner) = expr {
        is_range(&inner.expr)
    } else {
        matches!(expr, Expr::Range(_))
    }
}

/// What a pattern is matched against.
#[derive(Clone)]
pub enum Subject {
    Whole(Option<Cells>),
    Tuple(Vec<Subject>),
}

impl Rewriter<'_> {
    pub(super) fn classify(&self, expr: &Expr) -> Option<Cells> {
        match expr {
            Expr::Path(path) => {
                let name = path.path.get_ident()?;
                let candidates = self.scope.candidates(name);
                let exact = candidates.last().filter(|candidate| same_hygiene(candidate.1, name));
                *exact.or(candidates.first())?.2
            }
            Expr::Macro(call) => {
                let (element, _) = shared_array(&call.mac)?;
                (!holds_atomics(&element)).then(|| Cells::Slice(layers(&element)))
            }
            Expr::Paren(inner) => self.classify(&inner.expr),
            Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: inner, .. }) => {
                self.classify(inner).filter(|cells| !cells.is_element())
            }
            Expr::Index(index) => {
                let layers = match self.classify(&index.expr)? {
                    Cells::Slice(layers) | Cells::View(layers) => layers,
                    Cells::Element(layers) => layers.saturating_sub(1),
                    Cells::Argument | Cells::InArgument => return Some(Cells::InArgument),
                    Cells::OptionalSlice(_) | Cells::OptionalView(_) => return None,
                };
                Some(if is_range(&index.index) { Cells::Slice } else { Cells::Element }(layers))
            }
            Expr::Field(field) => match self.classify(&field.base)? {
                Cells::Element(_) => Some(Cells::Element(0)),
                unknown @ (Cells::Argument | Cells::InArgument) => Some(unknown),
                _ => None,
            },
            Expr::Try(attempt) => self.classify(&attempt.expr)?.unwrapped(),
            Expr::MethodCall(call) => {
                match (self.classify(&call.receiver)?, call.method.to_string().as_str()) {
                    (Cells::View(layers), "row" | "as_slice") => Some(Cells::Slice(layers)),
                    (Cells::Slice(_) | Cells::Element(1), "as_vectors") => Some(Cells::Slice(0)),
                    (optional, "unwrap" | "expect") => optional.unwrapped(),
                    (
                        optional @ (Cells::OptionalSlice(_) | Cells::OptionalView(_)),
                        "as_ref" | "as_mut" | "as_deref" | "as_deref_mut" | "filter" | "take",
                    ) => Some(optional),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The layers of the slice that `expr` gives, where a borrowed row of an array counts as one.
    pub(super) fn slice_layers(&self, expr: &Expr) -> Option<usize> {
        match (self.classify(expr), expr) {
            (Some(Cells::Slice(layers)), _) => Some(layers),
            (_, Expr::Reference(row))
                if let Some(Cells::Element(layers)) = self.classify(&row.expr) =>
            {
                layers.checked_sub(1)
            }
            _ => None,
        }
    }

    /// Call it before `expr` is rewritten.
    pub(super) fn subject(&self, expr: &Expr) -> Subject {
        match expr {
            Expr::Tuple(tuple) => {
                Subject::Tuple(tuple.elems.iter().map(|part| self.subject(part)).collect())
            }
            Expr::MethodCall(call)
                if call.method == "split_at" || call.method == "split_at_mut" =>
            {
                let half = Subject::Whole(self.slice_layers(&call.receiver).map(Cells::Slice));
                Subject::Tuple(vec![half; 2])
            }
            _ => Subject::Whole(self.classify(expr).filter(|cells| !cells.is_element())),
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pat, subject: &Subject) {
        match (pattern, subject) {
            (
                Pat::Paren(syn::PatParen { pat, .. })
                | Pat::Reference(syn::PatReference { pat, .. }),
                _,
            ) => {
                self.bind(pat, subject);
            }
            (Pat::Or(either), _) => either.cases.iter().for_each(|case| self.bind(case, subject)),
            (Pat::Type(typed), _) => {
                self.bind(&typed.pat, &Subject::Whole(Cells::of_type(&typed.ty)))
            }
            (Pat::Tuple(tuple), Subject::Tuple(parts)) if tuple.elems.len() == parts.len() => {
                tuple.elems.iter().zip(parts).for_each(|(pattern, part)| self.bind(pattern, part));
            }
            (Pat::TupleStruct(some), Subject::Whole(Some(cells))) if some.elems.len() == 1 => {
                self.bind(&some.elems[0], &Subject::Whole(cells.unwrapped()));
            }
            (_, Subject::Whole(Some(Cells::Argument))) => for_each_binding(pattern, &mut |name| {
                self.scope
                    .declare(&name.ident, name.mutability.is_none().then_some(Cells::Argument));
            }),
            (Pat::Ident(name @ syn::PatIdent { subpat: None, .. }), Subject::Whole(cells)) => {
                self.scope.declare(&name.ident, *cells);
            }
            _ => self.bind_plain(pattern),
        }
    }

    /// Declares names that hold no cells, and may hide some that do.
    pub(super) fn bind_plain(&mut self, pattern: &Pat) {
        for_each_binding(pattern, &mut |name| self.scope.declare(&name.ident, None));
    }
}
