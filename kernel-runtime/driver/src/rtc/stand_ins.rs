//! Gets any source path through NVRTC and into the line table.
//!
//! NVRTC escapes the paths that it writes into PTX, and its assembler does not read escapes: a quote
//! ends the path, and a backslash or an accent garbles it. So it is given plain stand-ins of the same
//! length, and the real paths are written over those afterwards.

use std::ops::Range;

const PLAIN: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+~";

/// Each stand-in's real text. A line table holds a path's folder and its file's name apart.
#[derive(Default)]
pub(super) struct StandIns(Vec<(Vec<u8>, Vec<u8>)>);

impl StandIns {
    /// The source with a stand-in for the path in each `#line`.
    pub fn put_into(&mut self, source: &str) -> String {
        let mut plain = String::with_capacity(source.len());
        for line in source.split_inclusive('\n') {
            let parts = line.starts_with("#line ").then(|| line.split_once('"')).flatten();
            match parts.and_then(|(start, rest)| Some((start, rest.rsplit_once('"')?))) {
                Some((start, (path, end))) => {
                    plain.extend([start, "\"", &self.for_path(&unescaped(path)), "\"", end]);
                }
                None => plain += line,
            }
        }
        plain
    }

    fn for_path(&mut self, path: &str) -> String {
        // NVRTC would put the working folder first, which may need a stand-in too.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let parts = path.rsplitn(2, '/').map(|real| {
            let plain = real.bytes().map(|byte| match byte {
                b' '..=b'~' if !b"\"\\?".contains(&byte) => byte,
                _ => PLAIN[usize::from(byte) % PLAIN.len()],
            });
            let plain: String = plain.map(char::from).collect();
            let pair = (plain.clone().into(), real.into());
            if plain != real && !self.0.contains(&pair) {
                self.0.push(pair);
            }
            plain
        });
        let mut parts: Vec<_> = parts.collect();
        parts.reverse();
        parts.join("/")
    }

    /// Writes the real paths into a cubin. PTX keeps the stand-ins, for the driver's assembler.
    pub fn take_out_of(&self, code: &mut [u8]) {
        for table in line_tables(code).unwrap_or_default() {
            let Some(table) = code.get_mut(table) else { continue };
            for text in table.split_mut(|&byte| byte == 0) {
                // A string ends in a zero, but numbers may come straight before it.
                let found = self.0.iter().filter(|(plain, _)| text.ends_with(plain));
                if let Some((_, real)) = found.max_by_key(|(plain, _)| plain.len()) {
                    let start = text.len() - real.len();
                    text[start..].copy_from_slice(real);
                }
            }
        }
    }
}

/// The text of a C++ string literal that the emitter wrote.
fn unescaped(mut literal: &str) -> String {
    let mut text = String::new();
    while let Some((before, escape)) = literal.split_once('\\') {
        text += before;
        let octal = escape.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let mut rest = escape.chars();
        text.extend(octal.map(char::from).or_else(|| rest.next()));
        literal = if octal.is_some() { &escape[3..] } else { rest.as_str() };
    }
    text + literal
}

/// Where the line tables are in a 64-bit, little-endian ELF file.
fn line_tables(elf: &[u8]) -> Option<Vec<Range<usize>>> {
    elf.starts_with(b"\x7fELF").then_some(())?;
    let number = |at: usize, bytes: usize| {
        let bytes = elf.get(at..)?.get(..bytes)?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let (first, size, count) = (number(0x28, 8)?, number(0x3a, 2)?, number(0x3c, 2)?);
    let names = number(first + number(0x3e, 2)? * size + 0x18, 8)?;
    let mut tables = Vec::new();
    for header in (0..count).map(|index| first + index * size) {
        let name =
            std::ffi::CStr::from_bytes_until_nul(elf.get(names + number(header, 4)?..)?).ok()?;
        if name.to_bytes().ends_with(b".debug_line") {
            let start = number(header + 0x18, 8)?;
            tables.push(start..start + number(header + 0x20, 8)?);
        }
    }
    Some(tables)
}
