//! `#[gpu_native]`: a helper with forms in PTX, CUDA C++ or HIP.

use crate::syntax::{Errors, KnownOption, option_expr, read_options};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, Expr, FnArg, ItemFn, Pat, parse_quote};

const TEXT: Option<&str> = Some("\"…\"");
const KNOWN: &[KnownOption] =
    &[("ptx", TEXT), ("cuda", TEXT), ("hip", TEXT), ("min_sm", Some("80"))];

pub fn native_item(options: TokenStream, item: TokenStream) -> TokenStream {
    let Some((mut function, has_fallback)) = read_function(&item) else {
        let first = item.clone().into_iter().next();
        let error = Error::new_spanned(first, "`#[gpu_native]` goes on an `unsafe fn`");
        return error.into_compile_error().into_iter().chain(item).collect();
    };
    let mut errors = Errors::default();
    let entries = read_options("gpu_native", KNOWN, options, &mut errors);
    let [ptx, cuda, hip, min_sm] = ["ptx", "cuda", "hip", "min_sm"]
        .map(|wanted| entries.iter().find(|(name, _)| name == wanted).map(|(_, value)| value));
    let sig = &function.sig;
    if errors.0.is_empty() && ptx.or(cuda).or(hip).is_none() {
        let message = "`#[gpu_native]` needs `ptx = \"…\"`, `cuda = \"…\"` or `hip = \"…\"`";
        errors.0.push(Error::new(sig.ident.span(), message));
    }
    if sig.unsafety.is_none() {
        let message = "nothing checks PTX or C++, so this must be an `unsafe fn`";
        errors.add(sig.fn_token, message);
    }
    let parameters = parameter_names(sig, &mut errors);
    let ptx = ptx.map(|text| {
        let pieces = ptx_pieces(text, &parameters).map_err(|error| errors.0.push(error));
        let pieces = pieces.unwrap_or_default();
        quote!(&[#(::kernel_runtime::__private::PtxPiece::#pieces),*])
    });
    let (ptx, cuda, hip) = (option_expr(ptx), option_expr(cuda), option_expr(hip));
    let (name, min_sm) =
        (sig.ident.unraw().to_string(), min_sm.map_or(quote!(0), |it| quote!(#it)));
    let result = match &sig.output {
        syn::ReturnType::Type(_, ty) => quote!(#ty),
        syn::ReturnType::Default => quote!(()),
    };
    function.attrs.push(parse_quote! {
        #[with_native_forms(
            ::kernel_runtime::__private::Native {
                name: #name, parameters: &[#(#parameters),*],
                ptx: #ptx, cuda: #cuda, hip: #hip, min_sm: #min_sm, has_fallback: #has_fallback,
            },
            <#result as ::kernel_runtime::__private::DeviceType>::describe
        )]
    });
    let expanded = super::device_item(TokenStream::new(), quote!(#function));
    quote!(#errors #expanded)
}

/// The function, and whether the user wrote its body.
fn read_function(item: &TokenStream) -> Option<(ItemFn, bool)> {
    if let Ok(function) = syn::parse2(item.clone()) {
        return Some((function, true));
    }
    let syn::ForeignItemFn { attrs, vis, sig, .. } = syn::parse2(item.clone()).ok()?;
    let message = format!("`{}` has no body in Rust, so only a GPU can run it", sig.ident.unraw());
    let function = parse_quote! {
        #(#attrs)* #[allow(unused_variables, clippy::panic)] #vis #sig { ::core::panic!(#message) }
    };
    Some((function, false))
}

fn parameter_names(sig: &syn::Signature, errors: &mut Errors) -> Vec<String> {
    let names = sig.inputs.iter().map(|input| match input {
        FnArg::Typed(typed)
            if let Pat::Ident(name) = &*typed.pat
                && let name = name.ident.unraw().to_string()
                && name.is_ascii() =>
        {
            name
        }
        _ => {
            let message =
                "PTX and C++ refer to this parameter by name, so give it a plain ASCII one";
            errors.add(input, message);
            String::new()
        }
    });
    names.collect()
}

/// Cuts the text at each `{name}` and `{name.2}`. All other braces are PTX's own.
fn ptx_pieces(text: &Expr, parameters: &[String]) -> syn::Result<Vec<TokenStream>> {
    let literal: syn::LitStr = syn::parse2(quote!(#text))?;
    let fail = |message: &str| Err(Error::new(literal.span(), message));
    if parameters.iter().any(|name| name == "out") {
        return fail("`{out}` is the result in PTX: give the parameter `out` another name");
    }
    if !literal.value().is_ascii() {
        return fail("PTX must be ASCII, even in its comments");
    }
    let (whole, mut pieces, mut done) = (literal.value(), Vec::new(), 0);
    for (open, _) in whole.match_indices('{') {
        let Some((inside, _)) = whole[open + 1..].split_once('}') else { break };
        let (name, part) = match inside.split_once('.') {
            Some((name, part)) if let Ok(part) = part.parse::<usize>() => (name, Some(part)),
            _ => (inside, None),
        };
        if !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            continue;
        }
        let known = || ["out"].into_iter().chain(parameters.iter().map(String::as_str));
        let Some(index) = known().position(|known| known == name) else {
            let known = known().map(|name| format!("`{{{name}}}`")).collect::<Vec<_>>().join(", ");
            return fail(&format!(
                "`{{{inside}}}` is no operand: use {known}, or put spaces inside braces that are PTX's own"
            ));
        };
        let (before, part) = (&whole[done..open], option_expr(part));
        pieces.extend([quote!(Text(#before)), quote!(Operand(#index, #part))]);
        done = open + inside.len() + 2;
    }
    let rest = &whole[done..];
    pieces.push(quote!(Text(#rest)));
    Ok(pieces)
}
