//! Finds every function that a kernel reaches, and keeps what their lowering shares.

use super::describe::{Function, Hole};
use super::ir::{Routine, Term};
use super::lower::{Addresses, Instance, LoweredClosure};
use super::site::Site;
use super::template::Location;
use super::types::Types;
use super::{LinkError, Needs, confirm};
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::iter::repeat;
use std::rc::Rc;

/// What a function of the library inherits from the user's code that calls it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Caller {
    pub overflow_checks: bool,
    /// Where its panics are reported, if not where they happen.
    pub location: Option<Location>,
}

pub(super) struct Linker {
    pub types: Types,
    pub needs: Needs,
    /// The first name that turned out to mean something else than the macros took it for.
    pub impostor: Option<LinkError>,
    pub functions: FxHashMap<TypeId, Rc<Function>>,
    pub instances: FxHashMap<(TypeId, Caller), Instance>,
    pub closures: FxHashMap<TypeId, LoweredClosure>,
    /// The functions being lowered, outermost first.
    pub active: Vec<TypeId>,
    /// The name and the initialiser of each constant in global memory.
    pub statics: Vec<(String, Term)>,
    pub addresses: Addresses,
    /// Each comes after those that it calls.
    pub routines: Vec<Routine>,
    /// Functions that are C++ from the start.
    pub definitions: String,
    pub symbols: usize,
    pub sites: Vec<Site>,
    pub texts: Vec<String>,
    /// Whether any code looks at the bytes of a string.
    pub reads_texts: bool,
    pub payload_words: usize,
    /// Whether any of the text is the user's own C++.
    pub has_raw_cpp: bool,
    /// Whether a `println!` or one of its kin has been lowered.
    pub prints: bool,
    /// What the relative paths of source files start from.
    pub folder: &'static str,
}

impl Linker {
    /// Visits all functions before any is lowered, since a type may be described far from its use.
    pub fn reaching(kernel: &Function) -> Self {
        let mut linker = Self {
            types: Types::new(),
            needs: Needs::default(),
            impostor: None,
            functions: FxHashMap::default(),
            instances: FxHashMap::default(),
            closures: FxHashMap::default(),
            active: Vec::new(),
            statics: Vec::new(),
            addresses: Addresses::default(),
            routines: Vec::new(),
            definitions: String::new(),
            symbols: 0,
            sites: Vec::new(),
            texts: Vec::new(),
            reads_texts: false,
            payload_words: 1,
            has_raw_cpp: false,
            prints: false,
            folder: "",
        };
        linker.visit(kernel);
        while let Some(callee) = linker.types.facts.unvisited.pop() {
            if !linker.functions.contains_key(&callee.id) {
                let function = (callee.define)();
                linker.visit(&function);
                linker.functions.insert(callee.id, Rc::new(function));
            }
            let identity = confirm::identity(&callee, &linker.functions[&callee.id]);
            linker.impostor = linker.impostor.take().or(identity.err());
        }
        linker.impostor = linker.impostor.take().or(linker.confirm_guesses(kernel).err());
        linker
    }

    fn visit(&mut self, function: &Function) {
        function.needs.iter().for_each(|&need| self.needs.add(need));
        self.needs.without_fallback.extend(function.native.filter(|native| !native.has_fallback));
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
    fn confirm_guesses(&mut self, kernel: &Function) -> Result<(), LinkError> {
        let functions = self.functions.values().map(|function| &**function).chain([kernel]);
        let holes = functions.flat_map(|function| function.holes.iter().zip(repeat(function)));
        let errors = holes.filter_map(|(hole, caller)| match hole {
            Hole::Guess(it) => {
                confirm::guess(*it, caller, &self.functions, &mut self.types.facts).err()
            }
            _ => None,
        });
        errors.min_by(|a, b| a.0.cmp(&b.0)).map_or(Ok(()), Err)
    }

    /// A name for a function or constant that nothing else has.
    pub fn symbol(&mut self, name: &str, kind: char) -> String {
        self.symbols += 1;
        format!("{}_{kind}{}", super::types::identifier(name), self.symbols)
    }
}
