//! Finds a pretrained GPT-2, and reads it from Hugging Face's formats.

mod checkpoint;
mod files;
mod text;

pub use checkpoint::Checkpoint;
pub use text::Text;
