//! `#[specialize]` on a kernel's parameters.

use crate::syntax::Errors;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Error, FnArg, Meta, Signature};

/// Takes the marks off, and gives the call that adds them to the runtime's `Options`.
pub fn take(signature: &mut Signature, errors: &mut Errors) -> TokenStream {
    let mut marked = 0_u32;
    for (position, input) in (0..).zip(&mut signature.inputs) {
        let FnArg::Typed(parameter) = input else { continue };
        for mark in parameter.attrs.extract_if(.., |attribute| is_mark(attribute)) {
            // A kernel with more parameters than bits is refused anyway.
            marked |= 1_u32.checked_shl(position).unwrap_or(0);
            if !matches!(mark.meta, Meta::Path(_)) {
                let message = "`#[specialize]` takes no options: the launch gives the value";
                errors.add(mark, message);
            }
        }
    }
    if marked == 0 { TokenStream::new() } else { quote!(.specialize(#marked)) }
}

/// Reports the marks that are on the function itself, and takes them off.
pub fn refuse_on_function(attributes: &mut Vec<Attribute>, errors: &mut Errors) {
    let message = "`#[specialize]` goes on a parameter, as in `#[specialize] n: usize`";
    let marks = attributes.extract_if(.., |attribute| is_mark(attribute));
    errors.0.extend(marks.map(|mark| Error::new_spanned(mark, message)));
}

fn is_mark(attribute: &Attribute) -> bool {
    attribute.path().is_ident("specialize") || attribute.path().is_ident("specialise")
}
