//! Tells the compiler where an item is, and where it can be seen.

use crate::known::names::private;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use syn::Visibility;

/// The `Module` that the expansion is in.
pub fn here() -> TokenStream {
    let private = private(Span::call_site());
    quote!(#private::Module(::core::module_path!()))
}

/// A type to put beside an item, whose name shows where that is, and the type's definition.
pub fn neighbour() -> (Ident, TokenStream) {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let name = format_ident!("__Neighbour{}", COUNT.fetch_add(1, Relaxed));
    let definition = quote!(#[allow(dead_code, clippy::all, clippy::pedantic)] enum #name {});
    (name, definition)
}

/// The `Module` inside which an item can be seen, unless that is everywhere.
pub fn seen_in(visibility: &Visibility) -> Option<TokenStream> {
    let here = here();
    let path = match visibility {
        Visibility::Public(_) => return None,
        Visibility::Inherited => return Some(here),
        Visibility::Restricted(restricted) => &restricted.path,
    };
    // The path can only name an ancestor, so its length is enough.
    let count = |word| path.segments.iter().filter(|segment| segment.ident == word).count();
    let (all, ups, stays) = (path.segments.len(), count("super"), count("self"));
    if ups + stays > 0 {
        let levels = ups.saturating_sub(all - ups - stays);
        return Some(quote!(#here.above(#levels)));
    }
    // In edition 2015 it may leave out the crate.
    let depth = all + 1 - count("crate") - count("$crate");
    Some(quote!(#here.at_depth(#depth)))
}
