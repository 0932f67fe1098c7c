//! What the host needs to know of the preprocessor's lines in a source.

/// Its lines, less those that say where its Rust was written.
pub fn without_locations(source: &str) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| !line.trim_start().starts_with("#line "))
}

/// Only a user's own C++ can.
pub fn includes_files(source: &str) -> bool {
    let mut directives = source.lines().filter_map(|line| line.trim().strip_prefix('#'));
    directives.any(|directive| directive.trim_start().starts_with("include"))
}
