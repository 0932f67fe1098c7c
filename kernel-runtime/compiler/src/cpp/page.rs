//! Lays lines of C++ out, with a `#line` wherever counting lines would give the wrong one.

use crate::listing::Listing;
use crate::template::Location;
use std::fmt::Write;

/// With no limit, the text would grow with the square of its nesting.
const DEEPEST_INDENT: usize = 24;

pub struct Page {
    pub text: String,
    /// The position that the compiler will give the next line.
    next: Location,
    depth: usize,
}

impl Page {
    pub fn new() -> Self {
        Self { text: "\n".into(), next: Location::default(), depth: 0 }
    }

    /// A function that belongs to one line of Rust.
    pub fn function(at: Location, header: &str, lines: &[String]) -> String {
        let mut page = Self::new();
        page.line(at, &format!("{header} {{"));
        lines.iter().each(|line| page.line(at, line));
        page.line(at, "}");
        page.text
    }

    /// Puts a statement at the very start of the function that has been written.
    pub fn open_with(&mut self, statement: &str) {
        if let Some((head, body)) = self.text.split_once("{\n") {
            self.text = format!("{head}{{ {statement}\n{body}");
        }
    }

    pub fn line(&mut self, at: Location, text: &str) {
        let closes = text.starts_with('}');
        if !closes && text != "{" && (at.file, at.line) != (self.next.file, self.next.line) {
            _ = write!(self.text, "#line {}", at.line.max(1));
            if at.file != self.next.file {
                _ = write!(self.text, " \"{}\"", escaped(at.file));
            }
            self.text.push('\n');
            self.next = at;
        }
        self.depth = self.depth.saturating_sub(usize::from(closes));
        _ = writeln!(
            self.text,
            "{:indent$}{text}",
            "",
            indent = 2 * self.depth.min(DEEPEST_INDENT)
        );
        self.depth += usize::from(text.ends_with('{'));
        self.next.line += 1;
    }
}

/// Text as the inside of a C++ string literal.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '?' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).joined("")
}
