//! Generic code that keeps a `T` in cells needs `T: Element`, whatever bounds it writes.

use super::{has, on_types};
use crate::known::passing::cell_content;
use crate::syntax::{Ast, plain_name, shared_array, ungroup};
use proc_macro2::Span;
use syn::{Generics, Ident, Type, parse_quote};

/// Bounds each type parameter of a function, or of the `outer` block, that stands for an element.
pub fn add_element_bounds(sig: &mut syn::Signature, body: &mut syn::Block, outer: &Generics) {
    let own = sig.generics.clone();
    let mut params = own.type_params().chain(outer.type_params()).peekable();
    if params.peek().is_none() {
        return;
    }
    let mut stored = Vec::new();
    // The names of the types that are kept in a `DeviceCell` or a `shared!`, alone or in arrays.
    let mut note = |node: Ast| {
        match node {
            Ast::Type(ty) => stored.extend(cell_content(ty).and_then(innermost_name)),
            Ast::Macro(call) => {
                stored.extend(shared_array(call).and_then(|(ty, _)| innermost_name(&ty)))
            }
            // A nested item has parameters of its own.
            Ast::Item(_) => return false,
            _ => {}
        }
        true
    };
    Ast::Signature(sig).top_down(&mut note);
    Ast::Block(body).top_down(&mut note);
    for syn::TypeParam { ident, .. } in params {
        let mut written = on_types(&own)
            .chain(on_types(outer))
            .filter(|it| plain_name(&it.bounded_ty) == Some(ident));
        // A `SharedElement` may be an atomic.
        if stored.contains(ident) && !written.any(|it| has(&it.bounds, "Element SharedElement")) {
            // Lints about the placing of bounds pass over a name that the user did not write.
            let mut name = ident.clone();
            name.set_span(ident.span().located_at(Span::call_site()));
            let bound = parse_quote!(#name: ::kernel_runtime::Element);
            sig.generics.make_where_clause().predicates.push(bound);
        }
    }
}

fn innermost_name(ty: &Type) -> Option<Ident> {
    match ungroup(ty) {
        Type::Array(array) => innermost_name(&array.elem),
        other => plain_name(other).cloned(),
    }
}
