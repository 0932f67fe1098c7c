//! What the macros do to their input before they read it.

mod attributes;
mod conditional;
mod depth;
mod fragments;

pub use attributes::may_rewrite;
pub use depth::{DEEPEST_NESTING, too_deep};
pub use fragments::made_plain;

use proc_macro2::TokenStream;
use quote::quote;

/// Calls `expand` on `item`, once the item is known to be safe to parse and free of `#[cfg]`.
///
/// `attribute` is the whole of the attribute being expanded, for handing the item back to rustc.
pub fn prepared(
    attribute: &TokenStream,
    item: TokenStream,
    expand: impl FnOnce(TokenStream) -> TokenStream,
) -> TokenStream {
    if let Err(error) = depth::check(&item) {
        let error = error.into_compile_error();
        return quote!(#error #item);
    }
    let item = made_plain(item);
    attributes::marked_last(attribute, &item)
        .or_else(|| conditional::split(attribute, &item))
        .unwrap_or_else(|| expand(item))
}
