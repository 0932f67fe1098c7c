//! Turns text into tokens, and tokens into text as they arrive.

use crate::checkpoint::DAMAGED;
use anyhow::{Context, Error, Result};
use std::io::Write;
use tokenizers::{DecodeOptions, EncodeOptions, Tokenizer};

/// A model's tokenizer.
pub struct Text(Tokenizer);

impl Text {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        tokenizers::from_bytes(bytes).map(Self).map_err(Error::from_boxed).context(DAMAGED)
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let encodings = self.0.encode(text, &EncodeOptions::default()).wait();
        Ok(encodings.map_err(Error::from_boxed)?[0].ids().to_vec())
    }

    /// Writes each token at once, unless it ends inside a character.
    pub fn stream(
        &self,
        tokens: impl Iterator<Item = Result<u32>>,
        mut output: impl Write,
    ) -> Result<()> {
        let (mut held, mut text) = (Vec::new(), String::new());
        for token in tokens {
            held.push(token?);
            text = self.0.decode(&held, &DecodeOptions::default()).map_err(Error::from_boxed)?;
            if !text.ends_with(char::REPLACEMENT_CHARACTER) {
                output.write_all(text.as_bytes())?;
                output.flush()?;
                held.clear();
                text.clear();
            }
        }
        Ok(writeln!(output, "{}", text.trim_end_matches(char::REPLACEMENT_CHARACTER))?)
    }
}
