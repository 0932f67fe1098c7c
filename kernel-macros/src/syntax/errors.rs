//! Errors are collected, so that users see them all at once.

use proc_macro2::TokenStream;

#[derive(Default)]
pub struct Errors(pub Vec<syn::Error>);

impl Errors {
    pub fn add(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}
