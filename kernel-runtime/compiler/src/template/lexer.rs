//! Splits a template into tokens.

use super::{HoleId, Location};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Word(&'static str),
    Number(&'static str),
    Symbol(&'static str),
    Hole(HoleId),
    Builtin(&'static str),
    Line(Location),
    Position(Location),
    End,
}

/// Longest first, so that `<<=` is never read as `<`.
const SYMBOLS: &[&str] = &[
    "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "::",
];

pub(super) fn tokens(mut text: &'static str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    // A position with no file is in the one that the first directive names.
    let mut own_file = None;
    loop {
        text = text.trim_ascii_start();
        let token;
        (token, text) = if text.is_empty() {
            return Some(tokens);
        } else if let Some(rest) = text.strip_prefix("#line ") {
            let (directive, rest) = rest.split_once('\n')?;
            let (line, file) = match directive.split_once(' ') {
                Some((line, quoted)) => (line, quoted.strip_prefix('"')?.strip_suffix('"')?),
                None => (directive, own_file?),
            };
            own_file.get_or_insert(file);
            (Token::Line(Location { file, line: line.parse().ok()?, column: 1 }), rest)
        } else if let Some(rest) = text.strip_prefix("/*") {
            let (position, rest) = rest.split_once("*/")?;
            let (position, file) = position.split_once(' ').unwrap_or((position, own_file?));
            let (line, column) = position.split_once(':')?;
            let (line, column) = (line.parse().ok()?, column.parse().ok()?);
            (Token::Position(Location { file, line, column }), rest)
        } else if let Some(rest) = text.strip_prefix('$') {
            let (word, rest) = split_word(rest);
            (word.parse().map_or(Token::Builtin(word), Token::Hole), rest)
        } else if starts_number(text) && tokens.last() != Some(&Token::Symbol(".")) {
            let end = text.find([' ', ',', ')', ';', ']', '}']).unwrap_or(text.len());
            (Token::Number(&text[..end]), &text[end..])
        } else if text.starts_with(in_word) {
            let (word, rest) = split_word(text);
            (Token::Word(word), rest)
        } else {
            let long = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
            let (symbol, rest) = text.split_at(long.map_or(1, |symbol| symbol.len()));
            (Token::Symbol(symbol), rest)
        };
        tokens.push(token);
    }
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('-').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !in_word(c)).unwrap_or(text.len()))
}
