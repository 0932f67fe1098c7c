//! Turns Rust functions into C++ text with holes.

use proc_macro2::TokenStream;
use quote::quote;

/// A kernel's body, for each kind of backend.
pub struct KernelBody {
    /// The body with each access to an output parameter rewritten to go through its cells.
    pub on_cpu: syn::Block,
    /// An expression of type `Function`, valid wherever the kernel's generics are in scope.
    pub definition: TokenStream,
    /// One `compile_error!` for each thing in the body that cannot run on a GPU.
    pub errors: TokenStream,
}

/// Translates a kernel in whose signature each `&mut [T]` has become `&[DeviceCell<T>]`.
pub fn kernel_body(kernel: &syn::ItemFn) -> KernelBody {
    KernelBody {
        on_cpu: (*kernel.block).clone(),
        definition: quote!(::kernel_runtime::__private::Function),
        errors: TokenStream::new(),
    }
}

pub fn device_item(_options: TokenStream, item: TokenStream) -> TokenStream {
    item
}
