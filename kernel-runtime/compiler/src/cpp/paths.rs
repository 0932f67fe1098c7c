//! Gives `#line` directives paths that a profiler can open from any folder.

use super::page::escaped;
use std::path::Path;

/// rustc names a workspace's own files from its root, `folder`. A vendor's compiler would put the
/// folder that the program runs in before such a path.
pub(super) fn with_full_paths(text: &str, folder: &str) -> String {
    // Joining nothing adds the separator, unless there is no folder.
    let prefix = escaped(&Path::new(folder).join("").to_string_lossy());
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let quote = line.starts_with("#line ").then(|| line.find('"')).flatten();
        match quote.map(|quote| line.split_at(quote + 1)) {
            Some((start, path)) if !Path::new(path).has_root() => {
                out = out + start + &prefix + path
            }
            _ => out += line,
        }
    }
    out
}
