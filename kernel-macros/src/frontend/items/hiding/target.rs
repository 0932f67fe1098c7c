//! The type that an impl is for, without any references round it.

use crate::known::names::PRIMITIVES;
use crate::syntax::{Ast, has_instances, is_capitalised, last, listed, ungroup};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Token, Type, parse_quote};

pub enum ImplTarget {
    /// A type parameter, or something else that could be any type.
    Any,
    /// The type's last word, and all of it if the impl is for no other.
    Named(Ident, Option<Box<Type>>),
    /// A slice, a tuple or the like, whose inherent methods all have twins.
    Unnamed,
}

impl ImplTarget {
    pub fn of(block: &syn::ItemImpl) -> Self {
        let mut ty = ungroup(&block.self_ty);
        while let Type::Reference(reference) = ty {
            ty = ungroup(&reference.elem);
        }
        let Type::Path(syn::TypePath { qself, path }) = ty else {
            return if matches!(ty, Type::Paren(_) | Type::Macro(_)) {
                Self::Any
            } else {
                Self::Unnamed
            };
        };
        let (generics, name) = (&block.generics, last(path));
        if qself.is_some() || generics.type_params().any(|it| it.ident == path.segments[0].ident) {
            return Self::Any;
        }
        // The methods of `core`'s types have their twins in traits, which the lookup cannot see.
        let is_cores = !is_capitalised(name) || listed("Option Result", name);
        let exact = (!has_instances(generics) && !is_cores).then(|| {
            let mut ty = ty.clone();
            Ast::Type(&mut ty).bottom_up(&mut |node| match node {
                Ast::Lifetime(lifetime) => *lifetime = parse_quote!('static),
                Ast::Type(Type::Reference(it)) => it.lifetime = Some(parse_quote!('static)),
                _ => {}
            });
            Box::new(ty)
        });
        Self::Named(name.clone(), exact)
    }

    pub fn name(&self) -> Option<&Ident> {
        if let Self::Named(name, _) = self { Some(name) } else { None }
    }

    /// The numbers, and `char`, that it may be.
    pub fn numbers(&self) -> impl Iterator<Item = Ident> {
        let all = PRIMITIVES.split(' ').filter(|it| !listed("bool str", it));
        all.filter(|number| matches!(self, Self::Any) || self.name().is_some_and(|it| it == number))
            .map(|number| format_ident!("{number}"))
    }

    pub fn exact(&self) -> Option<&Type> {
        if let Self::Named(_, exact) = self { exact.as_deref() } else { None }
    }
}

impl ToTokens for ImplTarget {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Any => quote!(_;),
            Self::Unnamed => quote!(;),
            Self::Named(name, exact) => quote!(#name #exact;),
        });
    }
}

impl Parse for ImplTarget {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let target = if input.parse::<Option<Token![_]>>()?.is_some() {
            Self::Any
        } else if input.peek(Token![;]) {
            Self::Unnamed
        } else {
            Self::Named(
                input.parse()?,
                (!input.peek(Token![;])).then(|| input.parse()).transpose()?,
            )
        };
        input.parse::<Token![;]>()?;
        Ok(target)
    }
}
