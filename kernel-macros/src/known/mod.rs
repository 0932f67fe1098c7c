//! What the macros know, by name alone, of the items of `core` and of the runtime.

pub mod names;
pub mod numeric_methods;
pub mod passing;
