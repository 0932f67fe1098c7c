//! Recorded work on the CPU, which has no graphs: each piece is kept, and done again in its turn.

use crate::backend::{Access, AnyValue, Arguments, CheckedLaunch, Held, Piece, Span};
use crate::{Kernel, Result, Stream};
use kernel_compiler::abi::Geometry;

#[derive(Default)]
pub(crate) struct Player(Vec<Step>);

enum Step {
    Launch(Kernel, Geometry, Vec<OwnedPiece>),
    Fill { to: Held, pattern: Box<[u8]> },
    Copy { from: Held, to: Held },
    ClearPoison(Held),
}

enum OwnedPiece {
    Value(Box<dyn AnyValue>),
    Buffer(Held, Access, usize),
}

impl Player {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn launch(&mut self, launch: &CheckedLaunch<'_>) -> Result<()> {
        let pieces = launch.arguments.pieces().iter().map(|&(_, piece)| match piece {
            Piece::Value(value) => OwnedPiece::Value(value.boxed()),
            Piece::Buffer(span, access, len) => OwnedPiece::Buffer(span.hold(), access, len),
        });
        self.0.push(Step::Launch(launch.kernel, launch.geometry, pieces.collect()));
        Ok(())
    }

    pub fn fill(&mut self, to: Span<'_>, pattern: &[u8]) -> Result<Option<Held>> {
        self.0.push(Step::Fill { to: to.hold(), pattern: pattern.into() });
        Ok(None)
    }

    pub fn copy(&mut self, from: Span<'_>, to: Span<'_>) {
        self.0.push(Step::Copy { from: from.hold(), to: to.hold() });
    }

    pub fn clear_poison(&mut self, of: Span<'_>) {
        self.0.push(Step::ClearPoison(of.hold()));
    }

    /// As on a GPU, a panic holds up no later step. The caller has the right to all the memory.
    pub fn run(&self, stream: &Stream) -> Result<()> {
        self.0.iter().map(|step| step.run(stream)).fold(Ok(()), Result::and)
    }
}

impl Step {
    fn run(&self, stream: &Stream) -> Result<()> {
        match *self {
            Self::Launch(kernel, geometry, ref pieces) => {
                let mut arguments = Arguments::new();
                for piece in pieces {
                    arguments.push(match piece {
                        OwnedPiece::Value(value) => Piece::Value(&**value),
                        OwnedPiece::Buffer(held, access, len) => {
                            Piece::Buffer(held.span(), *access, *len)
                        }
                    });
                }
                let (device, arguments) = (&stream.device, &arguments);
                CheckedLaunch { kernel, device, geometry, arguments, stream: None }.run()
            }
            Self::Fill { ref to, ref pattern } => stream.fill_span(to.span(), pattern),
            Self::Copy { ref from, ref to } => stream.copy_span(from.span(), to.span()),
            Self::ClearPoison(ref of) => of.span().clear_poison(),
        }
    }
}
