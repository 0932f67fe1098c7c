//! Has rustc confirm that a name which the macros take for a standard item is that item.

use crate::known::names::{allow_lints, private, twin_trait};
use crate::syntax::{PRINTING, last, listed};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Path;

/// The modules of the traits that the macros know by name. The rest are in `ops`.
const MODULES: &[(&str, &str)] = &[
    ("cmp", "PartialEq Eq PartialOrd Ord"),
    ("clone", "Clone"),
    ("fmt", "Debug Display"),
    ("marker", "Sized Copy Send Sync Unpin"),
    ("ops", "Fn FnMut FnOnce"),
    ("default", "Default"),
    ("convert", "From Into TryFrom TryInto AsRef AsMut"),
    ("iter", "Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Sum Product"),
    ("slice", "SliceIndex"),
];

const BYTEMUCK: &str = "Pod Zeroable";

/// The methods with twins that `core`'s traits have, or that a blanket impl adds to them.
const PROVIDED: &[(&str, &str)] = &[
    ("Clone", "clone"),
    ("Into", "into"),
    ("TryInto", "try_into"),
    ("AsRef", "as_ref"),
    ("AsMut", "as_mut"),
    ("IntoIterator", "into_iter"),
    ("PartialEq", "eq ne"),
    ("PartialOrd", "partial_cmp lt le gt ge"),
    ("Ord", "cmp min max clamp"),
    ("RangeBounds", "contains"),
    ("ExactSizeIterator", "len"),
    ("DoubleEndedIterator", "next_back nth_back rfold try_rfold rfind"),
    (
        "Iterator",
        "into_iter next size_hint nth by_ref step_by chain zip map filter filter_map enumerate peekable \
        skip_while take_while map_while skip take scan flat_map flatten fuse inspect rev copied \
        cloned cycle fold try_fold for_each try_for_each reduce count last sum product find_map \
        find any all position rposition max_by min_by max min max_by_key min_by_key cmp \
        partial_cmp eq ne lt le gt ge is_sorted_by is_sorted is_sorted_by_key",
    ),
];

pub fn provided(name: &Ident) -> impl Iterator<Item = Ident> {
    let lists = PROVIDED.iter().filter(move |(provider, _)| name == provider);
    let methods = lists.flat_map(|(_, methods)| methods.split_ascii_whitespace());
    methods.map(|method| Ident::new(method, name.span()))
}

/// What rustc says is ambiguous, when the two items differ.
const FIX: &str = "gpu_code_takes_this_for_the_standard_one__rename_yours";

/// A block that compiles only if `written` and `standard` name one item.
///
/// An import may not choose between a glob and an outer scope, unless both give the same item.
/// `selector` follows the name in that import.
fn same_item(written: &Path, standard: &TokenStream, selector: &TokenStream) -> TokenStream {
    // With our hygiene the path cannot mean a local, which an import refuses even beside a macro.
    let span = Span::mixed_site().located_at(last(written).span());
    let (root, alias) = (written.leading_colon, Ident::new(FIX, span));
    let words = written.segments.iter().map(|segment| {
        let mut word = segment.ident.clone();
        if written.segments.len() == 1 {
            word.set_span(span);
        }
        word
    });
    quote_spanned!(span=> {
        use #root #(#words)::* as #alias;
        {
            mod __standard { pub use #standard as #alias; }
            use __standard::*;
            use #alias #selector;
        }
    })
}

pub fn confirm_item(written: &Path, standard: &TokenStream) -> TokenStream {
    same_item(written, standard, &quote!(as _))
}

/// Whether the macros take a trait of this name for the standard one.
pub fn is_trait(name: &Ident) -> bool {
    let is_listed = MODULES.iter().any(|(_, traits)| listed(traits, name));
    is_listed || listed(BYTEMUCK, name) || twin_trait(&name.clone().into()).is_some()
}

fn path_of_trait(name: &Ident) -> TokenStream {
    if listed(BYTEMUCK, name) {
        return quote!(::kernel_runtime::__private::bytemuck::#name);
    }
    let module = MODULES.iter().find(|(_, traits)| listed(traits, name)).map_or("ops", |it| it.0);
    let module = Ident::new(module, Span::call_site());
    quote!(::core::#module::#name)
}

/// The derive of the same name may be any crate's.
pub fn confirm_trait(written: &Path) -> TokenStream {
    same_item(written, &path_of_trait(last(written)), &quote!(::{self as _}))
}

/// A probe always has the twins of the prelude's traits. A module may lack the traits themselves, by
/// its edition or by `no_implicit_prelude`, and Rust would then call another method of the name.
pub fn confirm_prelude(methods: &[&Ident]) -> TokenStream {
    let in_prelude = PROVIDED.iter().filter(|(name, _)| *name != "RangeBounds");
    let checks = in_prelude.filter_map(|(name, own)| {
        let called = methods.iter().find(|method| listed(own, **method))?;
        let name = Ident::new(name, called.span());
        let check = confirm_trait(&name.clone().into());
        // Alone, that check would be content with the derive, which is in scope everywhere.
        Some(quote!({ use #name::{self as _}; } #check))
    });
    checks.collect()
}

pub fn confirm_derive(written: &Path) -> TokenStream {
    confirm_item(written, &path_of_trait(last(written)))
}

pub fn confirm_macro(written: &Path) -> TokenStream {
    match last(written) {
        // `core` and `std` each have one, and all that matters of it is that it never returns.
        name if name == "panic" => {
            let private = private(name.span());
            quote_spanned!(name.span()=> { let _ = || -> #private::Never { #written!("") }; })
        }
        name if name == "shared" => confirm_item(written, &quote!(::kernel_runtime::shared)),
        name if name == "dbg" || listed(PRINTING, name) => {
            confirm_item(written, &quote!(::std::#name))
        }
        // The user's crate may be `no_std`.
        name => confirm_item(written, &quote!(::core::#name)),
    }
}

/// Makes an item of such a block.
pub fn as_item(check: &TokenStream) -> TokenStream {
    let allow = allow_lints();
    quote!(#allow const _: () = #check;)
}
