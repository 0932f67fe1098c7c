//! Environment variables, read as people type them.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The path in a variable, less any spaces and quotes around it. A blank variable is unset.
pub fn path(variable: &str) -> Option<PathBuf> {
    let value = env::var_os(variable)?;
    let path = value.to_str().map_or(Path::new(&value), |text| bare(text).as_ref());
    // Only a shell expands this, and service files and `.env` files have none.
    if let (Ok(below), Some(home)) = (path.strip_prefix("~"), env::var_os("HOME")) {
        return Some(Path::new(&home).join(below));
    }
    (!path.as_os_str().is_empty()).then(|| path.to_owned())
}

/// The text in a variable, in the same way.
pub fn text(variable: &str) -> Option<String> {
    let text = bare(&env::var_os(variable)?.to_string_lossy()).to_owned();
    (!text.is_empty()).then_some(text)
}

/// Whether a value says on or off, if it says either.
pub fn switch(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "on" | "yes" | "true" => Some(true),
        "0" | "off" | "no" | "false" | "none" | "disable" | "disabled" => Some(false),
        _ => None,
    }
}

/// Tells of a setting that cannot be followed, where that is no reason to fail a call.
pub fn warn(message: &str) {
    // `eprintln!` would panic if stderr were closed.
    drop(std::io::stderr().write_all(format!("warning: {message}\n").as_bytes()));
}

fn bare(text: &str) -> &str {
    let text = text.trim();
    let within = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    within('\'').unwrap_or(text.trim_matches('"'))
}
