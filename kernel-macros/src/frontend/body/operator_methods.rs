//! `a.add(b)` and its kin, which are the operators' methods only where their trait is in scope.

use crate::known::names::private;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

const BINARY: &str = "Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr";

/// Items that give a probe the method `twin`, if that is an operator's, just where rustc has it.
pub fn in_scope(twin: &str) -> Option<TokenStream> {
    let method = twin.strip_suffix("_on_gpu")?;
    let (stem, is_assignment) =
        method.strip_suffix("_assign").map_or((method, false), |it| (it, true));
    let named = |list: &'static str| list.split(' ').find(|name| name.to_lowercase() == stem);
    let (form, name) = match (named(BINARY), is_assignment) {
        (Some(name), false) => (quote!(binary), format_ident!("{name}")),
        (Some(name), true) => (quote!(assigning), format_ident!("{name}Assign")),
        (None, false) => (quote!(unary), format_ident!("{}", named("Neg Not")?)),
        (None, true) => return None,
    };
    let (twin_trait, local) = (format_ident!("{name}Twin"), format_ident!("__{name}InScope"));
    let (method, twin) = (format_ident!("{method}"), format_ident!("{twin}"));
    let private = private(Span::call_site());
    Some(
        quote!(#private::in_scope::operator_method! { #form #local: #name #method, #twin_trait #twin }),
    )
}
