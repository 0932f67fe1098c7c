//! How a `println!` on a GPU reaches the host. `prelude/message.hpp` is the other end.

use super::Program;
use super::site::Site;
use crate::printing::Outlet;

/// What the threads of a launch that prints share. It lives in device memory, where atomics are fast.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(crate) struct PrintSink {
    /// How many prints have been tried, and how many words those up to `most_prints` asked for.
    pub prints: u64,
    pub words: u64,
    pub most_prints: u64,
    pub most_words: u64,
    /// The device address of `most_words` zeroed words in mapped host memory.
    pub log: u64,
}

/// Starts each record in the log. The values' words follow it.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct PrintHeader {
    /// Twice the site, plus one for standard error. It is zero until the record is whole.
    pub number: u32,
    pub words: u32,
    /// From the [`LaunchTag`](super::LaunchTag).
    pub kernel: u64,
    /// The global x, and the global z and y in 32 bits each.
    pub thread: [u64; 2],
}

impl Program {
    /// Whether it can print, and so needs a [`PrintSink`].
    #[inline]
    pub fn prints(&self) -> bool {
        self.prints
    }

    /// Decodes a record that this program wrote.
    pub fn printed(&self, header: &PrintHeader, payload: &[u64]) -> Option<(Outlet, String)> {
        let outlet = if header.number % 2 == 1 { Outlet::Stderr } else { Outlet::Stdout };
        let Site { location, message } =
            self.sites.get((header.number / 2).checked_sub(1)? as usize)?;
        let text = message.render(payload, &self.types, &self.texts).unwrap_or_else(|format| {
            let (format, file, line) = (format.trim_end(), location.file, location.line);
            format!("{format} (the host cannot format the values from {file}:{line})\n")
        });
        Some((outlet, text))
    }
}
