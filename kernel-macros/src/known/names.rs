//! What a name alone says about the thing that it names.

use super::numeric_methods;
use crate::environment::is_runtime;
use crate::syntax::{is_capitalised, last, listed, qualifier};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Path, PathArguments};

/// The traits of `core` that have a twin trait, whose name has `Twin` on the end.
const TWINNED_TRAITS: &str = "Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr Neg Not AddAssign \
    SubAssign MulAssign DivAssign RemAssign BitAndAssign BitOrAssign BitXorAssign ShlAssign \
    ShrAssign Index IndexMut PartialEq PartialOrd Ord Default From Into TryFrom TryInto AsRef AsMut \
    Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Sum Product \
    SliceIndex RangeBounds";

/// Those of them that a probe calls through a trait whose name has `Call` on the end.
pub const CONVERSIONS: &str = "From Into TryFrom TryInto";

/// Traits of other crates that need no twin, or whose methods only the host calls.
const HOST_TRAITS: &str = "Clone Copy Eq Send Sync Unpin Debug Display Hash Error FromStr Binary \
    LowerHex UpperHex FusedIterator Pod Zeroable NoUninit AnyBitPattern Serialize Deserialize \
    Hasher FromIterator Extend Borrow BorrowMut";

/// The free functions of `core` that have a twin, which is found by name alone.
const CORE_FUNCTIONS: &str = "swap replace take drop forget size_of align_of size_of_val align_of_val \
    select_unpredictable cold_path min max \
    min_by max_by min_by_key max_by_key identity from_fn from_ref from_mut zip once once_with empty \
    repeat repeat_n repeat_with successors chain black_box spin_loop from_u32 from_digit";

/// Those that are found only with their module, as `module_name`, since another has the same name.
const QUALIFIED_FUNCTIONS: &str = "iter_from_fn array_repeat slice_from_ref slice_from_mut ptr_from_ref \
    ptr_from_mut ptr_eq ptr_null ptr_null_mut ptr_slice_from_raw_parts ptr_slice_from_raw_parts_mut";

/// Likewise, but `unsafe`, so that they implement no `Fn` trait to be checked through.
const UNSAFE_FUNCTIONS: &str = "ptr_read ptr_write ptr_read_unaligned ptr_write_unaligned \
    ptr_read_volatile ptr_write_volatile ptr_write_bytes ptr_copy ptr_copy_nonoverlapping ptr_swap \
    ptr_swap_nonoverlapping ptr_replace slice_from_raw_parts slice_from_raw_parts_mut mem_transmute \
    mem_zeroed hint_unreachable_unchecked hint_assert_unchecked";

/// The prelude's functions for GPU code.
const PRELUDE_FUNCTIONS: &str = "thread_idx global_idx block_idx block_dim grid_dim grid_stride \
    sync_threads sync_threads_all sync_threads_any sync_threads_count fence_block fence_device \
    fence_system dot4_i8 dot4_u8";

/// Twins that every probe has in scope, but that stand for no method. Users' twins avoid the names.
const TWINS_ONLY: &str =
    "indexed is_spent next_unless_spent can_leap leap is_spent_at_back next_back_unless_spent";

pub const PRIMITIVES: &str =
    "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char str";

/// The `half` crate's types, whose names look like those of modules.
const HALVES: &str = "f16 bf16";

pub fn is_twin_only(method: &Ident) -> bool {
    listed(TWINS_ONLY, method)
}

pub fn twin_name(name: &Ident, is_library: bool) -> Ident {
    let prefix = if !is_library && is_twin_only(name) { "own_" } else { "" };
    format_ident!("{prefix}{}_on_gpu", name.unraw(), span = name.span())
}

/// The module that expansions refer to, with errors in what follows reported at `span`.
pub fn private(span: Span) -> TokenStream {
    quote_spanned!(span=> ::kernel_runtime::__private)
}

/// Whether a path leads into that module, and not into another crate's of the same name.
pub fn is_private(path: &Path) -> bool {
    let words = Vec::from_iter(path.segments.iter().map(|segment| &segment.ident).take(2));
    path.leading_colon.is_some()
        && matches!(words[..], [root, module] if is_runtime(root) && module == "__private")
}

pub fn is_in_prelude(function: &Ident) -> bool {
    listed(PRELUDE_FUNCTIONS, function)
}

pub fn is_primitive(name: &impl ToString) -> bool {
    listed(PRIMITIVES, name)
}

pub fn is_type(name: &Ident) -> bool {
    is_capitalised(name) || is_primitive(name) || listed(HALVES, name)
}

pub fn is_host_trait(path: &Path) -> bool {
    listed(HOST_TRAITS, last(path))
}

/// `MulTwin<f32>` for `Mul<f32, Output = Self>`.
pub fn twin_trait(path: &Path) -> Option<Path> {
    let segment = path.segments.last()?;
    let name = match &segment.ident {
        name if name == "Eq" => "PartialEq".into(),
        name if listed(TWINNED_TRAITS, name) => name.to_string(),
        _ => return None,
    };
    let mut arguments = segment.arguments.clone();
    if let PathArguments::AngleBracketed(list) = &mut arguments {
        let is_type = |argument: &_| matches!(argument, syn::GenericArgument::Type(_));
        list.args = std::mem::take(&mut list.args).into_iter().filter(is_type).collect();
    }
    let span = segment.ident.span();
    let (private, name) = (private(span), format_ident!("{name}Twin", span = span));
    Some(syn::parse_quote!(#private::traits::#name #arguments))
}

/// The trait through which a probe calls `Trait::function`. That of a conversion steers no inference.
pub fn called_trait(path: &Path) -> Option<Path> {
    let (mut twin, name) = (twin_trait(path)?, last(path));
    if listed(CONVERSIONS, name) {
        twin.segments.last_mut()?.ident = format_ident!("{name}Call", span = name.span());
    }
    Some(twin)
}

/// The type whose `on_gpu` serves when `path` names a function that brings no twin of its own, and
/// whether it is a guess that the compiler can check.
pub fn fallback_twin(path: &Path) -> (TokenStream, bool) {
    let name = last(path);
    let private = private(name.span());
    match qualified(path) {
        Some(name) if listed(UNSAFE_FUNCTIONS, &name) => {
            (quote!(#private::functions::#name), false)
        }
        Some(name) if listed(QUALIFIED_FUNCTIONS, &name) => {
            (quote!(#private::functions::#name), true)
        }
        _ if listed(CORE_FUNCTIONS, name) => (quote!(#private::functions::#name), true),
        _ => (quote!(#private::probe::UnmarkedFunction), false),
    }
}

/// The unsafe function of `core`'s that [`fallback_twin`] takes a path for, if any.
pub fn unsafe_function_of_core(path: &Path) -> Option<TokenStream> {
    let (module, name) = (qualifier(path)?, last(path));
    listed(UNSAFE_FUNCTIONS, &qualified(path)?).then(|| quote!(::core::#module::#name))
}

/// `ptr_read` for `ptr::read`.
fn qualified(path: &Path) -> Option<Ident> {
    let (module, name) = (qualifier(path)?, last(path));
    (module != "$crate").then(|| format_ident!("{module}_{name}", span = name.span()))
}

/// The library's trait that holds the twin of `primitive::method`, if that is an inherent method.
pub fn numeric_twins(primitive: &Ident, method: &Ident) -> Option<Ident> {
    let name = match primitive {
        half if listed(HALVES, half) => "half".into(),
        _ => listed(PRIMITIVES, primitive).then(|| primitive.to_string())?,
    };
    let class = numeric_methods::CLASSES.iter().find(|class| {
        class.types.split(' ').any(|start| name.starts_with(start)) && listed(class.methods, method)
    })?;
    Some(format_ident!("{}Twins", class.name, span = method.span()))
}

pub fn is_numeric_method(method: &Ident) -> bool {
    numeric_methods::CLASSES.iter().any(|class| listed(class.methods, method))
}

/// The part of a name that any C++ compiler takes. The caller makes it unique.
pub fn ascii(name: &Ident) -> String {
    let name = name.unraw().to_string();
    let words: Vec<&str> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("v{name}") }
}

/// Twins repeat the user's code in odd forms, and the real function reports its own lints.
pub fn allow_lints() -> TokenStream {
    quote! {
        #[allow(warnings, unused, nonstandard_style, deprecated, overflowing_literals, missing_docs)]
        #[allow(trivial_casts, trivial_numeric_casts, unused_results, unused_qualifications, unreachable_pub)]
        #[allow(elided_lifetimes_in_paths, single_use_lifetimes, unsafe_op_in_unsafe_fn, let_underscore_drop)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
    }
}
