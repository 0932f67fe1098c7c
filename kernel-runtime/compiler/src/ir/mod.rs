//! A kernel between its templates and its GPU source: pure [`Term`]s in structured statements.

mod copy;
mod fold;
mod operator;
#[cfg(feature = "verify-ir")]
mod print;
mod site;
mod term;
mod unit;
mod usage;
#[cfg(feature = "verify-ir")]
mod verify;

pub use crate::intrinsic::{Effects, Intrinsic};
pub use copy::Renaming;
pub use operator::{Binary, Comparison, Count, Group, Position};
#[cfg(test)]
pub use print::Printer;
pub use site::{Message, Site};
pub use term::{Op, Term};
pub use unit::{BufferParameter, Extern, Unit};
pub use usage::{
    Usage, any_loop, any_stmt, count_stmts, each_stmt, each_stmt_mut, each_term, needed_by,
    rewrite_stmts, rewrite_terms, ways_out,
};
#[cfg(feature = "verify-ir")]
pub use verify::verify;

use crate::template::Location;
use crate::types::Type;
use std::rc::Rc;

pub type VariableId = usize;
pub type RoutineId = usize;

#[derive(Clone)]
pub struct Variable {
    /// Temporaries have none.
    pub name: Option<Rc<str>>,
    pub ty: Type,
    /// Whether a pointer to it may outlive the block that it is first given a value in.
    pub outlives_block: bool,
    /// Whether it must stay in one piece, because it gets its value in one.
    pub is_whole: bool,
    /// Where it lies in the parameter block. Nothing writes such a variable.
    pub offset: Option<usize>,
}

/// Names a block or a loop. The number is unique in its routine.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Label {
    pub name: &'static str,
    pub number: usize,
}

#[derive(Clone)]
pub struct Stmt {
    pub at: Location,
    pub action: Action,
}

#[derive(Clone)]
pub enum Action {
    /// A place, and its new value.
    Assign(Term, Term),
    /// A call or an intrinsic that must run exactly here, and the variable for its result.
    Effect(Option<VariableId>, Term),
    If(Term, Vec<Stmt>, Vec<Stmt>),
    Block(Label, Vec<Stmt>),
    Loop(Loop),
    /// Goes to the end of an enclosing block or loop.
    Exit(Label),
    Return(Option<Term>),
    /// Ends the thread, with the number of a site whose payload has been written.
    Panic(usize),
    Unreachable,
}

/// Repeats its body until something leaves it.
#[derive(Clone, Default)]
pub struct Loop {
    pub label: Label,
    pub body: Vec<Stmt>,
    /// How many times to unroll it, or zero for fully.
    pub unroll: Option<i128>,
    pub may_be_endless: bool,
    /// Whether it was written to end. A proof of that may rest on a counter's overflow, ages away.
    pub is_counted: bool,
    pub reads_atomics: bool,
    /// Whether it may be waiting, at a barrier or a vote, for what another thread gives.
    pub may_wait: bool,
    /// Whether its threads wait for each other in any way.
    pub cooperates: bool,
    pub role: LoopRole,
}

/// Which copy of a loop it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LoopRole {
    /// The only one.
    #[default]
    Plain,
    /// It runs if a test before it has found its range in bounds.
    Tested,
    /// It runs if that test has failed.
    Fallback,
}

impl Loop {
    /// Whether it may be waiting for a thread that has panicked.
    pub fn polls(&self) -> bool {
        self.reads_atomics || self.may_wait
    }

    /// Whether it also has no count of turns that would end it.
    pub fn may_wait_for_ever(&self) -> bool {
        self.polls() && !self.is_counted
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Inlining {
    /// It exists to be inlined, unless that makes the program too large.
    #[default]
    Always,
    /// The user insists.
    Forced,
    Never,
    /// The user has not said.
    Free,
    /// It passes on to forms in the vendors' languages, and so must stay a function.
    Native {
        is_inlined: Option<bool>,
    },
}

/// One instance of a function or closure, or a kernel.
#[derive(Clone, Default)]
pub struct Routine {
    pub symbol: String,
    pub location: Location,
    pub inlining: Inlining,
    pub params: Vec<VariableId>,
    pub result: Type,
    pub variables: Vec<Variable>,
    /// How many label numbers are in use.
    pub labels: usize,
    pub body: Vec<Stmt>,
}

impl Routine {
    pub fn variable(&mut self, name: Option<Rc<str>>, ty: &Type) -> VariableId {
        let outlives_block = name.is_none();
        let ty = ty.clone();
        self.variables.push(Variable { name, ty, outlives_block, is_whole: false, offset: None });
        self.variables.len() - 1
    }

    pub fn term(&self, id: VariableId) -> Term {
        Term::new(Op::Variable(id), self.variables[id].ty.clone(), Vec::new())
    }

    pub fn temporary(&mut self, ty: &Type) -> Term {
        let id = self.variable(None, ty);
        self.term(id)
    }

    pub fn label(&mut self, name: &'static str) -> Label {
        self.labels += 1;
        Label { name, number: self.labels }
    }
}

impl Action {
    pub fn at(self, at: Location) -> Stmt {
        Stmt { at, action: self }
    }
}

impl Stmt {
    /// The statement lists directly inside it.
    pub fn blocks(&self) -> [&[Self]; 2] {
        match &self.action {
            Action::If(_, then, otherwise) => [then, otherwise],
            Action::Block(_, body) | Action::Loop(Loop { body, .. }) => [body, &[]],
            _ => [&[], &[]],
        }
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Self>> {
        match &mut self.action {
            Action::If(_, then, otherwise) => up_to_two(Some(then), Some(otherwise)),
            Action::Block(_, body) | Action::Loop(Loop { body, .. }) => up_to_two(Some(body), None),
            _ => up_to_two(None, None),
        }
    }

    /// Its own terms, a place before its value.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        match &self.action {
            Action::Assign(place, value) => up_to_two(Some(place), Some(value)),
            Action::Effect(_, term) | Action::If(term, ..) => up_to_two(Some(term), None),
            Action::Return(term) => up_to_two(term.as_ref(), None),
            _ => up_to_two(None, None),
        }
    }

    pub fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        match &mut self.action {
            Action::Assign(place, value) => up_to_two(Some(place), Some(value)),
            Action::Effect(_, term) | Action::If(term, ..) => up_to_two(Some(term), None),
            Action::Return(term) => up_to_two(term.as_mut(), None),
            _ => up_to_two(None, None),
        }
    }

    /// Visits its own terms and every part of one.
    pub fn each_term(&self, visit: &mut dyn FnMut(&Term)) {
        for term in self.terms() {
            term.visit(visit);
        }
    }

    /// Puts what `replace` gives in place of each variable in its own terms.
    pub fn substitute(&mut self, replace: &dyn Fn(VariableId) -> Option<Term>) {
        for term in self.terms_mut() {
            *term = term.substituted(replace);
        }
    }

    /// The same, but a variable that is assigned to as a whole stays.
    pub fn substitute_reads(&mut self, replace: &dyn Fn(VariableId) -> Option<Term>) {
        match &mut self.action {
            Action::Assign(place, value) if place.variable().is_some() => {
                *value = value.substituted(replace);
            }
            _ => self.substitute(replace),
        }
    }

    /// The variable that it assigns to as a whole, and the value.
    pub fn assignment(&self) -> Option<(VariableId, &Term)> {
        let Action::Assign(place, value) = &self.action else { return None };
        Some((place.variable()?, value))
    }

    /// The routine that it calls.
    pub fn callee(&self) -> Option<RoutineId> {
        let Action::Effect(_, effect) = &self.action else { return None };
        if let Op::Call(callee) = effect.op { Some(callee) } else { None }
    }

    pub fn is_panic(&self) -> bool {
        matches!(self.action, Action::Panic(_))
    }

    /// The variable that it writes all or part of.
    pub fn written(&self) -> Option<VariableId> {
        match &self.action {
            Action::Assign(place, _) => place.root(),
            Action::Effect(result, _) => *result,
            _ => None,
        }
    }

    /// Whether it holds lists of statements, even empty ones.
    pub fn is_compound(&self) -> bool {
        matches!(self.action, Action::If(..) | Action::Block(..) | Action::Loop(_))
    }

    /// Whether it is a jump of any kind.
    pub fn jumps(&self) -> bool {
        use Action::{Exit, Panic, Return, Unreachable};
        matches!(self.action, Exit(_) | Return(_) | Panic(_) | Unreachable)
    }
}

fn up_to_two<T>(mut first: Option<T>, mut second: Option<T>) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || std::mem::replace(&mut first, second.take()))
}

/// Whether the statements end in a panic, which makes the branch to them a check.
pub fn is_doomed(stmts: &[Stmt]) -> bool {
    stmts.last().is_some_and(Stmt::is_panic)
}
