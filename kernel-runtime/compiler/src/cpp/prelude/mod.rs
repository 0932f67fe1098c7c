//! The C++ that generated code builds on.
//!
//! A line `//> name…` in a prelude file opens a section that defines those names. A kernel gets only
//! the sections that it mentions, because the compilers charge for every line that they parse.

use crate::listing::Listing;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Which vendor's prelude a source text starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Cuda,
    Hip,
}

const COMMON: &[&str] = &[
    include_str!("common.hpp"),
    include_str!("arithmetic.hpp"),
    include_str!("atomic.hpp"),
    include_str!("warp.hpp"),
    include_str!("bits.hpp"),
    include_str!("half.hpp"),
    include_str!("math.hpp"),
    include_str!("memory.hpp"),
    include_str!("message.hpp"),
    include_str!("tuning.hpp"),
    include_str!("block.hpp"),
    include_str!("matrix.hpp"),
];

const CUDA_FILES: &[&str] = &[
    include_str!("cuda.hpp"),
    include_str!("cuda/atomic.hpp"),
    include_str!("cuda/half.hpp"),
    include_str!("cuda/tuning.hpp"),
    include_str!("cuda/warp.hpp"),
    include_str!("cuda/block.hpp"),
];

const HIP_FILES: &[&str] = &[
    include_str!("hip.hpp"),
    include_str!("hip/atomic.hpp"),
    include_str!("hip/division.hpp"),
    include_str!("hip/half.hpp"),
    include_str!("hip/tuning.hpp"),
    include_str!("hip/warp.hpp"),
    include_str!("hip/block.hpp"),
];

static CUDA: LazyLock<Prelude> = LazyLock::new(|| Prelude::new(CUDA_FILES));
static HIP: LazyLock<Prelude> = LazyLock::new(|| Prelude::new(HIP_FILES));

/// The part of the prelude that `text` needs.
pub fn for_text(dialect: Dialect, text: &str) -> String {
    let prelude = match dialect {
        Dialect::Cuda => &CUDA,
        Dialect::Hip => &HIP,
    };
    let mut out = prelude.always.clone();
    prelude.add_needs(text, &mut vec![false; prelude.sections.len()], &mut out);
    out + "\n"
}

#[derive(Default)]
struct Prelude {
    always: String,
    sections: Vec<String>,
    section_of: FxHashMap<&'static str, usize>,
    /// The few ways in which those names start, which spares hashing nearly every other word.
    starts: Vec<[u8; 2]>,
}

impl Prelude {
    fn new(vendor: &[&'static str]) -> Self {
        let mut prelude = Self::default();
        for file in vendor.iter().chain(COMMON) {
            let mut text = &mut prelude.always;
            for line in file.lines() {
                if let Some(names) = line.strip_prefix("//>") {
                    let section = prelude.sections.len();
                    for name in names.split_whitespace() {
                        let other = prelude.section_of.insert(name, section);
                        if let Some(start) = name.as_bytes().first_chunk()
                            && !prelude.starts.contains(start)
                        {
                            prelude.starts.push(*start);
                        }
                        debug_assert!(
                            other.is_none(),
                            "two sections of the prelude define `{name}`"
                        );
                    }
                    text = prelude.sections.push_mut(String::new());
                } else if !line.is_empty() && !line.trim_start().starts_with("//") {
                    text.push_str(line);
                    text.push('\n');
                }
            }
        }
        prelude
    }

    fn add_needs(&self, text: &str, added: &mut [bool], out: &mut String) {
        let code = super::directives::without_locations(text);
        let ends_word =
            |&byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_';
        let may_be_name =
            |word: &&[u8]| word.first_chunk().is_some_and(|it| self.starts.contains(it));
        for word in code.flat(|line| line.as_bytes().split(ends_word)).filter(may_be_name) {
            if let Ok(word) = str::from_utf8(word)
                && let Some(&section) = self.section_of.get(word)
                && !std::mem::replace(&mut added[section], true)
            {
                self.add_needs(&self.sections[section], added, out);
                *out += &self.sections[section];
            }
        }
    }
}
