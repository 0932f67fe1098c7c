//! What the compiler has been told about each Rust type.
//!
//! Naming a type needs no bound, so closures and type parameters fit anywhere. The code that
//! builds a value says what its type is made of.

use super::{Callee, Reflection, Shape, TypeHole};
use crate::listing::Listing;
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::{TypeId, type_name};

/// Facts about types, by their lifetime-erased identity.
#[derive(Default)]
pub struct Facts {
    names: FxHashMap<TypeId, &'static str>,
    facts: FxHashMap<TypeId, Fact>,
    /// The types whose parts have been described too.
    complete: FxHashSet<TypeId>,
    /// Functions used as closures, which the compiler has yet to visit.
    pub(crate) unvisited: Vec<Callee>,
}

pub enum Fact {
    Shaped(Shape, Reflection),
    Reference {
        to: TypeId,
        mutable: bool,
    },
    Pointer(TypeId),
    Slice(TypeId),
    /// A `DeviceCell`, which on a GPU is its element.
    Cell(TypeId),
    Function(Callee),
    Constructor(TypeId, &'static str),
}

/// Names `T` and the pointers to it, which Rust makes with no syntax to hang a hole on.
pub fn name<T: ?Sized>(facts: &mut Facts) -> TypeId {
    use typeid::of;
    let pointers = [of::<&T>(), of::<&mut T>(), of::<*const T>(), of::<*mut T>()];
    facts.name(of::<T>(), type_name::<T>(), pointers)
}

impl Facts {
    fn name(&mut self, to: TypeId, name: &'static str, pointers: [TypeId; 4]) -> TypeId {
        if self.names.insert(to, name).is_none() {
            for (index, &pointer) in pointers.iter().enumerate() {
                let fact = match index {
                    0 | 1 => Fact::Reference { to, mutable: index == 1 },
                    _ => Fact::Pointer(to),
                };
                if self.get(pointer).is_none() {
                    self.facts.insert(pointer, fact);
                }
            }
        }
        to
    }

    /// Records what a type is made of, one level deep, and which type its cell is.
    ///
    /// # Safety
    /// `reflection` is that of the type that `name` gives, and `cell` has the same layout.
    pub unsafe fn learn_shape(
        &mut self,
        name: TypeHole,
        shape: fn(&mut Self) -> Shape,
        reflection: Reflection,
        cell: TypeId,
    ) -> TypeId {
        let id = name(self);
        if !matches!(self.get(id), Some(Fact::Shaped(..))) {
            let shape = shape(self);
            self.facts.insert(id, Fact::Shaped(shape, reflection));
            self.facts.insert(cell, Fact::Cell(id));
        }
        id
    }

    /// Records the parts of a type, once, so that one which refers to itself ends the walk.
    pub fn learn_parts(&mut self, id: TypeId, parts: &[TypeHole]) -> TypeId {
        if self.complete.insert(id) {
            parts.iter().each(|part| _ = part(self));
        }
        id
    }

    /// # Safety
    /// The fact is true of the type that `name` gives.
    pub unsafe fn learn(&mut self, name: TypeHole, fact: Fact) -> TypeId {
        let id = name(self);
        if let Fact::Function(callee) = fact {
            self.unvisited.push(callee);
        }
        self.facts.insert(id, fact);
        id
    }

    /// It rises whenever something is learnt.
    pub(crate) fn count(&self) -> usize {
        self.facts.len()
    }

    pub(crate) fn get(&self, id: TypeId) -> Option<&Fact> {
        self.facts.get(&id)
    }

    pub(crate) fn shape_of(&self, id: TypeId) -> Option<&Shape> {
        if let Fact::Shaped(shape, _) = self.get(id)? { Some(shape) } else { None }
    }

    pub(crate) fn rust_name(&self, id: TypeId) -> &'static str {
        self.names.get(&id).copied().unwrap_or("_")
    }
}
