//! How a `println!` on a GPU reaches the host. `cpp/prelude/message.hpp` is the other end.

/// What the threads of a launch that prints share. It lives in device memory, where atomics are fast.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct PrintSink {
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
pub struct PrintHeader {
    /// Twice the site, plus one for standard error. It is zero until the record is whole.
    pub number: u32,
    pub words: u32,
    /// From the [`LaunchTag`](super::LaunchTag).
    pub kernel: u64,
    /// The global x, and the global z and y in 32 bits each.
    pub thread: [u64; 2],
}

/// Where text goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outlet {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}
