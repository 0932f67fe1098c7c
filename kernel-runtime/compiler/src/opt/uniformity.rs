//! Finds the places that a whole warp or block comes to together, so that its operations there need
//! not look for threads that are absent.

use crate::description::Scalar;
use crate::ir::{
    Action, Binary, Comparison, Group, Label, Op, Position, Routine, Stmt, Term, Usage,
    each_stmt_mut, each_term,
};
use crate::listing::Listing;
use crate::types::Type;
use rustc_hash::FxHashSet;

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
    let whole_with = |warp: u32| {
        let block = block.filter(|[x, y, z]| x * y * z % warp == 0)?;
        Analysis::new(routine, warp, block[0] % warp == 0, may_leave).settled(&routine.body)
    };
    let (narrow, wide) = (whole_with(32).unwrap_or_default(), whole_with(64).unwrap_or_default());
    each_stmt_mut(&mut routine.body, &mut |stmt| {
        let key = address(stmt);
        if let Action::Assign(_, value) = &mut stmt.action
            && matches!(value.op, Op::IsWhole(_))
        {
            let warp = Term::nullary(Op::WarpSize, Type::Scalar(Scalar::U32));
            *value = match (narrow.contains(&key), wide.contains(&key)) {
                (true, false) => warp.compare(Comparison::Equal, &Term::int(32, Scalar::U32)),
                (narrow, wide) => Term::int((narrow && wide).into(), Scalar::Bool),
            };
        }
    });
}

fn address(stmt: &Stmt) -> usize {
    std::ptr::from_ref(stmt).addr()
}

#[derive(Default)]
struct Analysis<'a> {
    warp: u32,
    /// Whether each warp lies within one row of the block.
    has_whole_rows: bool,
    may_leave: &'a [bool],
    usage: Vec<Usage>,
    variables: Vec<Divergence>,
    /// The variables that are known to be true.
    is_true: Vec<bool>,
    /// How far the threads have parted by the end of a turn of each loop, by its label's number.
    loops: Vec<Spread>,
    /// Each enclosing block and loop, and how the threads that have left it were chosen.
    open: Vec<(Label, Spread)>,
    /// How the threads that have ended were chosen.
    ended: Spread,
    /// The address of each question whose answer is yes.
    whole: FxHashSet<usize>,
    has_changed: bool,
}

impl<'a> Analysis<'a> {
    fn new(routine: &Routine, warp: u32, has_whole_rows: bool, may_leave: &'a [bool]) -> Self {
        let usage = Usage::of(routine);
        let divergence = |it: &Usage| Divergence {
            spread: if it.is_addressed { Spread::Thread } else { Spread::Block },
            rest: Rest::Any,
        };
        Self {
            warp,
            has_whole_rows,
            may_leave,
            variables: usage.iter().map(divergence).list(),
            is_true: vec![false; usage.len()],
            usage,
            loops: vec![Spread::Block; routine.labels + 1],
            ..Self::default()
        }
    }

    fn settled(mut self, body: &[Stmt]) -> Option<FxHashSet<usize>> {
        for _ in 0..MOST_PASSES {
            (self.has_changed, self.ended) = (false, Spread::Block);
            self.block(body, Spread::Block);
            if !self.has_changed {
                return Some(self.whole);
            }
        }
        None
    }

    fn here(&self, branches: Spread) -> Spread {
        self.open.iter().fold(branches.max(self.ended), |widest, open| widest.max(open.1))
    }

    fn block(&mut self, stmts: &[Stmt], branches: Spread) {
        for stmt in stmts {
            let here = self.here(branches);
            match &stmt.action {
                Action::Assign(place, value) => self.assign(stmt, place, value, here),
                Action::Effect(result, _) => {
                    result.inspect(|&id| self.raise(id, Spread::Thread));
                    if stmt.callee().is_some_and(|callee| self.may_leave[callee]) {
                        self.ended = Spread::Thread;
                    }
                }
                Action::If(condition, then, otherwise) => {
                    let is_true = |it: &Term| it.variable().is_some_and(|id| self.is_true[id]);
                    let is_false = condition.op == Op::Not && is_true(&condition.args[0]);
                    let arms = [(then, !is_false), (otherwise, !is_true(condition))];
                    let branches = branches.max(self.kind(condition).spread);
                    arms.iter().filter(|arm| arm.1).each(|arm| self.block(arm.0, branches));
                }
                Action::Block(label, body) => {
                    self.open.push((*label, Spread::Block));
                    self.block(body, branches);
                    self.open.pop();
                }
                Action::Loop(it) => {
                    let before = self.loops[it.label.number];
                    self.ended = if it.polls() { Spread::Thread } else { self.ended };
                    self.open.push((it.label, before));
                    self.block(&it.body, branches);
                    let after = self.here(branches);
                    self.open.pop();
                    self.has_changed |= after > before.max(here);
                    self.loops[it.label.number] = after;
                }
                Action::Exit(label) => {
                    if let Some(left) = self.open.iter_mut().find(|open| open.0 == *label) {
                        left.1 = here;
                    }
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
            match is_whole {
                true => self.whole.insert(address(stmt)),
                false => self.whole.remove(&address(stmt)),
            };
            self.is_true[id] = is_whole && is_steady;
        }
    }

    fn raise(&mut self, id: usize, spread: Spread) {
        self.has_changed |= spread > self.variables[id].spread;
        self.variables[id].spread = self.variables[id].spread.max(spread);
    }

    fn kind(&self, term: &Term) -> Divergence {
        let args = term.args.iter().map(|arg| self.kind(arg)).list();
        let widest = args.iter().fold(Spread::Block, |widest, arg| widest.max(arg.spread));
        let scalar = term.args.first().and_then(|first| first.ty.scalar());
        let is_wide = term.ty.integer().is_some_and(|it| it.bits() >= 32);
        let rest_of = |index: usize| match args.get(index) {
            Some(it) if it.rest == Rest::Lane || it.spread < Spread::Thread => it.rest,
            _ => Rest::Any,
        };
        let rests = [rest_of(0), rest_of(1)];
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
