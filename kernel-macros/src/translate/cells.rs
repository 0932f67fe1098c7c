//! Lets `y[i] += v` work on a slice of cells, by following such slices by name.

use super::Errors;
use super::body::{macro_arguments, shared_array};
use super::names::{last, private};
use super::scope::{Scope, same_hygiene};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Type, parse_quote, parse_quote_spanned};

/// Rewrites each access to a parameter of type `&[DeviceCell<T>]`, and to what is sliced from it.
pub fn rewrite(sig: &syn::Signature, block: &mut syn::Block, errors: &mut Errors) {
    Ungroup.visit_block_mut(block);
    let mut rewriter = Rewriter { scope: Scope::new(), errors };
    for input in &sig.inputs {
        if let syn::FnArg::Typed(typed) = input {
            rewriter.bind(&typed.pat, cell_slice(&typed.ty));
        }
    }
    rewriter.visit_block_mut(block);
}

/// Removes the invisible brackets that `macro_rules!` puts around an `$expression`. rustc ignores
/// them in a macro's output, so syn must write real ones where they matter.
pub struct Ungroup;

impl VisitMut for Ungroup {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        while let Expr::Group(group) = expr {
            *expr = std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER);
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        while let Type::Group(group) = ty {
            *ty = (*group.elem).clone();
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

/// Each holds the number of array layers that its elements are known to have.
#[derive(Clone, Copy)]
enum Cells {
    Slice(usize),
    Element(usize),
}

fn ungrouped(ty: &Type) -> &Type {
    if let Type::Group(group) = ty { ungrouped(&group.elem) } else { ty }
}

fn layers(ty: &Type) -> usize {
    if let Type::Array(array) = ungrouped(ty) { 1 + layers(&array.elem) } else { 0 }
}

fn holds_atomics(ty: &Type) -> bool {
    match ungrouped(ty) {
        Type::Array(array) => holds_atomics(&array.elem),
        other => matches!(other, Type::Path(name) if last(&name.path) == "Atomic"),
    }
}

fn cell_slice(ty: &Type) -> Option<usize> {
    let Type::Reference(reference) = ungrouped(ty) else { return None };
    let Type::Slice(slice) = ungrouped(&reference.elem) else { return None };
    let Type::Path(cell) = ungrouped(&slice.elem) else { return None };
    let segment = cell.path.segments.last().filter(|segment| segment.ident == "DeviceCell")?;
    let syn::PathArguments::AngleBracketed(list) = &segment.arguments else { return None };
    if let syn::GenericArgument::Type(element) = list.args.first()? {
        Some(layers(element))
    } else {
        None
    }
}

fn is_range(expr: &Expr) -> bool {
    if let Expr::Paren(inner) = expr {
        is_range(&inner.expr)
    } else {
        matches!(expr, Expr::Range(_))
    }
}

fn cell_function(name: &str, span: Span) -> TokenStream {
    let (private, name) = (private(span), syn::Ident::new(name, span));
    quote_spanned!(span=> #private::cell::#name)
}

struct Rewriter<'a> {
    /// For a slice of cells, the layers of its elements.
    scope: Scope<Option<usize>>,
    errors: &'a mut Errors,
}

impl Rewriter<'_> {
    fn bind(&mut self, pattern: &Pat, layers: Option<usize>) {
        super::body::for_each_binding(pattern, &mut |binding| {
            self.scope.declare(&binding.ident, layers)
        });
    }

    fn classify(&self, expr: &Expr) -> Option<Cells> {
        match expr {
            Expr::Path(path) => {
                let name = path.path.get_ident()?;
                let candidates = self.scope.candidates(name);
                let exact = candidates.last().filter(|candidate| same_hygiene(candidate.1, name));
                exact.or(candidates.first())?.2.map(Cells::Slice)
            }
            Expr::Macro(call) => {
                let (element, _) = shared_array(&call.mac)?;
                (!holds_atomics(&element)).then(|| Cells::Slice(layers(&element)))
            }
            Expr::Paren(inner) => self.classify(&inner.expr),
            Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: inner, .. }) => {
                self.classify(inner).filter(|cells| matches!(cells, Cells::Slice(_)))
            }
            Expr::Index(index) => {
                let layers = match self.classify(&index.expr)? {
                    Cells::Slice(layers) => layers,
                    Cells::Element(layers) => layers.saturating_sub(1),
                };
                Some(if is_range(&index.index) {
                    Cells::Slice(layers)
                } else {
                    Cells::Element(layers)
                })
            }
            Expr::Field(field) => match self.classify(&field.base)? {
                Cells::Element(_) => Some(Cells::Element(0)),
                Cells::Slice(_) => None,
            },
            _ => None,
        }
    }

    /// The layers of the slice that `expr` gives, where a borrowed row of an array counts as one.
    fn slice_layers(&self, expr: &Expr) -> Option<usize> {
        match (self.classify(expr), expr) {
            (Some(Cells::Slice(layers)), _) => Some(layers),
            (_, Expr::Reference(row)) => match self.classify(&row.expr)? {
                Cells::Element(layers) => layers.checked_sub(1),
                Cells::Slice(layers) => Some(layers),
            },
            _ => None,
        }
    }

    /// Rewrites something that [`Self::classify`] knows into an expression for the cells themselves.
    fn as_cells(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => {
                self.as_cells(inner);
            }
            Expr::Reference(reference) => {
                reference.mutability = None;
                self.as_cells(&mut reference.expr);
            }
            Expr::Index(index) => {
                self.as_cells(&mut index.expr);
                self.visit_expr_mut(&mut index.index);
            }
            Expr::Field(syn::ExprField { base, member, .. }) => {
                self.as_cells(base);
                let (span, element) =
                    (member.span(), syn::Ident::new("element", Span::mixed_site()));
                let field = cell_function("field", span);
                *expr = parse_quote_spanned!(span=> *#field(&#base, |#element| &#element.#member));
            }
            _ => {}
        }
    }

    /// Rewrites an element into a place that reads it, writes it or does both.
    fn access(&mut self, how: &str, expr: &mut Expr) {
        let span = expr.span();
        self.as_cells(expr);
        let function = cell_function(how, span);
        // Located at the user's tokens but ours, so that lints about the form stay quiet.
        let ours = Span::mixed_site().located_at(span);
        *expr = parse_quote_spanned!(ours=> *#function(&#expr));
    }

    /// Rewrites the left side of an assignment, and says whether it has an element in it.
    fn target(&mut self, how: &str, expr: &mut Expr) -> bool {
        match expr {
            _ if matches!(self.classify(expr), Some(Cells::Element(_))) => {
                self.access(how, expr);
                true
            }
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                elems.iter_mut().filter_map(|part| self.target(how, part).then_some(())).count() > 0
            }
            Expr::Struct(literal) => {
                literal
                    .fields
                    .iter_mut()
                    .filter_map(|f| self.target(how, &mut f.expr).then_some(()))
                    .count()
                    > 0
            }
            _ => {
                self.visit_expr_mut(expr);
                false
            }
        }
    }

    /// Returns false if the receiver is no cells, or the call is to work on a copy of an element.
    fn method_call(&mut self, expr: &mut Expr) -> bool {
        let Expr::MethodCall(call) = expr else { return false };
        let method = call.method.to_string();
        if let ("copied" | "cloned", Expr::MethodCall(inner)) = (method.as_str(), &*call.receiver)
            && inner.method == "iter"
            && self.is_sequence(&inner.receiver)
        {
            *expr = (*call.receiver).clone();
            return self.method_call(expr);
        }
        let is_cell = matches!(self.classify(&call.receiver), Some(Cells::Element(_)));
        // These write, so whatever they are called on must be an array.
        let writes = matches!(method.as_str(), "swap" | "fill" | "copy_from_slice");
        match (method.as_str(), call.args.len()) {
            ("get", 0) | ("set" | "update", 1) if is_cell => {}
            _ if !(self.is_sequence(&call.receiver) || is_cell && writes) => return false,
            ("swap" | "fill" | "iter" | "copy_from_slice", _) => {
                self.as_cells(&mut call.receiver);
                call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
                let (span, receiver, arguments) = (call.method.span(), &call.receiver, &call.args);
                let function = cell_function(&method, span);
                let ours = Span::mixed_site().located_at(span);
                let cells: Expr = parse_quote_spanned!(ours=> &#receiver);
                *expr = parse_quote_spanned!(span=> #function(#cells, #arguments));
                return true;
            }
            ("split_at_mut", _) => call.method = syn::Ident::new("split_at", call.method.span()),
            _ if method.ends_with("_mut") => self.errors.add(&call.method, BORROWED_MUTABLY),
            ("len" | "is_empty", _) => {}
            _ if is_cell => return false,
            _ => {}
        }
        self.as_cells(&mut call.receiver);
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        true
    }

    fn is_sequence(&self, expr: &Expr) -> bool {
        matches!(self.classify(expr), Some(Cells::Slice(_) | Cells::Element(1..)))
    }

    /// A loop over cells sees copies of them, behind the references that its pattern expects.
    fn for_loop(&mut self, for_loop: &mut syn::ExprForLoop) {
        let source = &mut *for_loop.expr;
        let is_iter = matches!(source, Expr::MethodCall(c) if c.method == "iter" && self.is_sequence(&c.receiver));
        let is_slice = self.slice_layers(source).is_some();
        if is_slice {
            if let Expr::Reference(syn::ExprReference { mutability: Some(_), .. }) = source {
                self.errors.add(&source, BORROWED_MUTABLY);
            }
            self.as_cells(source);
            let iter = cell_function("iter", source.span());
            *source = parse_quote!(#iter(#source));
        } else {
            self.visit_expr_mut(source);
        }
        match &mut *for_loop.pat {
            Pat::Reference(copy) if is_iter || is_slice => *for_loop.pat = (*copy.pat).clone(),
            Pat::Ident(name) if is_iter || is_slice => name.by_ref = Some(Default::default()),
            _ => {}
        }
        self.bind(&for_loop.pat, None);
        self.visit_block_mut(&mut for_loop.body);
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let entered = self.scope.enter();
        visit(self);
        self.scope.leave(entered);
    }
}

const BORROWED_MUTABLY: &str = "cannot borrow an element of an output mutably, since other threads \
    share it: assign to it, as in `y[i] = value`, or copy it to a local, change that and assign it back";

impl VisitMut for Rewriter<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match self.classify(expr) {
            Some(Cells::Slice(_)) => return self.as_cells(expr),
            Some(Cells::Element(_)) => return self.access("read", expr),
            None if self.method_call(expr) => return,
            None => {}
        }
        let is_row = self.slice_layers(expr).is_some();
        let (how, target, value) = match expr {
            Expr::Reference(reference) if reference.mutability.is_some() && is_row => {
                return self.as_cells(expr);
            }
            Expr::Reference(reference)
                if reference.mutability.is_some() && self.classify(&reference.expr).is_some() =>
            {
                self.errors.add(&reference, BORROWED_MUTABLY);
                return self.access("edit", &mut reference.expr);
            }
            Expr::Assign(assign) => ("write", &mut assign.left, &mut assign.right),
            Expr::Binary(binary) if super::body::is_assignment(&binary.op) => {
                ("edit", &mut binary.left, &mut binary.right)
            }
            Expr::ForLoop(for_loop) => return self.scoped(|this| this.for_loop(for_loop)),
            Expr::While(_) => return self.scoped(|this| visit_mut::visit_expr_mut(this, expr)),
            _ => return visit_mut::visit_expr_mut(self, expr),
        };
        self.visit_expr_mut(value);
        if self.target(how, target) {
            // The element is written back when the statement ends.
            *expr = parse_quote!({ #expr; });
        }
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        let mut layers = None;
        if let Some(init) = &mut local.init {
            layers = self.slice_layers(&init.expr);
            if matches!(&*init.expr, Expr::Macro(call) if shared_array(&call.mac).is_some()) {
                // Users write `let mut`, since they assign to the elements.
                local.attrs.push(parse_quote!(#[allow(unused_mut)]));
            }
            match &*init.expr {
                _ if layers.is_some() => self.as_cells(&mut init.expr),
                Expr::MethodCall(call)
                    if call.method == "split_at" || call.method == "split_at_mut" =>
                {
                    layers = self.slice_layers(&call.receiver);
                    self.visit_expr_mut(&mut init.expr);
                }
                _ => self.visit_expr_mut(&mut init.expr),
            }
            init.diverge.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
        }
        if let Pat::Type(typed) = &mut local.pat {
            if let (Some(_), None, Type::Reference(reference)) =
                (layers, cell_slice(&typed.ty), &*typed.ty)
                && let Type::Slice(syn::TypeSlice { elem, .. }) = &*reference.elem
            {
                *typed.ty = parse_quote!(&[::kernel_runtime::DeviceCell<#elem>]);
            }
            layers = cell_slice(&typed.ty);
        }
        self.bind(&local.pat, layers);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_expr_if_mut(&mut self, branch: &mut syn::ExprIf) {
        self.scoped(|this| {
            this.visit_expr_mut(&mut branch.cond);
            this.visit_block_mut(&mut branch.then_branch);
        });
        branch.else_branch.iter_mut().for_each(|(_, otherwise)| self.visit_expr_mut(otherwise));
    }

    fn visit_expr_let_mut(&mut self, test: &mut syn::ExprLet) {
        self.visit_expr_mut(&mut test.expr);
        self.bind(&test.pat, None);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| {
            this.bind(&arm.pat, None);
            visit_mut::visit_arm_mut(this, arm);
        });
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut syn::ExprClosure) {
        self.scoped(|this| {
            for input in &closure.inputs {
                this.bind(
                    input,
                    if let Pat::Type(typed) = input { cell_slice(&typed.ty) } else { None },
                );
            }
            this.visit_expr_mut(&mut closure.body);
        });
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let Some((mut arguments, rest)) = macro_arguments(call) else { return };
        let before = arguments.to_token_stream();
        for argument in &mut arguments {
            match argument {
                // `name = value` is a named argument of a format string.
                Expr::Assign(named) => self.visit_expr_mut(&mut named.right),
                _ => self.visit_expr_mut(argument),
            }
        }
        if arguments.to_token_stream().to_string() == before.to_string() {
            return;
        }
        // The message of a bare `assert!` quotes the condition as the user wrote it.
        if arguments.len() == 1 && last(&call.path).to_string().ends_with("assert") {
            let condition = &arguments[0];
            let text = format!("assertion failed: {}", super::body::quoted(&call.tokens));
            let text = text.replace('{', "{{").replace('}', "}}");
            call.tokens = quote!(#condition, #text);
        } else {
            call.tokens = quote!(#arguments #rest);
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
