//! Finds out whether what a loop reads from an atomic can decide whether that loop goes on.
//!
//! If it can, the loop may be waiting for another thread, which the CPU must then let run. This is
//! a taint analysis, of data and of control. It follows each call anew, takes a variable or a buffer
//! as one *object* whatever its parts, and repeats until nothing changes. A check that fails does not
//! count as leaving a loop, or every `kept[count.fetch_add(1)] = x` would.

use crate::ir::{Action, Effects, Intrinsic, Label, Loop, Op, Routine, Stmt, Term, any_stmt};
use crate::listing::Listing;
use crate::opt;
use crate::types::{Type, Types};
use rustc_hash::FxHashSet;

/// A kernel that takes more statements than this to follow is taken to spin.
const BUDGET: usize = 1 << 20;
/// The object through which intrinsics pass values between threads.
const SCRATCH: usize = 0;
/// All shared memory.
const SHARED: usize = 1;

/// What is known of a value, or of all that an object has held.
#[derive(Clone, Default)]
struct Value {
    /// The objects that it may point into.
    targets: FxHashSet<usize>,
    /// The loops on whose atomic reads it depends. Each has an object, for what ends it.
    polls: FxHashSet<usize>,
}

impl Value {
    fn to(object: usize) -> Self {
        let mut pointer = Self::default();
        pointer.targets.insert(object);
        pointer
    }

    fn join(mut self, other: &Self) -> Self {
        add(&mut self.targets, &other.targets);
        add(&mut self.polls, &other.polls);
        self
    }
}

/// Tells whether any of the objects is new to the set.
fn add(set: &mut FxHashSet<usize>, objects: &FxHashSet<usize>) -> bool {
    let before = set.len();
    set.reserve(objects.len().saturating_sub(before));
    objects.iter().each(|&object| _ = set.insert(object));
    set.len() > before
}

/// A jump to a label or out of the routine, and what decides whether it is taken.
type Jump = (Option<Label>, Value);

#[derive(Default)]
struct Analysis<'a> {
    routines: &'a [Routine],
    source: Effects,
    /// Points to all that threads share.
    memory: Value,
    objects: Vec<Value>,
    /// How many of them this pass has come to.
    used: usize,
    /// The object of the current call's result, which its variables follow.
    frame: usize,
    loops: Vec<usize>,
    budget: usize,
    has_changed: bool,
    spins: bool,
}

/// The kernel is the last of the `routines`. A loop may wait through an effect of the kind `source`:
/// an atomic read, a warp operation, or a barrier and all the memory that it orders.
pub fn is_possible(routines: &[Routine], types: &Types, source: Effects) -> bool {
    let polls = |stmt: &Stmt| matches!(&stmt.action, Action::Loop(it) if has(it, source));
    if !routines.iter().any(|routine| any_stmt(&routine.body, &polls)) {
        return false;
    }
    // An iterator and its closures would otherwise be one object.
    let Ok(kernel) = &opt::taken_apart(routines, types) else { return true };
    let mut memory = Value::default();
    (0..=SHARED + kernel.params.len()).each(|object| _ = memory.targets.insert(object));
    let mut analysis = Analysis {
        routines,
        source,
        memory,
        budget: BUDGET,
        has_changed: true,
        ..Analysis::default()
    };
    while std::mem::take(&mut analysis.has_changed) && !analysis.spins {
        analysis.used = SHARED + 1;
        let buffers = kernel.params.iter().map(|_| Value::to(analysis.allocate(1))).list();
        analysis.call(kernel, buffers, &Value::default());
    }
    analysis.spins
}

fn has(it: &Loop, source: Effects) -> bool {
    if source == Effects::ATOMIC_READ { it.reads_atomics } else { it.cooperates }
}

impl Analysis<'_> {
    /// Each pass gets the same objects in the same order.
    fn allocate(&mut self, count: usize) -> usize {
        self.used += count;
        self.objects.resize(self.objects.len().max(self.used), Value::default());
        self.used - count
    }

    fn variable(&self, id: usize) -> Value {
        Value::to(self.frame + 1 + id)
    }

    fn load(&self, pointer: &Value) -> Value {
        let mut all = Value { polls: pointer.polls.clone(), ..Value::default() };
        for &object in &pointer.targets {
            all = all.join(&self.objects[object]);
        }
        all
    }

    fn store(&mut self, pointer: &Value, value: &Value) {
        for &object in &pointer.targets {
            let Value { targets, polls } = &mut self.objects[object];
            self.has_changed |= add(targets, &value.targets)
                | add(polls, &value.polls)
                | add(polls, &pointer.polls);
        }
    }

    fn address(&mut self, place: &Term) -> Value {
        match (&place.op, &place.args[..]) {
            (Op::Variable(id), _) => self.variable(*id),
            (Op::Member(..), [whole]) => self.address(whole),
            (Op::Element, [array, index]) => self.address(array).join(&self.value(index)),
            (Op::Deref, [pointer]) => self.value(pointer),
            _ => self.value(place),
        }
    }

    fn value(&mut self, term: &Term) -> Value {
        let mut value = match (&term.op, &term.args[..]) {
            (Op::Variable(_) | Op::Deref, _) => {
                let address = self.address(term);
                self.load(&address)
            }
            (Op::Address, [place]) => self.address(place),
            (Op::Shared(_), _) => Value::to(SHARED),
            (_, operands) => {
                let all =
                    operands.iter().fold(Value::default(), |all, it| all.join(&self.value(it)));
                // A pointer that is made from a number may lead anywhere.
                self.spins |= matches!((&term.ty, operands), (Type::Ptr(_), [it]) if it.ty.scalar().is_some());
                all
            }
        };
        if term.ty.scalar().is_some() {
            value.targets = FxHashSet::default();
        }
        value
    }

    /// `control` is what decides whether the code runs at all.
    fn call(&mut self, routine: &Routine, arguments: Vec<Value>, control: &Value) -> Value {
        let own = self.allocate(1 + routine.variables.len());
        let caller = std::mem::replace(&mut self.frame, own);
        for (&param, argument) in routine.params.iter().zip(arguments) {
            self.store(&self.variable(param), &argument);
        }
        self.stmts(&routine.body, control.clone());
        self.frame = caller;
        self.objects[own].clone()
    }

    fn effect(&mut self, effect: &Term, control: &Value) -> Value {
        let arguments = effect.args.iter().map(|argument| self.value(argument)).list();
        let effects = match effect.op {
            Op::Call(callee) => return self.call(&self.routines[callee], arguments, control),
            // The CPU runs the Rust that follows a native form.
            Op::Intrinsic(it) if it != Intrinsic::NativeForm => it.effects(),
            _ => Effects::NONE,
        };
        let mut result = arguments.iter().fold(control.clone(), Value::join);
        if effects.intersects(self.source) {
            self.loops.iter().each(|&own| _ = result.polls.insert(own));
            let syncs = effects.intersects(Effects::BARRIER)
                || effect.op == Op::Intrinsic(Intrinsic::WarpSync);
            if syncs && self.source.intersects(Effects::BARRIER) {
                self.store(&self.memory.clone(), &result);
            }
        } else if effects.intersects(Effects::READS | Effects::WRITES) {
            let memory = result.clone().join(&Value::to(SCRATCH));
            result = result.join(&self.load(&memory));
            if effects.intersects(Effects::WRITES) {
                self.store(&memory, &Value { polls: result.polls.clone(), ..Value::default() });
            }
        }
        result
    }

    /// Gives the jumps that leave the statements.
    fn stmts(&mut self, stmts: &[Stmt], mut control: Value) -> Vec<Jump> {
        let mut all = Vec::new();
        for stmt in stmts {
            self.budget = self.budget.saturating_sub(1);
            self.spins |= self.budget == 0;
            if self.spins {
                break;
            }
            let jumps = self.stmt(stmt, &control);
            control = jumps.iter().fold(control, |control, (_, cause)| control.join(cause));
            all.extend(jumps);
        }
        all
    }

    fn stmt(&mut self, stmt: &Stmt, control: &Value) -> Vec<Jump> {
        let (label, mut jumps) = match &stmt.action {
            Action::Assign(place, value) => {
                let (place, value) = (self.address(place), self.value(value));
                self.store(&place, &value.join(control));
                return Vec::new();
            }
            Action::Effect(result, effect) => {
                let value = self.effect(effect, control);
                result.inspect(|&id| self.store(&self.variable(id), &value));
                return Vec::new();
            }
            Action::If(condition, then, otherwise) => {
                let control = self.value(condition).join(control);
                let mut jumps = self.stmts(then, control.clone());
                jumps.extend(self.stmts(otherwise, control));
                return jumps;
            }
            Action::Exit(label) => return vec![(Some(*label), control.clone())],
            Action::Return(result) => {
                let value = result.as_ref().map(|result| self.value(result)).unwrap_or_default();
                self.store(&Value::to(self.frame), &value.join(control));
                return vec![(None, control.clone())];
            }
            Action::Panic(_) | Action::Unreachable => return Vec::new(),
            Action::Block(label, body) => (label, self.stmts(body, control.clone())),
            Action::Loop(it) => {
                let own = self.allocate(1);
                self.loops.push(own);
                let jumps = self.stmts(&it.body, control.clone().join(&self.objects[own]));
                self.loops.pop();
                jumps.iter().each(|(_, cause)| self.store(&Value::to(own), cause));
                // With no other way out, it waits for a check to fail.
                let is_endless = jumps.is_empty() && has(it, self.source);
                self.spins |= is_endless || self.objects[own].polls.contains(&own);
                (&it.label, jumps)
            }
        };
        jumps.retain(|(target, _)| *target != Some(*label));
        jumps
    }
}
