//! Writes out each turn of a short loop over a local array of indices or slices. The array can then
//! be split, and a proof can follow each of its elements.

use crate::ir::{
    Action, Loop, Op, Renaming, Routine, Stmt, Term, Usage, VariableId, each_stmt, each_term,
};
use crate::listing::Listing;
use crate::types::{LONGEST_STEERING_ARRAY, Type, Types};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many statements this may add to a routine at one time.
const MOST_STATEMENTS: usize = 4000;

/// The variables whose values are known at some point.
type Constants = FxHashMap<VariableId, Term>;

/// Tells whether it found any such loop.
pub(super) fn short_loops(routine: &mut Routine, types: &Types) -> bool {
    if open_indices(&routine.body, types).is_empty() {
        return false;
    }
    let (usage, body) = (Usage::of(routine), std::mem::take(&mut routine.body));
    let mut unroller =
        Unroller { routine, types, usage, room: MOST_STATEMENTS, has_unrolled: false };
    unroller.routine.body = unroller.block(body, &mut Constants::default());
    unroller.has_unrolled
}

/// The indices into such arrays that are not constants.
fn open_indices(stmts: &[Stmt], types: &Types) -> Vec<Term> {
    let mut found = Vec::new();
    each_term(stmts, &mut |term| {
        let array = match (&term.op, term.args.first()) {
            (Op::Element, Some(array)) => array,
            (Op::Offset, Some(start))
                if start.op == Op::Address && start.args[0].op == Op::Element =>
            {
                &start.args[0].args[0]
            }
            _ => return,
        };
        let is_local = matches!(array.ty, Type::Array(..)) && array.root().is_some();
        if is_local && term.args[1].known().is_none() && types.may_steer(&array.ty) {
            found.push(term.args[1].clone());
        }
    });
    found
}

struct Unroller<'a> {
    routine: &'a mut Routine,
    types: &'a Types,
    usage: Vec<Usage>,
    room: usize,
    has_unrolled: bool,
}

impl Unroller<'_> {
    fn block(&mut self, stmts: Vec<Stmt>, known: &mut Constants) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(stmts.len());
        for stmt in stmts {
            if out.last().is_some_and(Stmt::jumps) {
                break;
            }
            self.stmt(stmt, known, &mut out);
        }
        out
    }

    fn stmt(&mut self, mut stmt: Stmt, known: &mut Constants, out: &mut Vec<Stmt>) {
        stmt.substitute_reads(&|id| known.get(&id).cloned());
        match &mut stmt.action {
            Action::If(condition, then, otherwise) if condition.known().is_some() => {
                let taken = if condition.known() == Some(0) { otherwise } else { then };
                return out.extend(self.block(std::mem::take(taken), known));
            }
            Action::Loop(it) if let Some(turns) = self.turns(it, known) => {
                self.has_unrolled = true;
                stmt.action = Action::Block(it.label, turns);
                forget(&stmt, known);
                return out.push(stmt);
            }
            Action::Loop(_) => forget(&stmt, known),
            _ => {}
        }
        for block in stmt.blocks_mut().filter(|block| !block.is_empty()) {
            // What is never read again need not be copied.
            let mut inside = Constants::default();
            each_term(block, &mut |term| {
                if let Some(id) = term.variable()
                    && let Some(value) = known.get(&id)
                {
                    inside.insert(id, value.clone());
                }
            });
            *block = self.block(std::mem::take(block), &mut inside);
        }
        forget(&stmt, known);
        if let Some((id, value)) = stmt.assignment()
            && !self.usage[id].is_addressed
            && value.known().is_some()
        {
            known.insert(id, value.clone());
        }
        out.push(stmt);
    }

    /// All the turns of a loop, if they are few, and if that makes some index a constant.
    fn turns(&mut self, it: &Loop, known: &Constants) -> Option<Vec<Stmt>> {
        let (mut size, mut written, mut inner) = (0, FxHashSet::default(), FxHashSet::default());
        each_stmt(&it.body, &mut |stmt| {
            size += 1;
            stmt.written().inspect(|&id| _ = written.insert(id));
            if let Action::Loop(it) = &stmt.action {
                each_stmt(&it.body, &mut |stmt| _ = stmt.written().map(|id| inner.insert(id)));
            }
        });
        let has = |index: &Term, any: &FxHashSet<VariableId>| {
            index.any(&|it| it.variable().is_some_and(|id| any.contains(&id)))
        };
        let is_own = |it: &Term| has(it, &written) && !has(it, &inner);
        let may = !it.cooperates && !it.polls() && matches!(it.unroll, None | Some(0));
        let gains = may && open_indices(&it.body, self.types).iter().any(is_own);
        (gains && size <= self.room).then_some(())?;

        // This takes time for each variable of the routine, so only a loop that spends room has it.
        let inside = Usage::within(&it.body, self.usage.len());
        let (mut known, mut turns, room) = (known.clone(), Vec::new(), self.room);
        let locals = (0..inside.len()).filter(|&id| inside[id].is_all_of(self.usage[id])).list();
        for _ in 0..=LONGEST_STEERING_ARRAY {
            self.room = self.room.checked_sub(size)?;
            let mut renaming = Renaming::default();
            for &id in &locals {
                renaming.variables.insert(id, self.routine.twin(id));
                self.usage.push(self.usage[id]);
            }
            let turn = self.routine.copied(&it.body, &mut renaming);
            turns.extend(self.block(turn, &mut known));
            if turns.last().is_some_and(Stmt::jumps) {
                return Some(turns);
            }
        }
        // Part of the room stays spent, which bounds the time that loops inside loops take.
        self.room = room - (room - self.room) / 8;
        None
    }
}

fn forget(stmt: &Stmt, known: &mut Constants) {
    each_stmt(std::slice::from_ref(stmt), &mut |stmt| {
        _ = stmt.written().map(|id| known.remove(&id))
    });
}
