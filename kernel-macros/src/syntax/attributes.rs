//! Reads the `name` and `name = value` entries in an attribute's brackets.

use super::Errors;
use proc_macro2::{Ident, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, Meta, Token};

/// An option's name, and how it is written if it needs a value.
pub type KnownOption = (&'static str, Option<&'static str>);

/// The well-formed entries. One that needs no value is `true` without one.
pub fn read_options(
    attribute: &str,
    known: &[KnownOption],
    tokens: TokenStream,
    errors: &mut Errors,
) -> Vec<(Ident, Expr)> {
    let usage = known.iter().map(|(name, value)| match value {
        Some(value) => format!("`{name} = {value}`"),
        None => format!("`{name}`"),
    });
    let usage = format!("`#[{attribute}]` takes {}", usage.collect::<Vec<_>>().join(", "));
    let entry = |input: ParseStream| -> syn::Result<_> {
        let name: Ident = input.parse().map_err(|error| Error::new(error.span(), &usage))?;
        if input.is_empty() || input.peek(Token![,]) {
            return Ok((name, None));
        }
        input.parse::<Token![=]>().map_err(|_| Error::new(name.span(), &usage))?;
        Ok((name, Some(input.parse::<Expr>()?)))
    };
    let mut entries: Vec<(Ident, Expr)> = Vec::new();
    let all = |input: ParseStream| {
        while !input.is_empty() {
            let (name, value) = entry(input)?;
            let problem = match (known.iter().find(|(known, _)| name == known), value) {
                (None, _) => Some(format!("unknown option `{name}`: {usage}")),
                _ if entries.iter().any(|(seen, _)| *seen == name) => {
                    Some(format!("`{name}` is given twice"))
                }
                (Some((_, Some(example))), None) => {
                    Some(format!("`{name}` needs a value: write `{name} = {example}`"))
                }
                (_, value) => {
                    entries.push((name.clone(), value.unwrap_or(syn::parse_quote!(true))));
                    None
                }
            };
            errors.0.extend(problem.map(|problem| Error::new(name.span(), problem)));
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    };
    let outcome = all.parse2(tokens);
    errors.0.extend(outcome.err());
    entries
}

/// The first entry of any `#[name(…)]` whose own name passes `test`.
pub fn find_listed(attrs: &[Attribute], name: &str, test: impl Fn(&str) -> bool) -> Option<Meta> {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident(name));
    lists
        .flat_map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated))
        .flatten()
        .find(|entry| entry.path().segments.last().is_some_and(|it| test(&it.ident.to_string())))
}

pub fn has_attribute(attrs: &[Attribute], name: &str) -> bool {
    attrs.iter().any(|attr| attr.path().is_ident(name))
}
