//! Copies of the library that differ from it, for tests of how libraries are found.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::library::add_builtins;
use crate::settings::{FILE_HEADER, file_beside};
use crate::{Setting, Vendor, library_path};

/// A copy of the shared library, with state and settings of its own.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LibraryCopy {
    missing: Vec<String>,
    settings: String,
    compiler_version: Option<String>,
    lacks_builtins: bool,
}

impl LibraryCopy {
    /// An exact copy.
    pub fn new() -> Self {
        Self::default()
    }

    /// Leaves out a symbol, as an older library would.
    pub fn without(mut self, symbol: &str) -> Self {
        self.missing.push(symbol.to_owned());
        self
    }

    /// Leaves out the builtins library that NVRTC needs beside it.
    pub fn without_builtins(self) -> Self {
        Self { lacks_builtins: true, ..self }
    }

    /// Fixes a setting for this copy alone, whatever the environment says.
    pub fn set(mut self, setting: Setting, value: impl Display) -> Self {
        if setting == Setting::CompilerVersion {
            self.compiler_version = Some(value.to_string());
        }
        self.settings += &format!("{}={value}\n", setting.variable());
        self
    }

    /// Writes the copy, makes its folder if need be, and returns its path.
    pub fn write(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        let mut bytes = fs::read(library_path()).expect("the emulator can be read");
        for symbol in &self.missing {
            // The dynamic symbols' names come first in the file. A changed one is not found.
            let name = format!("\0{symbol}\0");
            let at = bytes.windows(name.len()).position(|window| window == name.as_bytes());
            bytes[at.unwrap_or_else(|| panic!("the emulator has no symbol {symbol}")) + 1] = b'_';
        }
        fs::create_dir_all(path.parent().expect("a file's path"))
            .and_then(|()| fs::write(path, bytes))
            .and_then(|()| fs::write(file_beside(path), [FILE_HEADER, &self.settings].concat()))
            .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
        if !self.lacks_builtins {
            let default = Setting::CompilerVersion.default(Vendor::Cuda);
            add_builtins(path, self.compiler_version.as_deref().unwrap_or(default));
        }
        path.to_owned()
    }
}
