//! Shares a kernel's attributes out among the items that it expands to.

use crate::syntax::has_attribute;
use syn::{AttrStyle, Attribute, Meta, parse_quote};

#[derive(Default)]
pub struct Attributes {
    /// For the function that users name.
    pub on_host: Vec<Attribute>,
    /// For the function that the CPU runs.
    pub on_body: Vec<Attribute>,
    /// For every item that repeats the user's tokens.
    pub allowed: Vec<Attribute>,
}

impl Attributes {
    pub fn sort(attributes: &[Attribute]) -> Self {
        let mut sorted = Self::default();
        for mut attribute in attributes.iter().cloned() {
            attribute.style = AttrStyle::Outer;
            let name = attribute.path().get_ident().map(ToString::to_string).unwrap_or_default();
            match (name.as_str(), &attribute.meta) {
                ("doc" | "deprecated", _) => sorted.on_host.push(attribute),
                // A lint fires in only some of the items, so the rest could not fulfil `expect`.
                ("allow" | "expect", Meta::List(list)) => {
                    let lints = &list.tokens;
                    sorted.allowed.push(parse_quote!(#[allow(#lints)]));
                }
                _ => sorted.on_body.push(attribute),
            }
        }
        if !has_attribute(&sorted.on_body, "inline") {
            sorted.on_body.push(parse_quote!(#[inline(always)]));
        }
        sorted
    }
}
