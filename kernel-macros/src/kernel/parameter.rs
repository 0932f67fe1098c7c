//! One parameter of a kernel, and its type on each side of a launch.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, GenericArgument, Pat, PatType, PathArguments, Type, parse_quote_spanned};

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    /// `&[T]`.
    Slice,
    /// `&mut [T]`, or the `&[DeviceCell<T>]` that it stands for.
    Cells,
    /// Its type has been reported as an error.
    Refused,
}

pub struct Parameter {
    /// The parameter as the user wrote it.
    pub written: PatType,
    /// Its name in the host function: the user's, if the pattern is a plain name.
    pub binding: Ident,
    /// Its name in the metadata.
    pub name: String,
    pub passing: Passing,
    /// The type of the value, or of the slice's elements.
    pub data: Type,
}

impl Parameter {
    pub fn read(written: PatType, position: usize, errors: &mut Vec<Error>) -> Self {
        if let Some(cfg) = written.attrs.iter().find(|attr| attr.path().is_ident("cfg")) {
            let message = "a kernel's parameter cannot have `#[cfg]`: put it on the whole kernel";
            errors.push(Error::new_spanned(cfg, message));
        }
        let (binding, name) = match &*written.pat {
            Pat::Ident(pattern) => (pattern.ident.clone(), pattern.ident.unraw().to_string()),
            pattern => (
                format_ident!("__argument_{position}", span = Span::mixed_site()),
                readable(pattern),
            ),
        };
        let (passing, data) = classify(&written.ty).unwrap_or_else(|message| {
            errors.push(Error::new_spanned(&written.ty, message));
            (Passing::Refused, &written.ty)
        });
        let data = data.clone();
        Self { written, binding, name, passing, data }
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self.passing, Passing::Slice | Passing::Cells)
    }

    /// What `launch!` passes.
    pub fn host_type(&self, lifetime: Option<&syn::Lifetime>) -> TokenStream {
        let data = &self.data;
        // The last token carries the span of the end of the user's type.
        let end = match ungroup(&self.written.ty) {
            Type::Reference(reference) => reference.elem.span(),
            other => other.span(),
        };
        let buffer = quote_spanned!(end=> ::kernel_runtime::Buffer<#data>);
        match self.passing {
            Passing::Value => data.to_token_stream(),
            Passing::Slice => quote_spanned!(self.span()=> &#lifetime #buffer),
            Passing::Cells => quote_spanned!(self.span()=> &#lifetime mut #buffer),
            Passing::Refused => quote_spanned!(self.span()=> impl ::core::marker::Sized),
        }
    }

    /// What the body receives.
    pub fn body_type(&self) -> Type {
        self.received_type(self.lifetime())
    }

    /// The path of an item of its `KernelParameter` impl, valid without the kernel's lifetimes.
    /// Each use has the same span, so that rustc reports an unfit type once.
    pub fn trait_item(&self, name: &str) -> TokenStream {
        let (received, host) = (self.received_type(None), self.host_type(None));
        let name = Ident::new(name, self.span());
        quote_spanned!(self.span()=> <#received as ::kernel_runtime::KernelParameter<'_, #host>>::#name)
    }

    fn received_type(&self, lifetime: Option<&syn::Lifetime>) -> Type {
        let data = &self.data;
        let Type::Reference(reference) = ungroup(&self.written.ty) else { return data.clone() };
        let end = reference.elem.span();
        let slice = match self.passing {
            Passing::Cells => quote_spanned!(end=> [::kernel_runtime::DeviceCell<#data>]),
            _ => quote_spanned!(end=> [#data]),
        };
        parse_quote_spanned!(reference.and_token.span=> &#lifetime #slice)
    }

    fn lifetime(&self) -> Option<&syn::Lifetime> {
        match ungroup(&self.written.ty) {
            Type::Reference(reference) => reference.lifetime.as_ref(),
            _ => None,
        }
    }

    fn span(&self) -> Span {
        ungroup(&self.written.ty).span()
    }
}

/// How a type is passed and what data it holds, or why it cannot be passed.
fn classify(written: &Type) -> Result<(Passing, &Type), String> {
    const USE_A_SLICE: &str = "take `&[T]` or `&mut [T]`, and pass a `Buffer<T>` at the launch";
    let refuse = |why: &str| Err(format!("a kernel cannot take `{}`: {why}", readable(written)));
    match ungroup(written) {
        Type::Reference(reference) => match ungroup(&reference.elem) {
            _ if reference.lifetime.as_ref().is_some_and(|name| name.ident == "static") => {
                refuse("its arguments are borrowed only for the launch, so leave `'static` out")
            }
            Type::Slice(slice) => Ok(match (cell_content(&slice.elem), reference.mutability) {
                (Some(element), _) => (Passing::Cells, element),
                (None, Some(_)) => (Passing::Cells, &slice.elem),
                (None, None) => (Passing::Slice, &slice.elem),
            }),
            referent if is_one_of(referent, &["Buffer", "Vec", "String", "str"]) => {
                refuse(USE_A_SLICE)
            }
            _ if reference.mutability.is_some() => {
                refuse("results go into a `&mut [T]`, which may hold a single element")
            }
            referent => refuse(&format!(
                "a device cannot see the host's memory, so take `{}` by value",
                readable(referent)
            )),
        },
        Type::ImplTrait(_) => refuse("name the type with a generic parameter instead"),
        Type::Slice(_) => refuse(USE_A_SLICE),
        // A user's own `Vec` or `Buffer` with no type argument is left for rustc to judge.
        value if is_one_of(value, &["String"]) => refuse(USE_A_SLICE),
        value if is_one_of(value, &["Buffer", "Vec"]) && only_argument(value).is_some() => {
            refuse(USE_A_SLICE)
        }
        _ => Ok((Passing::Value, written)),
    }
}

/// Looks through parentheses, and the invisible ones that `macro_rules!` puts around a type.
pub fn ungroup(written: &Type) -> &Type {
    match written {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        other => other,
    }
}

fn last_segment(written: &Type) -> Option<&syn::PathSegment> {
    match ungroup(written) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

fn is_one_of(written: &Type, names: &[&str]) -> bool {
    last_segment(written).is_some_and(|segment| names.iter().any(|name| segment.ident == name))
}

fn only_argument(written: &Type) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &last_segment(written)?.arguments else {
        return None;
    };
    match list.args.first()? {
        GenericArgument::Type(argument) if list.args.len() == 1 => Some(argument),
        _ => None,
    }
}

fn cell_content(element: &Type) -> Option<&Type> {
    only_argument(element).filter(|_| is_one_of(element, &["DeviceCell"]))
}

/// Prints a type or a pattern with the spacing that a person would give it.
pub fn readable(syntax: &impl ToTokens) -> String {
    const SPACING: [(&str, &str); 9] = [
        ("& ", "&"),
        (" ::", "::"),
        (":: ", "::"),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        ("\n", " "),
    ];
    let text = syntax.to_token_stream().to_string();
    SPACING.iter().fold(text, |text, (spaced, tight)| text.replace(spaced, tight))
}
