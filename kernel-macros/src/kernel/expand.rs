//! Emits a kernel: a function from host arguments to a launch, and a hidden type that carries the
//! body and the metadata.

use super::generics;
use super::signature::Kernel;
use crate::syntax::{hygienic, readable};
use crate::{cpu_split, frontend};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

pub fn items(kernel: &Kernel, options: &TokenStream) -> TokenStream {
    let (name, allowed) = (type_name(kernel), &kernel.attributes.allowed);
    let (instance, lifetimes) = generics::split(&kernel.function.sig.generics);
    let (impl_generics, type_generics, bounds) = instance.split_for_impl();
    let lifetime_bounds = &lifetimes.where_clause;

    let with_cells = kernel.with_cells();
    let frontend::KernelBody { on_cpu, error_guard, allow, definition, items, errors } =
        frontend::kernel_body(&with_cells);
    let split = || cpu_split::split(&with_cells.sig, &on_cpu, error_guard);
    let split = errors.0.is_empty().then(split).flatten();
    let syn::Signature { unsafety, inputs, .. } = &with_cells.sig;
    let on_body = &kernel.attributes.on_body;

    let arguments = kernel.parameters.iter().map(|parameter| parameter.trait_item("DESCRIBE"));
    let host_function = host_function(kernel, Some(send_arguments(kernel, &type_generics)));
    let (hidden_type, metadata, run) = (
        hidden_type(kernel),
        metadata(kernel, options),
        super::on_cpu::run(kernel, &with_cells.sig, split),
    );
    quote! {
        #errors
        #host_function
        #hidden_type

        #(#allowed)*
        #[allow(clippy::multiple_bound_locations, clippy::type_repetition_in_bounds)]
        #[allow(clippy::trait_duplication_in_bounds)]
        const _: () = {
            #items

            impl #impl_generics #name #type_generics #bounds {
                #(#on_body)*
                #allow
                #[allow(clippy::too_many_arguments, clippy::inline_always)]
                // A kernel cannot take a reference to a value.
                #[allow(clippy::needless_pass_by_value, clippy::large_types_passed_by_value)]
                #unsafety fn __body #lifetimes (#inputs) #lifetime_bounds #on_cpu

                #[allow(clippy::extra_unused_lifetimes)]
                fn __definition #lifetimes () -> ::kernel_runtime::__private::Function
                #lifetime_bounds
                {
                    ::kernel_runtime::__private::Function::with_arguments(#definition, &[#(#arguments),*])
                }

                #run
            }

            impl #impl_generics ::kernel_runtime::__private::KernelType
                for #name #type_generics #bounds
            {
                const KERNEL: ::kernel_runtime::Kernel = #metadata;
            }
        };
    }
}

/// Lists the kernel in the registry, which cannot hold the endless instances of a generic one.
pub fn registration(kernel: &Kernel) -> TokenStream {
    let name = type_name(kernel);
    if kernel.is_generic() {
        return TokenStream::new();
    }
    quote! {
        ::kernel_runtime::__private::inventory::submit! {
            <#name as ::kernel_runtime::__private::KernelType>::KERNEL
        }
    }
}

/// Stands in for a kernel whose signature is wrong, so that its uses add no errors.
pub fn stub(kernel: &Kernel) -> TokenStream {
    let name = type_name(kernel);
    let (host_function, hidden_type) = (host_function(kernel, None), hidden_type(kernel));
    if kernel.function.sig.receiver().is_some() {
        // An `impl` block cannot hold a type.
        return quote!(#[allow(unused_variables)] #host_function);
    }
    let (instance, _) = generics::split(&kernel.function.sig.generics);
    let (impl_generics, type_generics, bounds) = instance.split_for_impl();
    quote! {
        #[allow(unused_variables)]
        #host_function
        #hidden_type
        impl #impl_generics ::kernel_runtime::__private::KernelType
            for #name #type_generics #bounds
        {
            const KERNEL: ::kernel_runtime::Kernel = ::kernel_runtime::__private::BROKEN_KERNEL;
        }
    }
}

/// The function that users name. A stub has no `body`.
fn host_function(kernel: &Kernel, body: Option<TokenStream>) -> TokenStream {
    let syn::ItemFn { vis, sig, .. } = &kernel.function;
    let syn::Signature { unsafety, fn_token, ident, generics, .. } = sig;
    let (on_host, allowed) = (&kernel.attributes.on_host, &kernel.attributes.allowed);
    // Each parameter has a lifetime of its own, in place of any that the user declared.
    let (mut generics, _) = generics::split(generics);
    let (name, instance) = (type_name(kernel), generics.split_for_impl().1.to_token_stream());
    // The launch is the unsafe step. Were this function unsafe, `kernel!` could not read its type.
    let safety = match unsafety {
        Some(_) => quote!(::kernel_runtime::__private::UnsafeKernel),
        None => quote!(::kernel_runtime::__private::SafeKernel),
    };
    // A method has been refused, and has no hidden type.
    let hidden = if sig.receiver().is_some() { quote!(()) } else { quote!(#name #instance) };
    let mut types = Vec::new();
    for (position, parameter) in kernel.parameters.iter().enumerate() {
        let lifetime = syn::Lifetime::new(&format!("'launch_{position}"), Span::call_site());
        types.push(parameter.host_type(&lifetime));
        if parameter.may_borrow() {
            let place = generics.lifetimes().count();
            generics.params.insert(place, syn::LifetimeParam::new(lifetime).into());
        }
    }
    let bounds = &generics.where_clause;
    let (held, body) = match body {
        Some(body) => (&types[..], body),
        None => (&[][..], quote!(::core::unreachable!())),
    };
    let inputs = kernel.parameters.iter().zip(&types).map(|(parameter, host_type)| {
        let binding = &parameter.binding;
        let colon = &parameter.written.colon_token;
        quote!(#binding #colon #host_type)
    });
    let inputs = quote_spanned!(sig.paren_token.span.join()=> (#(#inputs),*));
    quote! {
        #(#on_host)*
        #(#allowed)*
        // The body reports the user's names, and the registry may be the kernel's only use.
        #[allow(dead_code, non_snake_case, clippy::too_many_arguments, clippy::type_complexity)]
        #[allow(clippy::multiple_bound_locations, clippy::type_repetition_in_bounds)]
        #[allow(clippy::trait_duplication_in_bounds, clippy::used_underscore_binding)]
        #[allow(clippy::elidable_lifetime_names, clippy::large_types_passed_by_value)]
        #[allow(clippy::needless_pass_by_value, mismatched_lifetime_syntaxes)]
        #[inline]
        #vis #fn_token #ident #generics #inputs -> ::kernel_runtime::Call<(#(#held,)*), #hidden, #safety>
        #bounds
        {
            #body
        }
    }
}

fn send_arguments(kernel: &Kernel, type_generics: &syn::TypeGenerics) -> TokenStream {
    let name = type_name(kernel);
    let bindings = kernel.parameters.iter().map(|parameter| &parameter.binding);
    let (locals, list) = (locals(kernel), hygienic("__list"));
    let sends = kernel.parameters.iter().map(|parameter| parameter.trait_item("send"));
    quote! {
        ::kernel_runtime::Call::new(
            <#name #type_generics as ::kernel_runtime::__private::KernelType>::KERNEL,
            (#(#bindings,)*),
            |(#(#locals,)*), #list| { #(#sends(#locals, #list);)* },
        )
    }
}

/// Not the kernel's own name, which its module may have.
fn type_name(kernel: &Kernel) -> Ident {
    format_ident!("__{}", kernel.function.sig.ident, span = Span::call_site())
}

fn hidden_type(kernel: &Kernel) -> TokenStream {
    let (vis, name) = (&kernel.function.vis, type_name(kernel));
    let generics = &kernel.function.sig.generics;
    let params = generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(syn::TypeParam { ident, .. }) => Some(quote!(#ident)),
        syn::GenericParam::Const(syn::ConstParam { ident, ty, .. }) => {
            Some(quote!(const #ident: #ty))
        }
        syn::GenericParam::Lifetime(_) => None,
    });
    let types = generics.type_params().map(|param| &param.ident);
    let allowed = &kernel.attributes.allowed;
    quote! {
        #[doc(hidden)]
        #(#allowed)*
        #[allow(dead_code, non_camel_case_types)]
        #[allow(missing_debug_implementations, missing_copy_implementations)]
        #vis struct #name<#(#params),*> {
            instance: ::core::marker::PhantomData<fn() -> (#(#types,)*)>,
        }
    }
}

fn metadata(kernel: &Kernel, options: &TokenStream) -> TokenStream {
    let name = &kernel.function.sig.ident;
    let text = name.unraw().to_string();
    let is_unsafe = kernel.function.sig.unsafety.is_some();
    let location = quote_spanned! {name.span()=>
        ::kernel_runtime::Location {
            file: ::core::file!(), line: ::core::line!(), column: ::core::column!(),
        }
    };
    let params = kernel.parameters.iter().map(|parameter| {
        let (name, shape) = (&parameter.name, parameter.trait_item("SHAPE"));
        let written = readable(&parameter.written.ty);
        quote!(::kernel_runtime::Param::new(#name, #written, #shape))
    });
    quote! {
        ::kernel_runtime::Kernel::new(const { &::kernel_runtime::__private::Descriptor {
            name: #text,
            module: ::core::module_path!(),
            location: #location,
            params: &[#(#params),*],
            is_unsafe: #is_unsafe,
            options: #options,
            instance: ::core::any::TypeId::of::<Self>(),
            instances: {
                static INSTANCES: ::kernel_runtime::__private::Instances =
                    ::kernel_runtime::__private::Instances::new();
                &INSTANCES
            },
            definition: Self::__definition,
            run_on_cpu: Self::__run,
            has_split_copy: Self::__HAS_SPLIT_COPY,
        }})
    }
}

/// A name for each argument that none of the user's can clash with.
pub(super) fn locals(kernel: &Kernel) -> Vec<Ident> {
    (0..kernel.parameters.len()).map(|position| hygienic(&format!("__value_{position}"))).collect()
}
