//! Turns Rust functions into C++ text with holes.
//!
//! `body` walks a function once and yields both its template and its probe. `twin` wraps those in
//! a function that rustc resolves as it does the real one, and `items` puts twins where they belong.

mod body;
mod bounds;
mod cells;
mod items;
mod printing;
mod privacy;
mod standard;
mod twin;
mod unroll;

pub use bounds::add_element_bounds;
pub use items::{device_item, library_item, native_item, resume_hiding};

use crate::known::names::allow_lints;
use crate::syntax::{Ast, Errors};
use proc_macro2::TokenStream;

/// A kernel's body, for each kind of backend.
pub struct KernelBody {
    /// The body with each access to an output parameter rewritten to go through its cells.
    pub on_cpu: syn::Block,
    /// An expression whose type is an error if the body has one.
    pub error_guard: Option<TokenStream>,
    /// The lints that the rewritten body cannot satisfy.
    pub allow: Option<syn::Attribute>,
    /// An expression of type `Function`, valid wherever the kernel's generics are in scope.
    pub definition: TokenStream,
    /// What must be in scope of both that and the split copy.
    pub items: TokenStream,
    /// One for each thing in the body that cannot run on a GPU.
    pub errors: Errors,
}

/// Translates a kernel in whose signature each `&mut [T]` has become `&[DeviceCell<T>]`.
pub fn kernel_body(kernel: &syn::ItemFn) -> KernelBody {
    let mut errors = Errors::default();
    let mut on_cpu = (*kernel.block).clone();
    let allow = cells::rewrite(&kernel.sig, &mut on_cpu, true, &mut errors);
    let source = twin::Source { attrs: &kernel.attrs, sig: &kernel.sig, block: Some(&on_cpu) };
    let (neighbour, mut items) = privacy::neighbour();
    let (definition, error_guard) = twin::kernel_definition(&source, neighbour, &mut errors);
    let (item, array) =
        error_guard.map(|error_guard| (error_guard.item, error_guard.array)).unzip();
    items.extend(item.flatten().into_iter().flat_map(|item| [allow_lints(), item]));
    KernelBody { on_cpu, error_guard: array, allow, definition, items, errors }
}

/// Adds to a kernel's bounds the twins that its body needs.
pub fn add_twin_bounds(generics: &mut syn::Generics) {
    bounds::add_implied(Ast::Generics(generics));
    bounds::add_to_generics(generics);
}
