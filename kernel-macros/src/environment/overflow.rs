//! Whether the crate that is being compiled has `overflow-checks`. Stable Rust has no `cfg` for
//! that, but a macro runs inside rustc, and so can read its arguments.

use proc_macro2::TokenStream;
use quote::quote;
use std::sync::LazyLock;

/// A constant expression of type `bool`: whether this crate's integer overflow panics.
pub fn overflow_checks() -> TokenStream {
    static SETTING: LazyLock<Option<bool>> = LazyLock::new(|| setting(arguments()));
    match *SETTING {
        Some(is_on) => quote!(#is_on),
        // This is rustc's default, and all that an editor's macro server can go by.
        None => quote!(::core::cfg!(debug_assertions)),
    }
}

fn arguments() -> Vec<String> {
    let mut arguments = Vec::from_iter(std::env::args_os().map(|it| it.to_string_lossy().into()));
    if arguments.is_empty() {
        // musl does not tell a loaded library its program's arguments.
        let line = std::fs::read("/proc/self/cmdline").unwrap_or_default();
        arguments.extend(String::from_utf8_lossy(&line).split('\0').map(String::from));
    }
    arguments
}

/// What the last `-C overflow-checks` says.
fn setting(arguments: Vec<String>) -> Option<bool> {
    let mut arguments = arguments.into_iter().flat_map(expanded);
    let mut is_on = None;
    while let Some(argument) = arguments.next() {
        let option = match argument.as_str() {
            "-C" | "--codegen" => arguments.next(),
            other => other.strip_prefix("-C").or(other.strip_prefix("--codegen=")).map(Into::into),
        };
        let Some(option) = option else { continue };
        let (name, value) = option.split_once('=').unwrap_or((&option, "yes"));
        if matches!(name, "overflow-checks" | "overflow_checks") {
            is_on = Some(matches!(value, "y" | "yes" | "on" | "true"));
        }
    }
    is_on
}

/// `@path` stands for the lines of a file.
fn expanded(argument: String) -> Vec<String> {
    match argument.strip_prefix('@').map(std::fs::read_to_string) {
        Some(Ok(text)) => text.lines().map(String::from).collect(),
        _ => vec![argument],
    }
}

#[cfg(test)]
mod tests {
    fn setting(line: &str) -> Option<bool> {
        super::setting(line.split(' ').map(String::from).collect())
    }

    #[test]
    fn each_spelling_is_read_and_the_last_wins() {
        for (line, expected) in [
            ("rustc -C opt-level=3 -C debug-assertions=on overflow-checks", None),
            ("rustc -C", None),
            ("rustc -C overflow-checks", Some(true)),
            ("rustc -Coverflow-checks=y", Some(true)),
            ("rustc --codegen overflow_checks=true", Some(true)),
            ("rustc --codegen=overflow-checks=off", Some(false)),
            ("rustc -C overflow-checks=on -Coverflow-checks=no -C lto", Some(false)),
        ] {
            assert_eq!(setting(line), expected, "{line}");
        }
    }

    #[test]
    fn a_file_of_arguments_is_read_in_its_place() {
        let path = std::env::temp_dir().join(format!("rustc-arguments-{}", std::process::id()));
        std::fs::write(&path, "-C\r\noverflow-checks=on\n").unwrap();
        let arguments = vec!["-Coverflow-checks=off".into(), format!("@{}", path.display())];
        let found = super::setting(arguments);
        std::fs::remove_file(path).unwrap();
        assert_eq!(found, Some(true));
    }
}
