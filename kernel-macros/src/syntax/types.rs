//! Small questions about types as they are written.

use proc_macro2::Ident;
use syn::{GenericArgument, Generics, PathArguments, Type, WherePredicate};

/// Looks through parentheses, and the invisible ones that `macro_rules!` puts around a type.
pub fn ungroup(written: &Type) -> &Type {
    match written {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        other => other,
    }
}

pub fn last_segment(written: &Type) -> Option<&syn::PathSegment> {
    match ungroup(written) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

pub fn is_one_of(written: &Type, names: &[&str]) -> bool {
    last_segment(written).is_some_and(|segment| names.iter().any(|name| segment.ident == name))
}

/// The `T` of `Name<T>` or of `Name<'a, T>`.
pub fn only_argument(written: &Type) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &last_segment(written)?.arguments else {
        return None;
    };
    let mut others = list.args.iter().filter(|arg| !matches!(arg, GenericArgument::Lifetime(_)));
    match (others.next()?, others.next()) {
        (GenericArgument::Type(argument), None) => Some(argument),
        _ => None,
    }
}

/// The name of a type that is written as one word.
pub fn plain_name(ty: &syn::Type) -> Option<&Ident> {
    match ty {
        syn::Type::Group(group) => plain_name(&group.elem),
        syn::Type::Path(syn::TypePath { qself: None, path }) => path.get_ident(),
        _ => None,
    }
}

/// Whether there are types or constants among them, and not only lifetimes.
pub fn has_instances(generics: &Generics) -> bool {
    generics.params.len() > generics.lifetimes().count()
}

pub fn where_predicates(generics: &Generics) -> impl Iterator<Item = &WherePredicate> {
    generics.where_clause.iter().flat_map(|clause| &clause.predicates)
}
