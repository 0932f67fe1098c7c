//! `#[gpu_kernel]`: reads a kernel's signature, then emits the items that stand for it.

mod anonymous;
mod attributes;
mod expand;
mod generics;
mod marks;
mod on_cpu;
mod options;
mod parameter;
mod signature;

use crate::syntax::Errors;
use proc_macro2::TokenStream;
use quote::quote;

pub fn kernel_item(options: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut function) = syn::parse2::<syn::ItemFn>(item.clone()) else {
        let first = item.clone().into_iter().next();
        let error = match syn::parse2::<syn::Item>(item.clone()) {
            Ok(_) => syn::Error::new_spanned(
                first,
                "`#[gpu_kernel]` goes on a function with a body; \
                 mark anything else that kernels use with `#[gpu_device]`",
            )
            .into_compile_error(),
            Err(error) => error.into_compile_error(),
        };
        return quote!(#error #item);
    };

    let mut errors = Errors::default();
    anonymous::name_types(&mut function.sig, &mut errors);
    let outer = syn::Generics::default();
    crate::frontend::add_element_bounds(&mut function.sig, &mut function.block, &outer);
    let mut options = options::read(options, &mut errors);
    marks::refuse_on_function(&mut function.attrs, &mut errors);
    options.extend(marks::take(&mut function.sig, &mut errors));
    let kernel = signature::Kernel::read(function, &mut errors);
    let items = if errors.0.is_empty() {
        let (items, registration) =
            (expand::items(&kernel, &options), expand::registration(&kernel));
        quote!(#items #registration)
    } else {
        expand::stub(&kernel)
    };
    quote!(#errors #items)
}
