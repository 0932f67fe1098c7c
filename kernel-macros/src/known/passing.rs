//! How a kernel's parameter, or a struct's field, gets from the host to a device.

use crate::syntax::{
    is_one_of, last_segment, member_name, mentions, only_argument, readable, ungroup,
};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Lifetime, Member, Type};

/// The types of the runtime that hold a slice, and whose lifetime may be elided.
const VIEWS: &[&str] = &["View2", "View3", "ViewMut2", "ViewMut3", "OwnedChunks"];

#[derive(Clone)]
pub enum Passing {
    Value(Type),
    /// `&[T]`, or for an output, `&mut [T]` and the `&[DeviceCell<T>]` that it stands for,
    /// or `&[Atomic<T>]`.
    Slice {
        reference: syn::TypeReference,
        element: Type,
        is_output: bool,
    },
    /// A view, or a type with a lifetime, which must be a struct of slices.
    Lent(Type),
    /// An `Option` of a slice or of something lent.
    Optional(Box<Passing>),
}

impl Passing {
    /// Reads a type, or says why it cannot be passed.
    pub fn of(written: &Type) -> Result<Self, String> {
        const USE_A_SLICE: &str = "take `&[T]` or `&mut [T]`, and pass a `Buffer<T>` at the launch";
        let refuse =
            |why: &str| Err(format!("a kernel cannot take `{}`: {why}", readable(written)));
        match ungroup(written) {
            Type::Reference(reference) => match ungroup(&reference.elem) {
                _ if reference.lifetime.as_ref().is_some_and(|name| name.ident == "static") => {
                    refuse("its arguments are borrowed only for the launch, so leave `'static` out")
                }
                Type::Slice(slice) => {
                    let content = cell_content(&slice.elem).or(atomic_content(reference));
                    Ok(Self::Slice {
                        reference: reference.clone(),
                        element: content.unwrap_or(&slice.elem).clone(),
                        is_output: content.is_some() || reference.mutability.is_some(),
                    })
                }
                referent
                    if is_one_of(referent, &["Buffer", "DeviceSlice", "Vec", "String", "str"]) =>
                {
                    refuse(USE_A_SLICE)
                }
                referent if reference.mutability.is_some() && !is_one_of(referent, VIEWS) => {
                    refuse("results go into a `&mut [T]`, which may hold a single element")
                }
                referent => refuse(&format!(
                    "a device cannot see the host's memory, so take `{}` by value",
                    readable(referent)
                )),
            },
            Type::Slice(_) | Type::Ptr(_) => refuse(USE_A_SLICE),
            // A user's own `Vec` or `Buffer` with no type argument is left for rustc to judge.
            value if is_one_of(value, &["String"]) => refuse(USE_A_SLICE),
            value
                if is_one_of(value, &["Buffer", "DeviceSlice", "Vec"])
                    && only_argument(value).is_some() =>
            {
                refuse(USE_A_SLICE)
            }
            option if let Some(content) = option_content(option) => Ok(match Self::of(content)? {
                Self::Value(_) => Self::Value(written.clone()),
                content => Self::Optional(Box::new(content)),
            }),
            Type::Path(_) if is_one_of(written, VIEWS) || has_lifetime(written) => {
                Ok(Self::Lent(written.clone()))
            }
            _ => Ok(Self::Value(written.clone())),
        }
    }

    /// What the host gives, where `host_of` says so for each value or lent type.
    pub fn host_type(
        &self,
        lifetime: &Lifetime,
        host_of: &impl Fn(&Type, bool) -> TokenStream,
    ) -> TokenStream {
        match self {
            Self::Value(ty) => host_of(ty, false),
            Self::Lent(ty) => host_of(ty, true),
            Self::Slice { reference, element, is_output } => {
                // The last token carries the span of the end of the user's type.
                let buffer =
                    quote_spanned!(reference.elem.span()=> ::kernel_runtime::DeviceSlice<#element>);
                let span = reference.span();
                let mutability = is_output.then(|| quote_spanned!(span=> mut));
                quote_spanned!(span=> &#lifetime #mutability #buffer)
            }
            Self::Optional(content) => optional(&content.host_type(lifetime, host_of)),
        }
    }

    /// What a kernel's body receives.
    pub fn body_type(&self) -> TokenStream {
        match self {
            Self::Value(ty) | Self::Lent(ty) => ty.to_token_stream(),
            Self::Slice { reference, element, is_output } => {
                let (end, lifetime) = (reference.elem.span(), &reference.lifetime);
                let slice = match is_output {
                    _ if atomic_content(reference).is_some() => reference.elem.to_token_stream(),
                    true => quote_spanned!(end=> [::kernel_runtime::DeviceCell<#element>]),
                    false => quote_spanned!(end=> [#element]),
                };
                quote_spanned!(reference.and_token.span=> &#lifetime #slice)
            }
            Self::Optional(content) => optional(&content.body_type()),
        }
    }

    /// Looks through an `Option`.
    pub fn content(&self) -> &Self {
        if let Self::Optional(content) = self { content } else { self }
    }
}

/// What the host gives for a type whose syntax says whether it is lent.
pub fn as_written(ty: &Type, is_lent: bool) -> TokenStream {
    if is_lent { quote_spanned!(ty.span()=> ::kernel_runtime::Lent<#ty>) } else { quote!(#ty) }
}

fn optional(content: &TokenStream) -> TokenStream {
    quote_spanned!(content.span()=> ::core::option::Option<#content>)
}

pub fn has_lifetime(ty: &Type) -> bool {
    mentions(ty.to_token_stream(), &|word, is_lifetime| is_lifetime && word != "static")
}

pub fn option_content(ty: &Type) -> Option<&Type> {
    only_argument(ty).filter(|_| is_one_of(ty, &["Option"]))
}

pub fn cell_content(ty: &Type) -> Option<&Type> {
    only_argument(ty).filter(|_| is_one_of(ty, &["DeviceCell"]))
}

/// The `T` of a `&[Atomic<T>]`.
pub fn atomic_content(reference: &syn::TypeReference) -> Option<&Type> {
    let Type::Slice(slice) = ungroup(&reference.elem) else { return None };
    only_argument(&slice.elem).filter(|_| is_one_of(&slice.elem, &["Atomic"]))
}

/// The type of a view's elements, and whether it is an output.
pub fn view_element(ty: &Type) -> Option<(&Type, bool)> {
    let argument = only_argument(ty).filter(|_| is_one_of(ty, VIEWS))?;
    let is_output = last_segment(ty)?.ident.to_string().contains("Mut");
    Some(cell_content(argument).map_or((argument, is_output), |content| (content, true)))
}

/// The number by which a struct literal's field finds the struct's own: the FNV-1a hash of its name.
pub fn field_key(member: &Member) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    member_name(member).bytes().fold(0xcbf2_9ce4_8422_2325, step)
}
