//! Finds the places that a whole warp or block comes to together, so that its operations there need
//! not look for threads that are absent.

use crate::description::Scalar;
use crate::ir::{
    Action, Binary, Comparison, Group, Label, Op, Position, Routine, Stmt, Term, Usage, each_term,
};
use crate::types::Type;
use rustc_hash::FxHashMap;

/// Each pass carries what it has learnt round one more loop.
const MOST_PASSES: usize = 12;

/// The threads among which a value, or the way through the code, is the same.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Spread {
    #[default]
    Block,
    Warp,
    Thread,
}

/// What an integer leaves when divided by the size of a warp.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Rest {
    #[default]
    Any,
    Zero,
    /// The lane, and all lanes have the same quotient.
    Lane,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Divergence {
    spread: Spread,
    rest: Rest,
}

/// Answers each [`Op::IsWhole`]. `block` is that of a kernel, if it is known, and `may_leave` says
/// of each routine whether a thread can end in it.
pub(super) fn answer(routine: &mut Routine, block: Option<[u32; 3]>, may_leave: &[bool]) {
    let mut asks = false;
    each_term(&routine.body, &mut |term| asks |= matches!(term.op, Op::IsWhole(_)));
    if !asks {
        return;
    }
    let answers = [32, 64].map(|warp| {
        let block = block.filter(|block| block.iter().product::<u32>() % warp == 0)?;
        Analysis::new(routine, warp, block[0] % warp == 0, may_leave).settled(&routine.body)
    });
    fill(&mut routine.body, &answers);
}

type Answers = FxHashMap<*const Stmt, bool>;

fn fill(stmts: &mut [Stmt], answers: &[Option<Answers>; 2]) {
    for stmt in stmts {
        let key = std::ptr::from_ref(stmt);
        if let Action::Assign(_, value) = &mut stmt.action
            && matches!(value.op, Op::IsWhole(_))
        {
            let warp = Term::nullary(Op::WarpSize, Type::Scalar(Scalar::U32));
            let is_whole = |all: &Option<Answers>| all.as_ref()?.get(&key).copied();
            *value = match answers.each_ref().map(|all| is_whole(all) == Some(true)) {
                [true, false] => warp.compare(Comparison::Equal, &Term::int(32, Scalar::U32)),
                [narrow, wide] => Term::int((narrow && wide).into(), Scalar::Bool),
            };
        }
        stmt.blocks_mut().into_iter().flatten().for_each(|block| fill(block, answers));
    }
}

struct Analysis<'a> {
    warp: u32,
    /// Whether each warp lies within one row of the block.
    has_whole_rows: bool,
    may_leave: &'a [bool],
    usage: Vec<Usage>,
    variables: Vec<Divergence>,
    /// The variables that are known to be true.
    is_true: Vec<bool>,
    /// How far the threads have parted by the end of a turn of each loop.
    loops: FxHashMap<Label, Spread>,
    /// Each enclosing block and loop, and how the threads that have left it were chosen.
    open: Vec<(Label, Spread)>,
    /// How the threads that have ended were chosen.
    ended: Spread,
    answers: Answers,
    has_changed: bool,
}

impl<'a> Analysis<'a> {
    fn new(routine: &Routine, warp: u32, has_whole_rows: bool, may_leave: &'a [bool]) -> Self {
        let usage = Usage::of(routine);
        let spread = |it: &Usage| if it.is_addressed { Spread::Thread } else { Spread::Block };
        Self {
            warp,
            has_whole_rows,
            may_leave,
            variables: usage
                .iter()
                .map(|it| Divergence { spread: spread(it), rest: Rest::Any })
                .collect(),
            is_true: vec![false; usage.len()],
            usage,
            loops: FxHashMap::default(),
            open: Vec::new(),
            ended: Spread::Block,
            answers: Answers::default(),
            has_changed: false,
        }
    }

    fn settled(mut self, body: &[Stmt]) -> Option<Answers> {
        for _ in 0..MOST_PASSES {
            (self.has_changed, self.ended) = (false, Spread::Block);
            self.block(body, Spread::Block);
            if !self.has_changed {
                return Some(self.answers);
            }
        }
        None
    }

    fn here(&self, branches: Spread) -> Spread {
        self.open.iter().map(|open| open.1).fold(branches.max(self.ended), Spread::max)
    }

    fn block(&mut self, stmts: &[Stmt], branches: Spread) {
        for stmt in stmts {
            let here = self.here(branches);
            match &stmt.action {
                Action::Assign(place, value) => self.assign(stmt, place, value, here),
                Action::Effect(result, effect) => {
                    result.iter().for_each(|&id| self.raise(id, Spread::Thread));
                    if matches!(effect.op, Op::Call(callee) if self.may_leave[callee]) {
                        self.ended = Spread::Thread;
                    }
                }
                Action::If(condition, then, otherwise) => {
                    let is_true = |it: &Term| it.variable().is_some_and(|id| self.is_true[id]);
                    let is_false = condition.op == Op::Not && is_true(&condition.args[0]);
                    let arms = [(then, !is_false), (otherwise, !is_true(condition))];
                    let branches = branches.max(self.kind(condition).spread);
                    arms.iter().filter(|arm| arm.1).for_each(|arm| self.block(arm.0, branches));
                }
                Action::Block(label, body) => {
                    self.open.push((*label, Spread::Block));
                    self.block(body, branches);
                    self.open.pop();
                }
                Action::Loop(it) => {
                    let before = self.loops.get(&it.label).copied().unwrap_or_default();
                    self.ended = if it.polls() { Spread::Thread } else { self.ended };
                    self.open.push((it.label, before));
                    self.block(&it.body, branches);
                    let after = self.here(branches);
                    self.open.pop();
                    self.has_changed |= after > before.max(here);
                    self.loops.insert(it.label, after);
                }
                Action::Exit(label) => {
                    let left = self.open.iter_mut().filter(|open| open.0 == *label);
                    left.for_each(|open| open.1 = here);
                }
                Action::Return(_) | Action::Panic(_) => self.ended = here,
                Action::Unreachable => {}
            }
        }
    }

    fn assign(&mut self, stmt: &Stmt, place: &Term, value: &Term, here: Spread) {
        let Some(id) = place.root() else { return };
        let (kind, is_steady) = (self.kind(value), self.usage[id].is_steady());
        self.raise(id, kind.spread.max(self.kind(place).spread).max(here));
        if is_steady && value.op != Op::Unset {
            self.variables[id].rest = if here == Spread::Thread { Rest::Any } else { kind.rest };
        }
        if let Op::IsWhole(group) = value.op {
            let is_whole = here <= if group == Group::Warp { Spread::Warp } else { Spread::Block };
            self.answers.insert(stmt, is_whole);
            self.is_true[id] = is_whole && is_steady;
        }
    }

    fn raise(&mut self, id: usize, spread: Spread) {
        self.has_changed |= spread > self.variables[id].spread;
        self.variables[id].spread = self.variables[id].spread.max(spread);
    }

    fn kind(&self, term: &Term) -> Divergence {
        let args: Vec<Divergence> = term.args.iter().map(|arg| self.kind(arg)).collect();
        let widest = args.iter().map(|arg| arg.spread).max().unwrap_or_default();
        let scalar = term.args.first().and_then(|first| first.ty.scalar());
        let is_wide = term.ty.scalar().is_some_and(|it| it.is_integer() && it.bits() >= 32);
        let of = |index: usize| {
            args.get(index).filter(|it| it.rest == Rest::Lane || it.spread < Spread::Thread)
        };
        let rests = [0, 1].map(|index| of(index).map_or(Rest::Any, |it| it.rest));
        let (spread, rest) = match (&term.op, rests) {
            (Op::Variable(id), _) => return self.variables[*id],
            (Op::Position(Position::Thread, 0), _) if self.has_whole_rows => {
                (Spread::Thread, Rest::Lane)
            }
            (Op::Position(Position::Thread, _), _) if self.has_whole_rows => {
                (Spread::Warp, Rest::Any)
            }
            (Op::Position(Position::Thread, _) | Op::Lane | Op::Deref, _) => {
                (Spread::Thread, Rest::Any)
            }
            (Op::Int(value), _) if value % i128::from(self.warp) == 0 => (widest, Rest::Zero),
            (Op::WarpSize, _) => (widest, Rest::Zero),
            (Op::Cast, [rest, _]) if is_wide => (widest, rest),
            (Op::Binary(operator) | Op::Exact(operator), _) if is_wide => match (operator, rests) {
                (Binary::Add, [Rest::Zero, rest] | [rest, Rest::Zero]) => (widest, rest),
                (Binary::Mul, [Rest::Zero, _] | [_, Rest::Zero]) => (widest, Rest::Zero),
                (Binary::Div, [Rest::Lane, Rest::Zero])
                    if scalar.is_some_and(|it| !it.is_signed()) =>
                {
                    (Spread::Warp, Rest::Any)
                }
                (Binary::Shr, [Rest::Lane, _])
                    if term.args[1]
                        .known()
                        .is_some_and(|by| (self.warp.ilog2().into()..32).contains(&by)) =>
                {
                    (Spread::Warp, Rest::Any)
                }
                _ => (widest, Rest::Any),
            },
            (Op::Compare(Comparison::Less | Comparison::AtLeast), [Rest::Lane, Rest::Zero]) => {
                (Spread::Warp, Rest::Any)
            }
            _ => (widest, Rest::Any),
        };
        Divergence { spread, rest }
    }
}
