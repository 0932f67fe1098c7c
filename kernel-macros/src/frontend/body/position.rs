//! Rust positions, for `#line` directives and panics.

use super::Walker;
use proc_macro2::Span;
use std::path::Path;
use std::sync::LazyLock;

/// The path that `file!()` would give, made safe for a line of a template.
pub fn file(span: Span) -> String {
    span.unwrap().file().replace(['\n', '\r'], " ").replace("*/", "* /")
}

/// The folder that the path of `span`'s file starts from, if that path is relative.
pub fn folder(span: Span) -> Option<String> {
    let local = span.unwrap().local_file().filter(|local| local.is_relative())?;
    // A path that `--remap-path-prefix` has changed is meant to be left as it is.
    (local == Path::new(&span.unwrap().file())).then_some(())?;
    static FOLDER: LazyLock<Option<String>> = LazyLock::new(|| {
        // rustc runs macros in its own process, and gives them no other way to learn either.
        let folder = std::env::current_dir().ok()?;
        let arguments: Vec<_> = std::env::args_os().flat_map(|it| it.into_string()).collect();
        let mut remaps = arguments.windows(2).rev().filter_map(|pair| match &pair[0][..] {
            "--remap-path-prefix" => Some(&pair[1][..]),
            _ => pair[1].strip_prefix("--remap-path-prefix="),
        });
        let remapped = remaps.find_map(|remap| {
            let (from, to) = remap.rsplit_once('=')?;
            Some(Path::new(to).join(folder.strip_prefix(from).ok()?))
        });
        remapped.unwrap_or(folder).into_os_string().into_string().ok()
    });
    FOLDER.clone()
}

impl Walker<'_> {
    /// The file of `span`, if a macro has brought it in from another than the function's own.
    fn other_file(&self, span: Span) -> Option<String> {
        Some(file(span)).filter(|file| *file != self.file)
    }

    pub(super) fn line(&self, span: Span) -> String {
        let file = self.other_file(span).map_or_else(String::new, |file| format!(" \"{file}\""));
        format!("#line {}{file}\n", span.unwrap().line())
    }

    /// The file and line, as the compiler's errors give them.
    pub(super) fn place(&self, span: Span) -> String {
        format!("{}:{}", file(span), span.unwrap().line())
    }

    /// The comment that places the expression before it, should that panic.
    pub(super) fn at(&self, span: Span) -> String {
        let file = self.other_file(span).map_or_else(String::new, |file| format!(" {file}"));
        format!("/*{}:{}{file}*/", span.unwrap().line(), span.unwrap().column())
    }
}
