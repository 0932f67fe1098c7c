//! `launch!`, `variant!` and `kernel!`. A launch is a plain call of the kernel's host function, so rustc
//! infers, reborrows and reports its arguments as it does for any call.

use super::lend;
use crate::syntax::{hygienic, is_punct, option_expr, ours_at, ungroup_expr};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprPath, Result, Token};

const USAGE: &str = "write `launch!(kernel, grid, block, (arguments))`";
const OPTIONS: [&str; 3] = ["device", "stream", "shared_bytes"];

/// `method` is that of the runtime's `Prepared` which is called.
pub fn launch(input: TokenStream, method: &str) -> Result<TokenStream> {
    let parts = Punctuated::<Expr, Token![,]>::parse_terminated
        .parse2(input.clone())
        .map_err(|error| cuda_syntax(input).unwrap_or(error))?;
    let mut parts = parts.iter();
    let mut next = |what| {
        parts.next().ok_or_else(|| Error::new(Span::call_site(), format!("no {what}: {USAGE}")))
    };
    let kernel = kernel_path(next("kernel")?)?;
    let (grid, block) = (next("grid")?, next("block")?);
    let arguments = call_arguments(next("arguments")?)?;
    let [device, stream, shared_bytes] = options(parts)?;
    let device = option_expr(device.map(|device| {
        // Coercion makes a `&Device` of a device, or of a reference to one.
        let borrowed = quote_spanned!(ours_at(device)=> &(#device));
        let chosen = hygienic("__device");
        quote!({ let #chosen: &::kernel_runtime::Device = #borrowed; #chosen.clone() })
    }));
    let stream = match stream {
        Some(stream) => {
            let borrowed = quote_spanned!(ours_at(stream)=> &(#stream));
            quote!(::core::option::Option::<&::kernel_runtime::Stream>::Some(#borrowed))
        }
        None => quote!(::core::option::Option::None),
    };
    let target = quote!(::kernel_runtime::__private::Target { device: #device, stream: #stream });
    let grid = quote_spanned!(grid.span()=> <_ as ::kernel_runtime::Grid>::size(#grid));
    let block = match shared_bytes {
        Some(bytes) => {
            quote_spanned!(ours_at(block)=> ::kernel_runtime::with_shared_bytes(#block, #bytes))
        }
        None => quote_spanned!(block.span()=> <_ as ::kernel_runtime::Block>::size(#block)),
    };
    let method = Ident::new(method, Span::call_site());
    // Were the callee the user's own token, rustc would suggest rewriting from there to the last
    // argument as a plain call, grid and block included.
    let callee = quote_spanned!(ours_at(kernel)=> { #kernel });
    // The call comes last, so that the rest can look at a buffer that it borrows mutably.
    let parts = quote!(#grid, #block, #target, #callee(#arguments));
    let prepared = quote_spanned!(kernel.span()=> <_ as ::kernel_runtime::Launch>::prepare(#parts));
    Ok(quote!(#prepared.#method()))
}

/// The error for a launch that is written as in CUDA C++, if it is.
fn cuda_syntax(input: TokenStream) -> Option<Error> {
    let tokens = Vec::from_iter(input);
    let chevrons = tokens.windows(3).find(|three| three.iter().all(|it| is_punct(it, '<')))?;
    Some(Error::new(chevrons[0].span(), format!("there is no `<<<…>>>`: {USAGE}")))
}

pub fn kernel(input: TokenStream) -> Result<TokenStream> {
    let mut path: syn::Path = syn::parse2(input).map_err(|error| {
        Error::new(error.span(), "expected a kernel's name, as in `kernel!(saxpy)`")
    })?;
    for segment in &mut path.segments {
        if let syn::PathArguments::AngleBracketed(list) = &mut segment.arguments {
            list.colon2_token.get_or_insert_default();
        }
    }
    Ok(quote!(::kernel_runtime::__private::kernel_of(#path)))
}

fn kernel_path(expression: &Expr) -> Result<&ExprPath> {
    match ungroup_expr(expression) {
        Expr::Path(path) => Ok(path),
        other => Err(Error::new_spanned(other, format!("expected a kernel's name: {USAGE}"))),
    }
}

/// What is inside the user's tuple.
fn call_arguments(expression: &Expr) -> Result<TokenStream> {
    match ungroup_expr(expression) {
        Expr::Tuple(tuple) => {
            let arguments = tuple.elems.pairs().map(|pair| {
                let (argument, comma) = (lend::argument(pair.value()), pair.punct());
                quote!(#argument #comma)
            });
            Ok(arguments.collect())
        }
        Expr::Paren(one) => Ok(lend::argument(&one.expr)),
        other => Err(Error::new_spanned(
            other,
            "a kernel's arguments go in parentheses, written out as in a call: \
             `launch!(kernel, grid, block, (first, second))`",
        )),
    }
}

/// The value of each of [`OPTIONS`] that is given.
fn options<'a>(given: impl Iterator<Item = &'a Expr>) -> Result<[Option<&'a Expr>; OPTIONS.len()]> {
    let mut values = [None; OPTIONS.len()];
    for option in given {
        let Some((name, value)) = named(option) else {
            let message =
                "only named options, such as `device = &device`, can follow the arguments";
            return Err(Error::new_spanned(option, message));
        };
        let Some(index) = OPTIONS.iter().position(|known| name == known) else {
            let known = OPTIONS.join("`, `");
            let message = format!("`launch!` has no option `{name}`: its options are `{known}`");
            return Err(Error::new_spanned(name, message));
        };
        if values[index].replace(value).is_some() {
            return Err(Error::new_spanned(name, format!("`{name}` is given twice")));
        }
    }
    Ok(values)
}

fn named(option: &Expr) -> Option<(&Ident, &Expr)> {
    let Expr::Assign(assign) = ungroup_expr(option) else { return None };
    let Expr::Path(name) = ungroup_expr(&assign.left) else { return None };
    Some((name.path.get_ident()?, &assign.right))
}
