//! The macros of `kernel-runtime`. Depend on that crate, which re-exports them.
//!
//! Layers, lowest first: `syntax`, `environment`, `input`, `known`, `frontend`, `cpu_split`, `host`,
//! `kernel`.
//!
//! | module | job |
//! | --- | --- |
//! | `syntax` | questions about Rust as it is written; scopes; errors |
//! | `environment` | what the user's manifest and rustc's arguments say |
//! | `input` | prepares tokens for parsing: `cfg`, `macro_rules!` fragments, depth |
//! | `known` | what a name says about an item of `core` or of the runtime |
//! | `frontend` | a function's template, probe and twin; `#[gpu_device]` |
//! | `cpu_split` | the copy of a kernel that is cut at barriers |
//! | `host` | `launch!`, `tune!` and the other macros for host code |
//! | `kernel` | `#[gpu_kernel]`: the host function, the metadata and the CPU's entry |
//!
//! A *template* is a function's body as C++ text with holes. Its *twin* is a function with the same
//! signature, which holds the *probe*: a dead copy of the body from which rustc infers what fills each
//! hole. *The compiler* is the runtime's, which turns templates into C++, and never means rustc.

mod cpu_split;
mod environment;
mod frontend;
mod host;
mod input;
mod kernel;
mod known;
mod syntax;

use environment::for_this_crate;
use proc_macro::TokenStream;
use quote::quote;

/// Makes a `fn`, `struct`, `enum`, `impl`, `trait` or inline `mod` usable in kernels. It stays usable
/// on the host. The attribute goes above any `#[derive]`, and constants need no mark.
#[proc_macro_attribute]
pub fn gpu_device(options: TokenStream, item: TokenStream) -> TokenStream {
    let attribute = quote!(#[::kernel_runtime::gpu_device]);
    for_this_crate(input::prepared(&attribute, item.into(), |item| {
        frontend::device_item(options.into(), item)
    }))
}

/// Makes an `unsafe fn` a helper whose body on a GPU is inline PTX, CUDA C++ or HIP.
///
/// The options are `ptx = "…"`, `cuda = "…"`, `hip = "…"` and `min_sm = 80`. A body in Rust, if there
/// is one, runs wherever none of them applies.
#[proc_macro_attribute]
pub fn gpu_native(options: TokenStream, item: TokenStream) -> TokenStream {
    let options = plain(options);
    let attribute = quote!(#[::kernel_runtime::gpu_native(#options)]);
    for_this_crate(input::prepared(&attribute, item.into(), |item| {
        frontend::native_item(options, item)
    }))
}

/// Writes the twins of `core` inside `kernel-runtime`, as its `language` module explains.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn gpu_library(options: TokenStream, item: TokenStream) -> TokenStream {
    frontend::library_item(options.into(), item.into()).into()
}

/// A constant: whether integer overflow panics in the crate that uses this.
#[doc(hidden)]
#[proc_macro]
pub fn overflow_checks(_: TokenStream) -> TokenStream {
    environment::overflow_checks().into()
}

/// Continues `#[gpu_device]`'s search for unmarked methods that hide a trait's.
#[doc(hidden)]
#[proc_macro]
pub fn hiding(input: TokenStream) -> TokenStream {
    finish(frontend::resume_hiding(input.into()))
}

/// Makes a function an entry point that [`launch!`] can run on any backend.
///
/// Its parameters are values, `&[T]`, `&mut [T]`, views, structs of slices and `Option`s of these,
/// up to 32 of them, and it returns nothing. It may be generic over types and constants, and it may be `unsafe`.
///
/// | option | meaning |
/// | --- | --- |
/// | `fuse` | a GPU may fuse `a * b + c`, in the kernel and its helpers |
/// | `fast_math` | a GPU may also flush subnormals, and approximate division and functions of `f32` |
/// | `max_threads = 256` | the largest block, which frees registers. A larger launch is an error |
/// | `min_blocks = 2` | how many such blocks should fit on one NVIDIA multiprocessor |
///
/// `#[specialize]` on a parameter makes its value, or its length or shape, a constant in the code that
/// a GPU runs. A value that keeps changing goes back to being an ordinary parameter.
#[proc_macro_attribute]
pub fn gpu_kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    let options = plain(options);
    let attribute = quote!(#[::kernel_runtime::gpu_kernel(#options)]);
    for_this_crate(input::prepared(&attribute, item.into(), |item| {
        kernel::kernel_item(options, item)
    }))
}

/// `launch!(kernel, grid, block, (arguments))` queues a kernel, and returns `Result<()>`.
///
/// The grid and the block are each an integer or a tuple of two or three, and the grid may be
/// `cover(extent)`, with which the block may be `auto_block()`.
/// The arguments are checked as in a call, with `&Buffer<T>` for `&[T]` and
/// `&mut Buffer<T>` for `&mut [T]`, or parts of them. The same goes for a struct literal's fields.
///
/// The kernel runs on its buffers' device. One with no buffers runs on `Device::best()`, unless
/// `device = &device` follows the arguments. `stream = &stream` there queues it on that stream, and
/// `shared_bytes = n` sizes its `shared!([T])`.
#[proc_macro]
pub fn launch(input: TokenStream) -> TokenStream {
    finish(host::launch(plain(input), "launch"))
}

/// Takes what [`launch!`] does, runs nothing, and gives the `Variant` that a GPU would run for it.
///
/// It needs no GPU: the buffers may be the CPU's.
#[proc_macro]
pub fn variant(input: TokenStream) -> TokenStream {
    finish(host::launch(plain(input), "variant"))
}

/// `tune!(&device, size, clauses => body)` runs `body` once with the fastest choice of values, and
/// returns `Result<Tuned>`.
///
/// | clause | meaning |
/// | --- | --- |
/// | `block in [64, 256]` | tries each value. It takes any pattern and iterable, as `for` does |
/// | `const TILE in [8, 16]` | the same for a `usize` constant. `const TILE: u32` gives another type |
/// | `const (M, N) in [(64, 64), (128, 32)]` | constants that go together |
/// | `if n % TILE == 0` | leaves out the choices for which it is false. It is tested on every call |
///
/// The body queues launches, fills and copies, and gives `Result<()>`. The first call for a device
/// and a size runs it many times, with its writes going to copies of the buffers, so it must not
/// change the host's own state. The choice is then remembered, on disk too.
#[proc_macro]
pub fn tune(input: TokenStream) -> TokenStream {
    finish(host::tune(plain(input)))
}

/// Fills a struct of slices from buffers ahead of a launch, as in
/// `let mesh = lend!(Mesh { points: &buffer, scale: 2.0 });`. The result is a `Lent<Mesh>`.
#[proc_macro]
pub fn lend(input: TokenStream) -> TokenStream {
    finish(host::lend(plain(input)))
}

/// The `Kernel` handle of a kernel, `kernel!(saxpy)`, or of an instance, `kernel!(shift::<f32>)`.
#[proc_macro]
pub fn kernel(input: TokenStream) -> TokenStream {
    finish(host::kernel(plain(input)))
}

/// Implements `bytemuck`'s `Pod` and `Zeroable` for a struct, so that buffers can hold it.
///
/// The struct is `#[repr(C)]` and `Copy`, its fields are `Pod`, and it has no padding. If it is
/// generic, its fields are all of one type.
#[proc_macro_derive(Pod)]
pub fn pod(item: TokenStream) -> TokenStream {
    finish(host::derive_pod(plain(item)))
}

fn plain(input: TokenStream) -> proc_macro2::TokenStream {
    input::made_plain(input.into())
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    for_this_crate(expansion.unwrap_or_else(syn::Error::into_compile_error))
}
