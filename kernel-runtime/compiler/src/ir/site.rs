//! The places where a program can panic or print, and their messages.

use crate::description::{Datum, Facts};
use crate::template::Location;
use crate::types::{Type, Types, wire};

pub struct Site {
    pub location: Location,
    pub message: Message,
}

#[derive(Clone)]
pub enum Message {
    Fixed(String),
    /// The payload is the length and the index.
    OutOfBounds,
    /// The payload is the arguments, laid out as [`wire`] says.
    Formatted {
        arguments: Type,
        format: fn(&Datum, &Facts) -> Option<String>,
        text: &'static str,
    },
}

impl Message {
    /// Stands in for a panic's message whose values cannot be shown.
    pub fn unformatted(text: &str) -> String {
        format!("{text} (the values are too large to send back from the GPU)")
    }

    /// The message without its values.
    pub fn outline(&self) -> &str {
        match self {
            Self::Fixed(text) => text,
            Self::OutOfBounds => "index out of bounds",
            Self::Formatted { text, .. } => text,
        }
    }

    /// The `Err` is the format string, if the values cannot be rebuilt from the payload.
    pub fn render(
        &self,
        payload: &[u64],
        types: &Types,
        texts: &[String],
    ) -> Result<String, &'static str> {
        match self {
            Self::Fixed(text) => Ok(text.clone()),
            Self::OutOfBounds => {
                let [len, index] = payload.first_chunk().copied().unwrap_or_default();
                Ok(format!("index out of bounds: the len is {len} but the index is {index}"))
            }
            Self::Formatted { arguments, format, text } => {
                let datum = wire::decode(types, texts, arguments, payload).ok_or(*text)?;
                // A user's `Display` impl may panic, in the midst of a wait for the GPU.
                let format = std::panic::AssertUnwindSafe(|| format(&datum, &types.facts));
                std::panic::catch_unwind(format).ok().flatten().ok_or(text)
            }
        }
    }
}
