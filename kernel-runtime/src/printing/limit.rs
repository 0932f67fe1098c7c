//! How much one launch may print.

use kernel_support::setting;
use once_cell::sync::Lazy;

pub(super) const VARIABLE: &str = "GPU_KERNEL_PRINT_LIMIT";
const DEFAULT_PRINTS: u64 = 1 << 16;
/// Its room is 1 GiB, which a GPU pins in the host's memory.
const MOST_PRINTS: u64 = 1 << 23;
const BYTES_PER_PRINT: u64 = 128;

#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub prints: u64,
    /// The room for the text, and as much again for the values on their way from a GPU.
    pub bytes: usize,
}

impl Limit {
    /// What the environment asks for. A setting that is only about output stops no launch.
    pub fn get() -> Self {
        static PRINTS: Lazy<u64> = Lazy::new(|| {
            let Some(text) = setting::text(VARIABLE) else { return DEFAULT_PRINTS };
            let number = text.replace(['_', ',', ' '], "").parse().ok();
            number.filter(|&number| number <= MOST_PRINTS).unwrap_or_else(|| {
                setting::warn(&format!(
                    "{VARIABLE} is {text:?}, so a launch may print {DEFAULT_PRINTS} times: set it \
                     to a whole number up to {MOST_PRINTS}, or unset it"
                ));
                DEFAULT_PRINTS
            })
        });
        Self { prints: *PRINTS, bytes: (PRINTS.max(DEFAULT_PRINTS) * BYTES_PER_PRINT) as usize }
    }
}
