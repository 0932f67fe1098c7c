//! Emits a kernel: a function from host arguments to a launch, and a hidden type of the same name
//! that carries the body and the metadata.

use super::generics;
use super::parameter::readable;
use super::signature::Kernel;
use crate::translate;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

pub fn items(kernel: &Kernel) -> TokenStream {
    let (name, allowed) = (&kernel.function.sig.ident, &kernel.attributes.allowed);
    let (instance, lifetimes) = generics::split(&kernel.function.sig.generics);
    let (impl_generics, type_generics, bounds) = instance.split_for_impl();
    let lifetime_bounds = &lifetimes.where_clause;

    let with_cells = kernel.with_cells();
    let translate::KernelBody { on_cpu, definition, errors } = translate::kernel_body(&with_cells);
    let syn::Signature { unsafety, inputs, .. } = &with_cells.sig;
    let on_body = &kernel.attributes.on_body;

    let host_function = host_function(kernel, &send_arguments(kernel, &type_generics));
    let (hidden_type, metadata, run) = (hidden_type(kernel), metadata(kernel), run_on_cpu(kernel));
    quote! {
        #errors
        #host_function
        #hidden_type

        #(#allowed)*
        #[allow(clippy::multiple_bound_locations, clippy::type_repetition_in_bounds)]
        #[allow(clippy::trait_duplication_in_bounds)]
        const _: () = {
            impl #impl_generics #name #type_generics #bounds {
                #(#on_body)*
                #[allow(clippy::too_many_arguments, clippy::inline_always)]
                #unsafety fn __body #lifetimes (#inputs) #lifetime_bounds #on_cpu

                #[allow(clippy::extra_unused_lifetimes)]
                fn __definition #lifetimes () -> ::kernel_runtime::__private::Function
                #lifetime_bounds
                {
                    #definition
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
    let name = &kernel.function.sig.ident;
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
    let name = &kernel.function.sig.ident;
    let body = quote! {
        ::kernel_runtime::__private::Call::new(
            ::kernel_runtime::__private::BROKEN_KERNEL, (), |(), _| {},
        )
    };
    let (host_function, hidden_type) = (host_function(kernel, &body), hidden_type(kernel));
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

fn host_function(kernel: &Kernel, body: &TokenStream) -> TokenStream {
    let syn::ItemFn { vis, sig, .. } = &kernel.function;
    let syn::Signature { unsafety, fn_token, ident, generics, .. } = sig;
    let (on_host, allowed) = (&kernel.attributes.on_host, &kernel.attributes.allowed);
    let bounds = &generics.where_clause;
    let inputs = kernel.parameters.iter().map(|parameter| {
        let (binding, host_type) = (&parameter.binding, parameter.host_type());
        let colon = &parameter.written.colon_token;
        quote!(#binding #colon #host_type)
    });
    let inputs = quote_spanned!(sig.paren_token.span.join()=> (#(#inputs),*));
    quote! {
        #(#on_host)*
        #(#allowed)*
        // The body reports the user's names, and the registry may be the kernel's only use.
        #[allow(dead_code, non_snake_case, clippy::too_many_arguments, clippy::needless_lifetimes)]
        #[allow(clippy::multiple_bound_locations, clippy::type_repetition_in_bounds)]
        #[allow(clippy::trait_duplication_in_bounds, clippy::used_underscore_binding)]
        #[allow(clippy::elidable_lifetime_names, clippy::large_types_passed_by_value)]
        #[must_use = "calling a kernel does not run it: use `launch!(kernel, grid, block, (arguments))`"]
        #[inline]
        #vis #unsafety #fn_token #ident #generics #inputs -> impl ::kernel_runtime::Launch #bounds {
            #body
        }
    }
}

fn send_arguments(kernel: &Kernel, type_generics: &syn::TypeGenerics) -> TokenStream {
    let name = &kernel.function.sig.ident;
    let bindings = kernel.parameters.iter().map(|parameter| &parameter.binding);
    let traits = kernel.parameters.iter().map(|parameter| parameter.as_trait());
    let (locals, list) = (locals(kernel), local("__list"));
    quote! {
        ::kernel_runtime::__private::Call::new(
            <#name #type_generics as ::kernel_runtime::__private::KernelType>::KERNEL,
            (#(#bindings,)*),
            |(#(#locals,)*), #list| { #(#traits::send(#locals, #list);)* },
        )
    }
}

fn hidden_type(kernel: &Kernel) -> TokenStream {
    let (vis, name) = (&kernel.function.vis, &kernel.function.sig.ident);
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
    // Braces keep the name out of the namespace of values, where the function is.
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

fn run_on_cpu(kernel: &Kernel) -> TokenStream {
    let traits = kernel.parameters.iter().map(|parameter| parameter.as_trait());
    let (locals, pieces, threads) = (locals(kernel), local("__pieces"), local("__threads"));
    let mut call = quote!(Self::__body(#(#locals),*));
    if kernel.function.sig.unsafety.is_some() {
        // Every way to launch an unsafe kernel is itself unsafe.
        call = quote!(unsafe { #call });
    }
    quote! {
        fn __run(
            #pieces: &mut ::kernel_runtime::__private::CpuArguments<'_>,
            #threads: &mut ::kernel_runtime::__private::Threads,
        ) {
            #(let #locals = #traits::receive(#pieces);)*
            #threads.for_each(move || #call);
        }
    }
}

fn metadata(kernel: &Kernel) -> TokenStream {
    let name = &kernel.function.sig.ident;
    let text = name.unraw().to_string();
    let is_unsafe = kernel.function.sig.unsafety.is_some();
    let location = quote_spanned! {name.span()=>
        ::kernel_runtime::Location {
            file: ::core::file!(), line: ::core::line!(), column: ::core::column!(),
        }
    };
    let params = kernel.parameters.iter().map(|parameter| {
        let (name, as_trait) = (&parameter.name, parameter.as_trait());
        let written = readable(&parameter.written.ty);
        quote!(::kernel_runtime::Param::new(#name, #written, #as_trait::SHAPE))
    });
    quote! {
        ::kernel_runtime::Kernel::new(const { &::kernel_runtime::__private::Descriptor {
            name: #text,
            module: ::core::module_path!(),
            location: #location,
            params: &[#(#params),*],
            is_unsafe: #is_unsafe,
            instance: ::core::any::TypeId::of::<Self>(),
            instances: {
                static INSTANCES: ::kernel_runtime::__private::Instances =
                    ::kernel_runtime::__private::Instances::new();
                &INSTANCES
            },
            definition: Self::__definition,
            run_on_cpu: Self::__run,
        }})
    }
}

/// A name for each argument that none of the user's can clash with.
fn locals(kernel: &Kernel) -> Vec<Ident> {
    (0..kernel.parameters.len()).map(|position| local(&format!("__value_{position}"))).collect()
}

fn local(name: &str) -> Ident {
    format_ident!("{name}", span = Span::mixed_site())
}
