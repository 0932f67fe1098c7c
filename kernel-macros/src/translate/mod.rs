//! Turns Rust functions into C++ text with holes.
//!
//! `body` walks a function once and yields both its template and its probe. `twin` wraps those in
//! a function that rustc resolves as it does the real one, and `items` puts twins where they belong.

mod body;
mod bounds;
mod cells;
mod implied;
mod items;
mod names;
mod numeric_methods;
mod printing;
mod privacy;
mod remarks;
mod scope;
mod split;
mod standard;
mod twin;
mod unroll;
mod witness;

pub use body::too_deep;
pub use implied::add_element_bounds;
pub use items::{device_item, library_item, resume_hiding};
pub use names::{is_primitive, last, listed};
pub use split::{Split, block_name};
pub use twin::allow_lints;

use proc_macro2::TokenStream;

/// A kernel's body, for each kind of backend.
pub struct KernelBody {
    /// The body with each access to an output parameter rewritten to go through its cells.
    pub on_cpu: syn::Block,
    /// A faster copy of that, if it can have one.
    pub split: Option<Split>,
    /// The lints that the rewritten body cannot satisfy.
    pub allow: Option<syn::Attribute>,
    /// An expression of type `Function`, valid wherever the kernel's generics are in scope.
    pub definition: TokenStream,
    /// What must be in scope of both that and the faster copy.
    pub items: TokenStream,
    /// One `compile_error!` for each thing in the body that cannot run on a GPU.
    pub errors: TokenStream,
}

/// Translates a kernel in whose signature each `&mut [T]` has become `&[DeviceCell<T>]`.
pub fn kernel_body(kernel: &syn::ItemFn) -> KernelBody {
    let mut errors = Errors::default();
    let mut on_cpu = (*kernel.block).clone();
    let allow = cells::rewrite(&kernel.sig, &mut on_cpu, true, &mut errors);
    let source = twin::Source { attrs: &kernel.attrs, sig: &kernel.sig, block: Some(&on_cpu) };
    let (neighbour, mut items) = privacy::neighbour();
    let (definition, witness) = twin::kernel_definition(&source, neighbour, &mut errors);
    let (item, array) = witness.map(|witness| (witness.item, witness.array)).unzip();
    items.extend(item.flatten().into_iter().flat_map(|item| [twin::allow_lints(), item]));
    let split = errors.0.is_empty().then(|| split::split(&kernel.sig, &on_cpu, array)).flatten();
    KernelBody { on_cpu, split, allow, definition, items, errors: errors.into_tokens() }
}

/// Adds to a kernel's bounds the twins that its body needs.
pub fn add_twin_bounds(generics: &mut syn::Generics) {
    implied::add_to_generics(generics);
    bounds::add_to_generics(generics);
}

/// Errors are collected, so that users see them all at once.
#[derive(Default)]
struct Errors(Vec<syn::Error>);

impl Errors {
    fn add(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}
