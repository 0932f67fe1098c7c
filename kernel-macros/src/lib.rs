//! The macros of `kernel-runtime`. Depend on that crate, which re-exports them.

mod translate;

use proc_macro::TokenStream;

/// Makes a function callable from kernels. It stays callable from the host.
#[proc_macro_attribute]
pub fn gpu_device(options: TokenStream, item: TokenStream) -> TokenStream {
    translate::device_item(options.into(), item.into()).into()
}
