//! The options of `#[gpu_kernel(…)]`.

use crate::syntax::{Errors, KnownOption, read_options};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

const KNOWN: &[KnownOption] =
    &[("fuse", None), ("fast_math", None), ("max_threads", Some("256")), ("min_blocks", Some("2"))];

/// A constant expression for the runtime's `Options`.
pub fn read(tokens: TokenStream, errors: &mut Errors) -> TokenStream {
    let (names, values): (Vec<_>, Vec<_>) =
        read_options("gpu_kernel", KNOWN, tokens, errors).into_iter().unzip();
    let find = |wanted: &str| names.iter().find(|name| *name == wanted);
    if let (Some(name), None, true) = (find("min_blocks"), find("max_threads"), errors.0.is_empty())
    {
        let message = "`min_blocks` needs the size of those blocks: add `max_threads = 256`";
        errors.0.push(Error::new(name.span(), message));
    }
    quote!(::kernel_runtime::__private::Options::NONE #(.#names(#values))*)
}
