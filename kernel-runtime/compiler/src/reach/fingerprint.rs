//! Sums up all that a kernel's C++ depends on, which is far quicker than writing it.
//!
//! Each struct is taken apart whole here, so that a new field cannot be forgotten.

use super::Reached;
use crate::description::{Datum, Fact, Facts, Function, Hole, Input, Reflection};
use kernel_support::digest::Digest;
use kernel_support::record::Writer;
use std::hash::Hash;
use std::mem::discriminant;

/// Which compiler this is.
const BUILD: (&str, bool) = (env!("SOURCE_HASH"), cfg!(feature = "verify-ir"));

impl Reached {
    /// Two kernels with one fingerprint compile alike, unless they can tell their constants'
    /// addresses. One with an impostor does not compile, and has none.
    pub fn fingerprint(&mut self, input: &Input) -> Option<Digest> {
        // The facts hold the primitives, and the library's name matters only to the guesses.
        let Input { kernel: _, options, primitives: _, library: _ } = input;
        // The needs and the folder follow from the functions.
        let Self { kernel, functions, types, impostor: None, needs: _, folder: _ } = self else {
            return None;
        };
        let (key, facts) = (&mut Writer(Vec::with_capacity(16 << 10)), &mut types.facts);
        (BUILD, options, functions.len()).hash(key);
        add_function(kernel, facts, key);
        for (id, function) in &*functions {
            id.hash(key);
            add_function(function, facts, key);
        }
        // An identity decides its type's name.
        for (id, fact) in facts.iter() {
            id.hash(key);
            add_fact(fact, key);
        }
        Some(Digest::of(&[&key.0]))
    }
}

fn add_function(function: &Function, facts: &mut Facts, key: &mut Writer) {
    let Function {
        name,
        arity,
        text,
        kind,
        holes,
        stands_for,
        reach,
        scope,
        needs,
        native,
        is_inlined,
        folder,
    } = function;
    (name, arity, text, kind, stands_for, reach, scope, needs, native, is_inlined, folder)
        .hash(key);
    holes.len().hash(key);
    for hole in holes {
        discriminant(hole).hash(key);
        match *hole {
            Hole::Type(ty) => ty(facts).hash(key),
            Hole::Callee(callee) => callee.id.hash(key),
            Hole::Constant(ty, read) => {
                let datum = read(facts);
                (ty(facts), datum.is_some()).hash(key);
                datum.iter().for_each(|datum| add_datum(datum, key));
            }
            // The host formats a message with today's code.
            Hole::Message(ty, _, text) => (ty(facts), text).hash(key),
            Hole::Choice(number) => number.hash(key),
            // It has just been confirmed.
            Hole::Guess(_) | Hole::Absent => {}
        }
    }
}

fn add_datum(datum: &Datum, key: &mut Writer) {
    discriminant(datum).hash(key);
    match datum {
        Datum::Bits(bits) => bits.hash(key),
        Datum::Text(text) => text.hash(key),
        Datum::Parts(variant, parts) => {
            (variant, parts.len()).hash(key);
            parts.iter().for_each(|part| add_datum(part, key));
        }
        Datum::At(_, datum) => add_datum(datum, key),
    }
}

fn add_fact(fact: &Fact, key: &mut Writer) {
    discriminant(fact).hash(key);
    match fact {
        Fact::Shaped(shape, Reflection { split: _, join: _, layout, offsets, copyable }) => {
            (shape, layout, offsets, copyable).hash(key);
        }
        Fact::Reference { to, mutable } => (to, mutable).hash(key),
        Fact::Pointer(id) | Fact::Slice(id) | Fact::Cell(id) => id.hash(key),
        Fact::Function(callee) => callee.id.hash(key),
        Fact::Constructor(id, variant) => (id, variant).hash(key),
    }
}
