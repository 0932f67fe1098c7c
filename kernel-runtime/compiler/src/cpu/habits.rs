//! What each function that a kernel reaches may do, with all that it calls.

use super::walk::each_expr;
use crate::description::{Fact, Facts, Function, FunctionKind, Hole, Need, Shape};
use crate::intrinsic::{Effects, Intrinsic};
use crate::listing::Listing;
use crate::lower::Context;
use crate::template::{self, Expr};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::TypeId;
use std::rc::Rc;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Habits {
    /// It reads and writes only what threads share. Locals do not count.
    pub effects: Effects,
    /// Whether threads meet in it.
    pub waits: bool,
    /// Whether it calls a closure, which may be its caller's.
    calls_closures: bool,
}

pub(super) struct Graph {
    pub functions: FxHashMap<TypeId, Rc<Function>>,
    /// The place of each function in `habits`.
    numbers: FxHashMap<TypeId, usize>,
    habits: Vec<Habits>,
    pub facts: Facts,
}

impl Graph {
    pub fn new(Context { functions, types, .. }: Context) -> Self {
        let (mut numbers, mut all) = (FxHashMap::default(), Vec::new());
        for (&id, function) in &functions {
            numbers.insert(id, all.len());
            all.push(Rc::clone(function));
        }
        let mut graph = Self { functions, numbers, habits: Vec::new(), facts: types.facts };
        let mut callers = vec![Vec::new(); all.len()];
        for (caller, function) in all.iter().enumerate() {
            let callees = graph.callees(function);
            let own = graph.own_habits(function, &callees);
            graph.habits.push(own);
            for callee in &callees {
                graph.numbers.get(callee).inspect(|&&callee| callers[callee].push(caller));
            }
        }
        let mut changed = (0..all.len()).list();
        while let Some(callee) = changed.pop() {
            let theirs = graph.habits[callee];
            for &caller in &callers[callee] {
                let own = &mut graph.habits[caller];
                let before = *own;
                own.effects |= theirs.effects;
                own.waits |= theirs.waits;
                own.calls_closures |= theirs.calls_closures;
                changed.extend((*own != before).then_some(caller));
            }
        }
        graph
    }

    pub fn habits(&self, function: TypeId) -> Habits {
        self.habits[self.numbers[&function]]
    }

    /// One for each call, and for each function that is used as a closure.
    pub fn callees(&mut self, function: &Function) -> Vec<TypeId> {
        let callee = |hole: &Hole| match hole {
            Hole::Callee(callee) => Some(callee.id),
            Hole::Type(describe) => {
                let id = describe(&mut self.facts);
                let Fact::Function(callee) = self.facts.get(id)? else { return None };
                Some(callee.id)
            }
            _ => None,
        };
        function.holes.iter().filter_map(callee).list()
    }

    /// With those of the functions and closures that its `parameters` hold.
    pub fn effects_of_call(&self, callee: TypeId, parameters: &[TypeId]) -> Effects {
        let Habits { mut effects, calls_closures, .. } = self.habits(callee);
        for &part in &parts(if calls_closures { parameters } else { &[] }, &self.facts) {
            effects |= match self.facts.get(part) {
                Some(Fact::Function(held)) => self.habits(held.id).effects,
                // The macro has seen any closure of the kernel's, and lets it do no more than read.
                None => Effects::READS,
                Some(_) => Effects::NONE,
            };
        }
        effects
    }

    fn own_habits(&mut self, function: &Function, callees: &[TypeId]) -> Habits {
        let mut own = Habits { effects: function.effects(), ..Habits::default() };
        own.waits = function.needs.iter().any(|need| matches!(need, Need::Cooperation))
            && !own.effects.intersects(Effects::ATOMIC_READ);
        if matches!(function.kind, FunctionKind::Intrinsic(_)) {
            return own;
        }
        let Some(template) = template::parse(function.text) else {
            return Habits { effects: Effects::OPAQUE, ..own };
        };
        each_expr(&template.body, &mut |expr, _| match expr {
            Expr::Builtin("load", _) => own.effects |= Effects::READS,
            Expr::Builtin("cell", _) => own.effects |= Effects::READS | Effects::WRITES,
            Expr::CallValue(..) => own.calls_closures = true,
            _ => {}
        });
        if matches!(function.kind, FunctionKind::User { .. })
            && self.has_pointers(function, callees)
        {
            own.effects |= Effects::READS | Effects::WRITES;
        }
        own
    }

    /// Whether it is given, makes or is returned a raw pointer, which may lead to any cell.
    fn has_pointers(&mut self, function: &Function, callees: &[TypeId]) -> bool {
        let results = callees.iter().filter_map(|callee| self.functions[callee].holes.first());
        let mut types = Vec::new();
        for hole in function.holes.iter().chain(results) {
            if let Hole::Type(ty) = hole {
                types.push(ty(&mut self.facts));
            }
        }
        let is_pointer = |&part: &TypeId| matches!(self.facts.get(part), Some(Fact::Pointer(_)));
        parts(&types, &self.facts).iter().any(is_pointer)
    }
}

/// Whether it reads an output's element itself, which gives a copy.
pub(super) fn copies_an_element(function: &Function) -> bool {
    if let FunctionKind::Intrinsic(intrinsic) = function.kind {
        return intrinsic == Intrinsic::CellGet;
    }
    let Some(template) = template::parse(function.text) else { return true };
    let mut loads = false;
    each_expr(&template.body, &mut |expr, _| loads |= matches!(expr, Expr::Builtin("load", _)));
    loads
}

/// The types, and all that they hold or refer to.
pub(super) fn parts(types: &[TypeId], facts: &Facts) -> FxHashSet<TypeId> {
    let (mut all, mut pending) = (FxHashSet::default(), types.to_vec());
    while let Some(ty) = pending.pop() {
        let is_new = all.insert(ty);
        match facts.get(ty).filter(|_| is_new) {
            Some(Fact::Shaped(Shape::Record(record), _)) => pending.extend(record.field_types()),
            Some(
                Fact::Shaped(Shape::Array(to, _) | Shape::SliceReference(to) | Shape::Alias(to), _)
                | Fact::Reference { to, .. }
                | Fact::Slice(to),
            ) => pending.push(*to),
            _ => {}
        }
    }
    all
}
