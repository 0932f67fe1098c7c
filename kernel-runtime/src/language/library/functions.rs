//! The twins of `core`'s free functions, which the macros find by name.
