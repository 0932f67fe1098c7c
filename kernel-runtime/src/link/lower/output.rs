//! The lines of a function's body, and their layout as text.

use crate::link::template::Location;
use std::fmt::Write;

pub(super) type VariableId = usize;

pub(super) struct Variable {
    pub name: String,
    pub cpp_type: String,
    /// Rust can extend a temporary's life past the C++ block that makes it.
    pub is_temporary: bool,
    /// Whether something has borrowed it, or assigned to it.
    pub addressed: bool,
    /// Whether it is declared at the top of the function.
    pub hoisted: bool,
}

pub(super) enum Line {
    Text(String),
    Declare(VariableId, Option<String>),
}

pub(super) struct Output {
    /// The Rust position that new lines belong to.
    pub location: Location,
    pub variables: Vec<Variable>,
    lines: Vec<(Location, Line)>,
}

impl Output {
    pub fn new(location: Location) -> Self {
        Self { location, variables: Vec::new(), lines: Vec::new() }
    }

    /// A position that lines can be inserted at later.
    pub fn mark(&self) -> usize {
        self.lines.len()
    }

    pub fn insert(&mut self, mark: usize, line: Line) {
        self.lines.insert(mark, (self.location, line));
    }

    pub fn push(&mut self, line: Line) {
        self.insert(self.mark(), line);
    }

    pub fn line(&mut self, text: impl Into<String>) {
        self.push(Line::Text(text.into()));
    }

    /// Puts `prefix` before the text of the line at `mark`.
    pub fn prefix(&mut self, mark: usize, prefix: &str) {
        if let Some((_, Line::Text(text))) = self.lines.get_mut(mark) {
            text.insert_str(0, prefix);
        }
    }

    /// Takes the last line back, if it starts with `prefix` and came after the mark `since`. Others
    /// may hold marks up to that one.
    pub fn retract(&mut self, since: usize, prefix: &str) {
        if self.mark() > since {
            self.lines
                .pop_if(|(_, line)| matches!(line, Line::Text(text) if text.starts_with(prefix)));
        }
    }

    /// Moves a variable's declaration to the top of the function. A parameter is there already.
    pub fn outlive_block(&mut self, id: VariableId) {
        let declares =
            |(_, line): &(Location, Line)| matches!(line, Line::Declare(other, _) if *other == id);
        self.variables[id].hoisted |= self.lines.iter().any(declares);
    }

    /// A variable with no declaration yet. Temporaries have no name of their own.
    pub fn variable(&mut self, name: Option<&str>, cpp_type: String) -> VariableId {
        let id = self.variables.len();
        self.variables.push(Variable {
            name: name.map_or_else(|| format!("t{id}"), String::from),
            cpp_type,
            is_temporary: name.is_none(),
            addressed: false,
            hoisted: false,
        });
        id
    }

    /// The function's text, with a `#line` wherever counting lines would give the wrong one.
    pub fn render(&self, start: Location, header: &str, prologue: &[String]) -> String {
        let mut page = Page { text: "\n".into(), next: Location::default(), depth: 0 };
        page.line(start, &format!("{header} {{"));
        for line in prologue {
            page.line(start, line);
        }
        let is_hoisted = |v: &Variable| v.hoisted || v.is_temporary && v.addressed;
        for variable in self.variables.iter().filter(|variable| is_hoisted(variable)) {
            page.line(start, &format!("{} {};", variable.cpp_type, variable.name));
        }
        for (location, line) in &self.lines {
            match line {
                Line::Text(text) => page.line(*location, text),
                Line::Declare(id, value) => {
                    let variable @ Variable { name, cpp_type, .. } = &self.variables[*id];
                    let text = match (is_hoisted(variable), value) {
                        (true, None) => continue,
                        (true, Some(value)) => format!("{name} = {value};"),
                        (false, None) => format!("{cpp_type} {name};"),
                        (false, Some(value)) => format!("{cpp_type} {name} = {value};"),
                    };
                    page.line(*location, &text);
                }
            }
        }
        page.line(start, "}");
        page.text
    }
}

struct Page {
    text: String,
    /// The position that the compiler will give the next line.
    next: Location,
    depth: usize,
}

impl Page {
    fn line(&mut self, at: Location, text: &str) {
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
        _ = writeln!(self.text, "{:indent$}{text}", "", indent = 2 * self.depth);
        self.depth += usize::from(text.ends_with('{'));
        self.next.line += 1;
    }
}

/// Text as the inside of a C++ string literal.
pub(in crate::link) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '?' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
