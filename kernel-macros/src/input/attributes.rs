//! Another crate's attribute may rewrite a function, so it must do that before the function is read.

use crate::syntax::{last, listed};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::Attribute;
use syn::parse::{ParseStream, Parser};

/// The first words of the attributes that leave a function's code as it is.
const INERT: &str = "doc inline cold track_caller must_use deprecated allow expect warn deny forbid \
    cfg cfg_attr unsafe no_mangle export_name link_section target_feature instruction_set \
    automatically_derived coverage optimize test ignore should_panic \
    clippy rustfmt diagnostic miri rust_analyzer";

const OURS: &str = "gpu_device gpu_kernel gpu_native specialize specialise";

pub fn may_rewrite(attribute: &Attribute) -> bool {
    !listed(INERT, &attribute.path().segments[0].ident) && !listed(OURS, last(attribute.path()))
}

/// The item with `mark` below its attributes, if one of those may rewrite it.
///
/// An attribute that rustc cannot find stays where it is, so the mark notes that it has moved.
/// The note is in a tool's namespace, where rustc takes any name.
pub fn marked_last(mark: &TokenStream, item: &TokenStream) -> Option<TokenStream> {
    let parse = |input: ParseStream| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    let (attributes, rest): (_, TokenStream) = parse.parse2(item.clone()).ok()?;
    // A type's attribute may be a derive's helper, which would still be there.
    let has_code =
        |token| matches!(token, TokenTree::Ident(word) if listed("fn impl trait", &word));
    let has_moved = attributes.iter().any(|it| last(it.path()) == "marked_last");
    (!has_moved && attributes.iter().any(may_rewrite) && rest.clone().into_iter().any(has_code))
        .then(|| quote!(#(#attributes)* #mark #[rust_analyzer::marked_last] #rest))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_mark_waits_only_for_what_may_rewrite_code() {
        let tokens = |text: &str| text.parse::<proc_macro2::TokenStream>().unwrap();
        let moved = "#[inline] #[other::traced] #[mark] #[rust_analyzer::marked_last] fn f() {}";
        for (item, expected) in [
            ("#[inline] #[other::traced] fn f() {}", Some(moved)),
            ("#[unknown] #[rust_analyzer::marked_last] fn f() {}", None),
            ("#[inline] #[rustfmt::skip] fn f() {}", None),
            ("#[serde(transparent)] struct S(u32);", None),
        ] {
            let found = super::marked_last(&tokens("#[mark]"), &tokens(item));
            assert_eq!(found.map(|it| it.to_string()), expected.map(|it| tokens(it).to_string()));
        }
    }
}
