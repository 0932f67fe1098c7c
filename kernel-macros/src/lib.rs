//! The macros of `kernel-runtime`. Depend on that crate, which re-exports them.

mod kernel;
mod launch;
mod translate;

use proc_macro::TokenStream;

/// Makes a function callable from kernels. It stays callable from the host.
#[proc_macro_attribute]
pub fn gpu_device(options: TokenStream, item: TokenStream) -> TokenStream {
    translate::device_item(options.into(), item.into()).into()
}

/// Writes the twins of `core` inside `kernel-runtime`, as its `language` module explains.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn gpu_library(options: TokenStream, item: TokenStream) -> TokenStream {
    translate::library_item(options.into(), item.into()).into()
}

/// Makes a function an entry point that [`launch!`] can run on any backend.
///
/// Its parameters are values, `&[T]` and `&mut [T]`, up to 32 of them, and it returns nothing. It
/// may be generic over types and constants, and it may be `unsafe`.
#[proc_macro_attribute]
pub fn gpu_kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    kernel::kernel_item(options.into(), item.into()).into()
}

/// `launch!(kernel, grid, block, (arguments))` queues a kernel, and returns `Result<()>`.
///
/// The grid and the block are each an integer or a tuple of two or three, and the grid may be
/// `cover(extent)`. The arguments are checked as in a call, with `&Buffer<T>` for `&[T]` and
/// `&mut Buffer<T>` for `&mut [T]`.
///
/// The kernel runs on its buffers' device. One with no buffers runs on `Device::best()`, unless
/// `device = &device` follows the arguments.
#[proc_macro]
pub fn launch(input: TokenStream) -> TokenStream {
    launch::launch(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The `Kernel` handle of a kernel, `kernel!(saxpy)`, or of an instance, `kernel!(shift::<f32>)`.
#[proc_macro]
pub fn kernel(input: TokenStream) -> TokenStream {
    launch::kernel(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
