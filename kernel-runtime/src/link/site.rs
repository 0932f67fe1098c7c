//! The places where a program can panic or print, and their messages.

use super::describe::{Datum, Facts};
use super::ir::{Action, Role, Routine, RoutineId, Stmt};
use super::template::Location;
use super::types::{Type, Types};
use super::wire;
use crate::Check;

/// The checks that are left in the routines, in the order of the source.
pub(super) fn checks(sites: &[Site], routines: &[(RoutineId, Routine)]) -> Vec<Check> {
    fn find(stmts: &[Stmt], sites: &[Site], is_before_loop: bool, found: &mut Vec<Check>) {
        for stmt in stmts {
            if let Action::Panic(number) = stmt.action {
                let Site { location: Location { file, line, column }, message } =
                    &sites[number - 1];
                let location = crate::Location { file, line: *line, column: *column };
                let check = Check { location, message: message.outline().into(), is_before_loop };
                found.insert(found.partition_point(|other| *other < check), check);
            }
            let inside = is_before_loop
                || matches!(&stmt.action, Action::Loop(it) if it.role == Role::Fallback);
            stmt.blocks().into_iter().for_each(|block| find(block, sites, inside, found));
        }
    }
    let mut found = Vec::new();
    routines.iter().for_each(|(_, routine)| find(&routine.body, sites, false, &mut found));
    found.dedup_by(|later, first| {
        (later.location, &later.message) == (first.location, &first.message)
    });
    found
}

pub(super) struct Site {
    pub location: Location,
    pub message: Message,
}

#[derive(Clone)]
pub(super) enum Message {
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
