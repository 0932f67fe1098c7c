//! The names that this crate's marked items have given to types, so far.
//!
//! It only guesses which names a type should reserve. rustc confirms each of those, and the compiler
//! refuses a call that needed another.

use crate::frontend::items::gains::{Borrow, Method};
use crate::known::names::is_primitive;
use proc_macro2::Ident;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use syn::ext::IdentExt;

/// Methods by their type's name. `None` is any type.
type Methods = BTreeMap<Option<String>, BTreeSet<String>>;

#[derive(Default)]
struct Memory {
    types: BTreeSet<String>,
    inherent: Methods,
    from_traits: Methods,
    /// The provided methods of each trait of a name.
    traits: BTreeMap<String, Vec<Vec<(Borrow, String)>>>,
    changes: usize,
}

/// rustc expands each crate in a process of its own.
fn memory() -> MutexGuard<'static, Memory> {
    static MEMORY: LazyLock<Mutex<Memory>> = LazyLock::new(Mutex::default);
    MEMORY.lock().unwrap_or_else(PoisonError::into_inner)
}

fn text(name: &Ident) -> String {
    name.unraw().to_string()
}

fn add(table: fn(&mut Memory) -> &mut Methods, ty: Option<&Ident>, methods: &[Ident]) {
    let mut memory = memory();
    memory.changes += 1;
    table(&mut memory).entry(ty.map(text)).or_default().extend(methods.iter().map(text));
}

pub fn add_type(name: &Ident) {
    memory().types.insert(text(name));
}

pub fn add_trait(name: &Ident, provided: &[Method]) {
    let provided = provided.iter().map(|it| (it.borrow, text(&it.name))).collect();
    memory().traits.entry(text(name)).or_default().push(provided);
}

/// The methods that the traits of this name provide, if there are several.
pub fn provided_by_namesakes(name: &Ident) -> Option<Vec<(Borrow, String)>> {
    memory().traits.get(&text(name)).filter(|traits| traits.len() > 1).map(|traits| traits.concat())
}

pub fn add_inherent(ty: Option<&Ident>, methods: &[Ident]) {
    add(|memory| &mut memory.inherent, ty, methods);
}

pub fn add_from_trait(ty: Option<&Ident>, methods: &[Ident]) {
    add(|memory| &mut memory.from_traits, ty, methods);
}

/// How often methods have been added.
pub fn changes() -> usize {
    memory().changes
}

/// The methods that a type has from traits: those that may also be its own and marked, and the rest.
pub fn from_traits(ty: &Ident, is_generic: bool) -> (Vec<String>, Vec<String>) {
    let (memory, ty) = (memory(), text(ty));
    // A name that no type has is an alias, perhaps of this one, or another crate's type.
    let may_be_alias = |name: &String| !is_primitive(name) && !memory.types.contains(name);
    let of_it = |table: &Methods, with_aliases: bool| -> BTreeSet<String> {
        let is_it = |name: &String| *name == ty || with_aliases && may_be_alias(name);
        let entries = table.iter().filter(|(name, _)| name.as_ref().is_none_or(is_it));
        entries.flat_map(|(_, methods)| methods).cloned().collect()
    };
    let own = of_it(&memory.inherent, true);
    // Most aliases stand for an instance, and a name that is reserved in vain may be wanted.
    of_it(&memory.from_traits, is_generic).into_iter().partition(|method| own.contains(method))
}
