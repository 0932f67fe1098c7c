//! Finds the places that a closure captures, by the rules of the Reference's "Closure types".
//!
//! A place is a term of members and dereferences. The template is read and not the lowered body,
//! since code that never runs captures too.

mod undecided;
mod walk;

use super::Body;
use crate::description::{Fact, Shape};
use crate::ir::{Op, Term};
use crate::template::{Closure, Expr, HoleId, Name};
use crate::types::Type;
use rustc_hash::FxHashMap;

/// The position of a field that holds no data, and so is no member of the struct on a GPU.
pub(super) const EMPTY_FIELD: usize = usize::MAX;

/// What is done to a place itself, and not to what it points to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    Read,
    Borrow,
    Write,
}

/// Whether a value is moved, as one that is `Copy` or that is reborrowed is not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Moved {
    No,
    Maybe,
    Yes,
}

/// One use of a place, or all the uses of it and of its parts.
#[derive(Clone)]
pub(super) struct Capture {
    pub place: Term,
    pub mode: Mode,
    pub moved: Moved,
}

/// What other code needs to know about a closure.
#[derive(Clone, Copy)]
pub(super) struct Behaviour {
    /// What a call does to the closure, even where its type is not hidden behind `FnOnce`.
    pub when_called: Moved,
    /// What passing it by value does.
    pub when_passed: Moved,
    /// Whether a call may change the values that it holds.
    pub has_state: bool,
}

struct Finder<'a, 'b> {
    body: &'a mut Body<'b>,
    /// What rustc has said of places outside the closure, and of bindings inside it.
    copyable_places: Vec<(Term, bool)>,
    copyable_bindings: FxHashMap<Name, HoleId>,
    aliases: FxHashMap<Name, walk::Path>,
    uses: Vec<Capture>,
    /// The result type of the innermost closure.
    result: Option<Type>,
}

/// The place, and then each that it is part of or lies behind.
fn ancestry(place: &Term) -> impl Iterator<Item = &Term> {
    std::iter::successors(Some(place), |place| place.args.first())
}

pub(super) fn is_within(place: &Term, whole: &Term) -> bool {
    ancestry(place).any(|ancestor| ancestor == whole)
}

/// The last pointer on the way to a place.
pub(super) fn last_pointer(place: &Term) -> Option<&Term> {
    ancestry(place).find(|ancestor| ancestor.op == Op::Deref).map(|target| &target.args[0])
}

fn variable_of(place: &Term) -> &Term {
    ancestry(place).last().unwrap_or(place)
}

impl Body<'_> {
    /// The closure's captures, none of them within another. The body's locals are those outside it.
    pub(super) fn captures(
        &mut self,
        closure: &Closure,
        is_returned: bool,
    ) -> (Vec<Capture>, Behaviour) {
        let mut finder = Finder {
            body: self,
            copyable_places: Vec::new(),
            copyable_bindings: FxHashMap::default(),
            aliases: FxHashMap::default(),
            uses: Vec::new(),
            result: None,
        };
        for (place, hole) in &closure.copyable {
            let is_copy = finder.body.hole(*hole).is_true();
            match (finder.path(place), place) {
                (Some(path), _) => finder.copyable_places.push((path.place, is_copy)),
                (None, Expr::Local(name)) => _ = finder.copyable_bindings.insert(name, *hole),
                _ => {}
            }
        }
        let mut captures = finder.captures(closure);
        // A closure that its function returns cannot have borrowed a local.
        for capture in
            captures.iter_mut().filter(|it| is_returned && !closure.moves && it.is_undecided())
        {
            capture.moved = Moved::Yes;
        }
        let mut behaviour =
            Behaviour { when_called: Moved::No, when_passed: Moved::No, has_state: false };
        for &Capture { ref place, mode, moved } in &captures {
            behaviour.when_called = behaviour.when_called.max(moved);
            behaviour.when_passed = behaviour.when_passed.max(match closure.moves {
                true => finder.when_taken(place, None),
                false if mode == Mode::Write || moved == Moved::Yes => Moved::Yes,
                false => finder.is_unique(place).max(moved),
            });
            behaviour.has_state |= mode == Mode::Write && (closure.moves || moved != Moved::No);
        }
        (captures, behaviour)
    }

    /// Whether a closure that is not `move` holds the place's address. Nothing can change what it
    /// has borrowed, so a copy serves for what it only reads, unless that is large or could show.
    pub(super) fn is_by_address(&self, capture: &Capture) -> bool {
        let is_array = |ty: &Type| matches!(ty, Type::Array(..));
        let is_borrowed = capture.moved == Moved::No
            && (capture.mode > Mode::Read
                || self.context.addresses.is_exact
                || self.context.types.contains(&capture.place.ty, &is_array));
        last_pointer(&capture.place).is_none() && (is_borrowed || capture.is_undecided())
    }
}

impl Finder<'_, '_> {
    fn captures(&mut self, closure: &Closure) -> Vec<Capture> {
        let result = self.body.type_hole(closure.function.result).ok();
        let outer = (std::mem::take(&mut self.uses), std::mem::replace(&mut self.result, result));
        self.stmts(&closure.function.body);
        self.result = outer.1;
        let is_precise = closure.captures_places.is_none_or(|it| self.body.hole(it).is_true());
        let mut captures: Vec<Capture> = Vec::new();
        for mut new in std::mem::replace(&mut self.uses, outer.0) {
            if !is_precise {
                new.place = variable_of(&new.place).clone();
            }
            while let Some(pointer) = last_pointer(&new.place).filter(|_| closure.moves) {
                new.place = pointer.clone();
            }
            captures.retain(|old| {
                let is_outer = is_within(&new.place, &old.place);
                let overlaps = is_outer || is_within(&old.place, &new.place);
                if overlaps {
                    let place = if is_outer { &old.place } else { &new.place }.clone();
                    let (mode, moved) = (new.mode.max(old.mode), new.moved.max(old.moved));
                    new = Capture { place, mode, moved };
                }
                !overlaps
            });
            captures.push(new);
        }
        captures
    }

    /// A closure inside another uses whatever it captures.
    fn nested(&mut self, closure: &Closure) {
        for capture in self.captures(closure) {
            if closure.moves {
                self.take(&capture.place, None);
            } else {
                let least =
                    if self.body.is_by_address(&capture) { Mode::Borrow } else { Mode::Read };
                self.note(&capture.place, capture.mode.max(least), capture.moved);
            }
        }
    }

    /// Whether a closure that seems only to read a place may write through a `&mut` in it or before it.
    fn is_unique(&self, place: &Term) -> Moved {
        let place = last_pointer(place).unwrap_or(place);
        let leads_on = |ty: &Type| matches!(ty, Type::Ref(_)) || self.body.behaviour(ty).is_some();
        match self.body.context.types.contains(&place.ty, &leads_on) {
            true => self.when_taken(place, None).min(Moved::Maybe),
            false => Moved::No,
        }
    }

    fn note(&mut self, place: &Term, mode: Mode, moved: Moved) {
        let is_indirect = last_pointer(place).is_some();
        let (mode, moved) = if is_indirect { (Mode::Read, Moved::No) } else { (mode, moved) };
        self.uses.push(Capture { place: place.clone(), mode, moved });
    }

    /// Notes a use by value that cannot be a reborrow.
    fn take(&mut self, place: &Term, binding: Option<Name>) {
        self.note(place, Mode::Read, self.when_taken(place, binding));
    }

    fn when_taken(&self, place: &Term, binding: Option<Name>) -> Moved {
        let said = |place: &Term| {
            self.copyable_places.iter().find(|(other, _)| other == place).map(|entry| entry.1)
        };
        let of_binding = binding.and_then(|name| self.copyable_bindings.get(name));
        let of_binding = of_binding.map(|&hole| self.body.hole(hole).is_true());
        let is_part_of_copy = ancestry(place).any(|whole| said(whole) == Some(true));
        let is_copy = said(place).or(of_binding).or(is_part_of_copy.then_some(true));
        match is_copy.or_else(|| self.is_declared_copy(place)) {
            _ if place.ty == walk::UNKNOWN => Moved::No,
            // Every closure of a probe is `Copy`.
            Some(true) => {
                let holds = |moved| {
                    self.body.context.types.contains(&place.ty, &|part| {
                        self.body.behaviour(part).is_some_and(|it| it.when_passed == moved)
                    })
                };
                [Moved::Yes, Moved::Maybe].into_iter().find(|&it| holds(it)).unwrap_or(Moved::No)
            }
            Some(false) => Moved::Yes,
            None => Moved::Maybe,
        }
    }

    /// Whether a field is `Copy`, unless that depends on a parameter of its struct.
    fn is_declared_copy(&self, place: &Term) -> Option<bool> {
        let (Op::Member(_, name), [whole]) = (&place.op, &place.args[..]) else { return None };
        let (types, &Type::Named(id)) = (&self.body.context.types, &whole.ty) else { return None };
        let Fact::Shaped(Shape::Record(record), rustc) = types.facts.get(id)? else { return None };
        let index = types.fields(record, 0).iter().position(|field| *field.name == **name)?;
        rustc.copyable.get(index).copied().filter(|&is_copy| is_copy || !record.has_type_parameter)
    }

    /// Whether it is a struct or an enum whose fields' types are all written out.
    fn has_no_type_parameter(&self, ty: &Type) -> bool {
        self.body.context.types.record(ty).is_some_and(|record| !record.has_type_parameter)
    }
}
