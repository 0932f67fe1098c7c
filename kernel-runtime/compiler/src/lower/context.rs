//! What the lowering of all a kernel's functions shares.

use super::{Addresses, Instance, LoweredClosure};
use crate::description::Function;
use crate::ir::Unit;
use crate::reach::{Reached, Tally};
use crate::template::Location;
use crate::types::{Types, identifier};
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::rc::Rc;

/// What a function of the library inherits from the user's code that calls it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Caller {
    pub overflow_checks: bool,
    /// Where its panics are reported, if not where they happen.
    pub location: Option<Location>,
}

pub struct Context {
    pub kernel: Rc<Function>,
    pub functions: FxHashMap<TypeId, Rc<Function>>,
    pub types: Types,
    pub tally: Tally,
    pub unit: Unit,
    pub addresses: Addresses,
    pub(super) instances: FxHashMap<(TypeId, Caller), Instance>,
    pub(super) closures: FxHashMap<TypeId, LoweredClosure>,
    /// The functions being lowered, outermost first.
    pub(super) active: Vec<TypeId>,
    pub(super) symbols: usize,
}

impl Context {
    pub fn new(Reached { kernel, functions, types, tally, .. }: Reached) -> Self {
        let (unit, addresses, instances, closures, active, symbols) = Default::default();
        Self {
            kernel,
            functions,
            types,
            tally,
            unit,
            addresses,
            instances,
            closures,
            active,
            symbols,
        }
    }

    /// A name for a function or constant that nothing else has.
    pub(super) fn symbol(&mut self, name: &str, kind: char) -> String {
        self.symbols += 1;
        format!("{}_{kind}{}", identifier(name), self.symbols)
    }
}
