//! Checks the rules that every pass may rely on, and must keep.

mod terms;
#[cfg(test)]
mod tests;

use super::print::Printer;
use super::{Action, Effects, Label, Loop, Op, Routine, Stmt, Term, VariableId};
use crate::Refusal;
use crate::types::{Member, Type, Types};
use kernel_support::setting;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;
use terms::is_alike;

/// An `Err` says which rule is broken.
type Checked<T = ()> = Result<T, String>;

/// The pass whose results are printed.
static PRINTED: LazyLock<Option<String>> =
    LazyLock::new(|| setting::text("GPU_KERNEL_PRINT_AFTER"));

/// Checks `routine` as `pass` has left it. It may call any of `callees`.
pub fn verify(
    pass: &str,
    routine: &Routine,
    callees: &[Routine],
    types: &Types,
) -> Result<(), Refusal> {
    if PRINTED.as_deref() == Some(pass) {
        eprintln!("after `{pass}`:\n{}", Printer { routine, types }.routine());
    }
    let mut verifier = Verifier {
        routine,
        callees,
        types,
        parts: FxHashMap::default(),
        assigned: (pass == "lower").then(|| routine.params.iter().copied().collect()),
        labels: FxHashSet::default(),
        open: Vec::new(),
        solitary_loops: 0,
        is_reached: true,
        latest: None,
    };
    verifier.routine().map_err(|rule| {
        let printer = Printer { routine, types };
        let place = verifier.latest.map_or(String::new(), |stmt| {
            format!("\n  in `{}`, from {}:{}", printer.head(stmt), stmt.at.file, stmt.at.line)
        });
        let bug = "which is a bug in kernel-runtime";
        Refusal(format!("after `{pass}`, {rule}, {bug}{place}\n{}", printer.routine()))
    })
}

struct Verifier<'a> {
    routine: &'a Routine,
    callees: &'a [Routine],
    types: &'a Types,
    parts: FxHashMap<Type, Vec<Member>>,
    /// The parameters, and the variables that a statement so far assigns to. Only lowering must
    /// assign first: a pass may remove a dead assignment, and leave a use that is just as dead.
    assigned: Option<FxHashSet<VariableId>>,
    labels: FxHashSet<usize>,
    /// Each enclosing block and loop, and whether control reaches a jump out of it.
    open: Vec<(Label, bool)>,
    /// How many of those are loops which say that their threads never meet.
    solitary_loops: usize,
    /// Whether control can come to the statement at hand.
    is_reached: bool,
    latest: Option<&'a Stmt>,
}

fn require(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

impl<'a> Verifier<'a> {
    fn routine(&mut self) -> Checked {
        self.routine.params.iter().try_for_each(|&id| self.type_of(id).map(drop))?;
        self.block(&self.routine.body)?;
        self.latest = None;
        require(
            !self.is_reached || self.routine.result.is_void(),
            "the routine ends with no result",
        )
    }

    fn type_of(&self, id: VariableId) -> Checked<&'a Type> {
        let variable = self.routine.variables.get(id);
        variable.map(|it| &it.ty).ok_or_else(|| format!("%{id} is no variable"))
    }

    fn block(&mut self, stmts: &'a [Stmt]) -> Checked {
        stmts.iter().try_for_each(|stmt| {
            self.latest = Some(stmt);
            self.stmt(stmt)?;
            self.is_reached &= !stmt.jumps();
            Ok(())
        })
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> Checked {
        match &stmt.action {
            Action::Assign(place, value) => self.assignment(place, value),
            Action::Effect(result, effect) => self.effect(*result, effect),
            Action::If(condition, then, otherwise) => {
                self.term(condition)?;
                require(condition.ty == Type::BOOL, "a condition is no `bool`")?;
                let (before, known) = (self.is_reached, condition.known());
                self.is_reached = before && known != Some(0);
                self.block(then)?;
                let first = std::mem::replace(&mut self.is_reached, before && known != Some(1));
                self.block(otherwise)?;
                self.is_reached |= first;
                Ok(())
            }
            Action::Block(label, body) => {
                let is_left = self.labelled(*label, body)?;
                self.is_reached |= is_left;
                Ok(())
            }
            Action::Loop(Loop { label, body, cooperates, .. }) => {
                self.solitary_loops += usize::from(!cooperates);
                self.is_reached = self.labelled(*label, body)?;
                self.solitary_loops -= usize::from(!cooperates);
                Ok(())
            }
            Action::Exit(label) => {
                let target = self.open.iter_mut().find(|open| open.0 == *label);
                target.ok_or("a jump is outside its target")?.1 |= self.is_reached;
                Ok(())
            }
            Action::Return(value) => {
                value.iter().try_for_each(|value| self.term(value))?;
                let result = &self.routine.result;
                let fits = value.as_ref().map_or(result.is_void(), |it| is_alike(&it.ty, result));
                require(fits, "a result has the wrong type")
            }
            Action::Panic(_) | Action::Unreachable => Ok(()),
        }
    }

    /// Tells whether control reaches a jump to the label.
    fn labelled(&mut self, label: Label, body: &'a [Stmt]) -> Checked<bool> {
        let is_own = label.number <= self.routine.labels && self.labels.insert(label.number);
        require(is_own, "a label has no number of its own")?;
        self.open.push((label, false));
        self.block(body)?;
        Ok(self.open.pop().is_some_and(|open| open.1))
    }

    fn assigns(&mut self, id: Option<VariableId>) {
        self.assigned.iter_mut().for_each(|all| all.extend(id));
    }

    fn assignment(&mut self, place: &Term, value: &Term) -> Checked {
        if !matches!(value.op, Op::IsWhole(_)) {
            self.term(value)?;
        }
        self.assigns(place.root());
        self.term(place)?;
        let is_place = matches!(place.base().op, Op::Variable(_) | Op::Deref);
        require(is_place, "what is assigned to is no place")?;
        require(is_alike(&place.ty, &value.ty), "a value has another type than its place")
    }

    fn effect(&mut self, result: Option<VariableId>, effect: &Term) -> Checked {
        effect.args.iter().try_for_each(|arg| self.term(arg))?;
        match effect.op {
            Op::Call(id) => {
                let callee = self.callees.get(id).ok_or("a call is of no earlier routine")?;
                let params = callee.params.iter().map(|&param| &callee.variables[param].ty);
                let fits = params.len() == effect.args.len()
                    && params.zip(&effect.args).all(|(ty, arg)| is_alike(ty, &arg.ty))
                    && is_alike(&callee.result, &effect.ty);
                require(fits, "a call does not match its routine")?;
            }
            Op::Intrinsic(intrinsic) if intrinsic.effects().is_ordered() => {
                let effects = intrinsic.effects();
                let meets = effects.intersects(Effects::BARRIER | Effects::WARP);
                require(
                    !meets || self.solitary_loops == 0,
                    "a loop hides that threads meet in it",
                )?;
            }
            _ => return Err("an effect is a pure term".into()),
        }
        let Some(result) = result else { return Ok(()) };
        self.assigns(Some(result));
        require(is_alike(self.type_of(result)?, &effect.ty), "a result has the wrong type")
    }
}
