//! What each function that a kernel reaches may do, with all that it calls.

use super::walk::each_expr;
use crate::description::{Fact, Facts, Function, FunctionKind, Hole, Need, Shape};
use crate::intrinsic::Effects;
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
    pub habits: FxHashMap<TypeId, Habits>,
    pub facts: Facts,
}

impl Graph {
    pub fn new(Context { functions, types, .. }: Context) -> Self {
        let mut graph = Self { functions, habits: FxHashMap::default(), facts: types.facts };
        let mut callers: FxHashMap<TypeId, Vec<TypeId>> = FxHashMap::default();
        for (id, function) in graph.functions.clone() {
            let callees = graph.callees(&function);
            let own = graph.own_habits(&function, &callees);
            graph.habits.insert(id, own);
            callees.into_iter().for_each(|callee| callers.entry(callee).or_default().push(id));
        }
        let mut changed = Vec::from_iter(graph.functions.keys().copied());
        while let Some(callee) = changed.pop() {
            let theirs = graph.habits[&callee];
            for &caller in callers.get(&callee).into_iter().flatten() {
                let own = graph.habits.entry(caller).or_default();
                let before = *own;
                own.effects |= theirs.effects;
                own.waits |= theirs.waits;
                own.calls_closures |= theirs.calls_closures;
                changed.extend((*own != before).then_some(caller));
            }
        }
        graph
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
        function.holes.iter().filter_map(callee).collect()
    }

    /// With those of the functions and closures that its `parameters` hold.
    pub fn effects_of_call(&self, callee: TypeId, parameters: &[TypeId]) -> Effects {
        let Habits { mut effects, calls_closures, .. } = self.habits[&callee];
        for part in parts(if calls_closures { parameters } else { &[] }, &self.facts) {
            effects |= match self.facts.get(part) {
                Some(Fact::Function(held)) => self.habits[&held.id].effects,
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
        let types = Vec::from_iter(function.holes.iter().chain(results).filter_map(|hole| {
            if let Hole::Type(ty) = hole { Some(ty(&mut self.facts)) } else { None }
        }));
        let mut all = parts(&types, &self.facts).into_iter();
        all.any(|part| matches!(self.facts.get(part), Some(Fact::Pointer(_))))
    }
}

/// The types, and all that they hold or refer to.
pub(super) fn parts(types: &[TypeId], facts: &Facts) -> FxHashSet<TypeId> {
    let (mut all, mut pending) = (FxHashSet::default(), types.to_vec());
    while let Some(ty) = pending.pop() {
        let is_new = all.insert(ty);
        match facts.get(ty).filter(|_| is_new) {
            Some(Fact::Shaped(Shape::Record(record), _)) => {
                let fields = record.variants.iter().flat_map(|variant| &variant.fields);
                pending.extend(fields.map(|(_, field)| field));
            }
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
