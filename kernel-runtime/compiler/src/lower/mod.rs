//! Turns one template into a routine, now that its holes are filled.
//!
//! Types flow forwards from the holes. Each expression becomes a [`Value`], whose term is free of
//! effects, after statements for its calls and checks have been emitted in Rust's order.

mod addresses;
mod aggregate;
mod builtin;
mod call;
mod captures;
mod cast;
mod closure;
mod constant;
mod context;
mod entry;
mod evaluate;
mod expr;
mod function;
mod index;
mod intrinsic;
mod loops;
mod message;
mod native;
mod operator;
mod panic;
mod place;
mod polling;
mod promote;
mod reinterpret;
mod shared;
mod stmt;
mod value;

pub use context::Context;
pub use entry::kernel;

use crate::Refusal;
use crate::description::{Callee, Function, FunctionKind, Hole};
use crate::ir::{Action, Label, Routine, Stmt};
use crate::template::{HoleId, Location, Name};
use crate::types::Type;
use addresses::Addresses;
use closure::LoweredClosure;
use context::Caller;
use function::Instance;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Display;
use value::{Form, Value};

/// Why an expression has no value.
enum Stop {
    /// Control never gets past it.
    Diverges,
    Error(Refusal),
}

type Lowered<T = Value> = Result<T, Stop>;

/// The state of lowering one function.
struct Body<'a> {
    context: &'a mut Context,
    /// What is being lowered, or holds the closure that is.
    source: &'a Function,
    caller: Caller,
    /// Its body is the innermost list of statements that is being written.
    routine: Routine,
    /// The Rust position that new statements belong to.
    location: Location,
    temporaries: promote::Temporaries,
    locals: FxHashMap<Name, Value>,
    /// The places that a closure captures.
    captured: Vec<crate::ir::Term>,
    is_closure: bool,
    /// The places that a closure holds by their addresses, though rustc may have moved them.
    lent: Vec<crate::ir::Term>,
    indexed: Vec<index::Indexed>,
    /// The temporaries that hold what was read from outputs.
    loaded: FxHashSet<crate::ir::VariableId>,
    /// Each enclosing labelled block, with its name in the template.
    blocks: Vec<(Name, Label)>,
    /// For each enclosing loop, where `break` and `continue` go.
    loops: Vec<[Label; 2]>,
    /// The numbers of the labels that some jump goes to.
    reached: FxHashSet<usize>,
    /// The hint that the innermost loop has been given.
    unroll: Option<i128>,
    /// Counts statements that may write, so that a pending read can tell that it must come first.
    effects: usize,
    /// Whether it reads or writes memory that it was given no pointer to.
    touches_memory: bool,
    atomic_reads: polling::AtomicReads,
    /// How many calls so far reach a barrier.
    barriers: usize,
    /// How many calls so far wait for other threads in any way.
    collectives: usize,
    returns: bool,
    /// Whether the caller's location went into a panic, so that other callers need their own copy.
    blames_caller: bool,
}

impl<'a> Body<'a> {
    fn new(
        context: &'a mut Context,
        source: &'a Function,
        caller: Caller,
        location: Location,
    ) -> Self {
        Self {
            context,
            source,
            caller,
            routine: Routine { location, ..Routine::default() },
            location,
            temporaries: Default::default(),
            locals: FxHashMap::default(),
            captured: Vec::new(),
            is_closure: false,
            lent: Vec::new(),
            indexed: Vec::new(),
            loaded: FxHashSet::default(),
            blocks: Vec::new(),
            reached: FxHashSet::default(),
            loops: Vec::new(),
            unroll: None,
            effects: 0,
            touches_memory: false,
            atomic_reads: Default::default(),
            barriers: 0,
            returns: false,
            collectives: 0,
            blames_caller: false,
        }
    }

    fn is_library(&self) -> bool {
        !matches!(self.source.kind, FunctionKind::User { .. })
    }

    fn push(&mut self, action: Action) {
        self.routine.body.push(action.at(self.location));
    }

    fn jump<T>(&mut self, action: Action) -> Lowered<T> {
        self.push(action);
        Err(Stop::Diverges)
    }

    /// The statements that `lower` writes, which go nowhere yet, and its result.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let outer = std::mem::take(&mut self.routine.body);
        let result = lower(self);
        (std::mem::replace(&mut self.routine.body, outer), result)
    }

    /// Where an error or a panic is reported.
    fn blamed(&self) -> Location {
        self.caller.location.unwrap_or(self.location)
    }

    fn error<T>(&self, message: impl Display) -> Lowered<T> {
        Err(self.refusal(&message))
    }

    fn refusal(&self, message: &dyn Display) -> Stop {
        let Location { file, line, .. } = self.blamed();
        Stop::Error(Refusal(format!("{file}:{line}: {message}")))
    }

    /// For what only a disagreement between the macros and the compiler can cause.
    fn bug<T>(&self, what: &str) -> Lowered<T> {
        self.error(format_args!("{what}, which is a bug in kernel-runtime"))
    }

    fn hole(&self, hole: HoleId) -> Hole {
        self.source.holes.get(hole).copied().unwrap_or(Hole::Absent)
    }

    fn type_hole(&mut self, hole: HoleId) -> Lowered<Type> {
        let Hole::Type(ty) = self.hole(hole) else { return self.bug("a type is missing") };
        Ok(self.resolve(ty))
    }

    fn resolve(&mut self, ty: crate::description::TypeHole) -> Type {
        let id = ty(&mut self.context.types.facts);
        self.context.types.resolve(id)
    }

    fn callee_hole(&self, hole: Option<HoleId>) -> Lowered<Callee> {
        match hole.map(|hole| self.hole(hole)) {
            Some(Hole::Callee(callee)) => Ok(callee),
            _ => self.error("this operator needs `#[gpu_device]` on the impl that it uses"),
        }
    }

    fn rust(&self, ty: &Type) -> String {
        self.context.types.rust(ty)
    }
}

/// Whether control gets past `lowered`.
fn continues<T>(lowered: Lowered<T>) -> Lowered<bool> {
    match lowered {
        Ok(_) => Ok(true),
        Err(Stop::Diverges) => Ok(false),
        Err(error) => Err(error),
    }
}
