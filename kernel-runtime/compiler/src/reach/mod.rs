//! Finds every function and type that a kernel reaches, and confirms what the macros guessed.

mod confirm;
mod needs;
mod parameters;

pub use needs::{NativeOnly, Needs, Tally};
pub use parameters::ParameterField;

use crate::Refusal;
use crate::description::{Function, Hole, Input, Module};
use crate::types::Types;
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::rc::Rc;

pub struct Reached {
    pub kernel: Rc<Function>,
    pub functions: FxHashMap<TypeId, Rc<Function>>,
    pub types: Types,
    pub tally: Tally,
    /// The first name that turned out to mean something else than the macros took it for.
    pub impostor: Option<Refusal>,
    /// What the relative paths of source files start from.
    pub folder: &'static str,
}

impl Reached {
    /// Visits all functions before any is lowered, since a type may be described far from its use.
    pub fn by(input: &Input) -> Self {
        let kernel = Rc::new((input.kernel)());
        let mut reached = Self {
            kernel: kernel.clone(),
            functions: FxHashMap::default(),
            types: Types::new(input.primitives),
            tally: Tally::default(),
            impostor: None,
            folder: "",
        };
        reached.visit(&kernel);
        while let Some(callee) = reached.types.facts.unvisited.pop() {
            if !reached.functions.contains_key(&callee.id) {
                let function = (callee.define)();
                reached.visit(&function);
                reached.functions.insert(callee.id, Rc::new(function));
            }
            let identity = confirm::identity(&callee, &reached.functions[&callee.id]);
            reached.impostor = reached.impostor.take().or(identity.err());
        }
        reached.impostor = reached.impostor.take().or(reached.confirm_guesses(input.library).err());
        reached
    }

    fn visit(&mut self, function: &Function) {
        self.tally.add(function);
        self.folder = function.folder.unwrap_or(self.folder);
        let facts = &mut self.types.facts;
        for hole in &function.holes {
            match hole {
                Hole::Type(ty) | Hole::Constant(ty, _) | Hole::Message(ty, ..) => _ = ty(facts),
                Hole::Callee(callee) => facts.unvisited.push(*callee),
                Hole::Choice(_) | Hole::Guess(_) | Hole::Absent => {}
            }
        }
    }

    /// Of several wrong guesses, the error is the same one in every run.
    fn confirm_guesses(&mut self, library: Module) -> Result<(), Refusal> {
        let (functions, facts) = (&self.functions, &mut self.types.facts);
        let mut least: Option<Refusal> = None;
        for caller in functions.values().chain(Some(&self.kernel)) {
            for hole in &caller.holes {
                if let Hole::Guess(it) = hole
                    && let Err(error) = confirm::guess(*it, caller, functions, library, facts)
                    && least.as_ref().is_none_or(|least| error.0 < least.0)
                {
                    least = Some(error);
                }
            }
        }
        least.map_or(Ok(()), Err)
    }
}
