//! Removes the checks that cannot fail, and does index arithmetic in 32 bits where that is exact.
//!
//! One walk over a routine follows each integer as a polynomial that equals it *modulo its type*, so
//! that wrapping needs no thought until something compares, widens or divides the value. Whatever is
//! not understood, such as each load, is a new unknown, and so stays checked.

mod alignment;
mod arithmetic;
mod audit;
mod copies;
mod flow;
mod invariants;
mod loops;
mod relevance;
mod solver;
mod state;
mod value;
mod versions;

pub use solver::{Fit, Preconditions};

use crate::abi::{Assumptions, Launches, MOST_BLOCK_THREADS};
use crate::ir::{Label, Routine, Term, Usage, count_stmts};
use crate::types::Types;
use rustc_hash::FxHashSet;
use solver::{Effort, Interval, Meaning, Poly, Solver};
use state::{Edge, Mark, State};

/// How many statements of a routine may be written twice.
const MOST_COPIED: usize = 2000;

/// How often a routine's statements may be walked, and how many steps of search it may take.
const WALKS: Budget = Budget { least: 10_000, per_statement: 16 };
const STEPS: Budget = Budget { least: 50_000, per_statement: 64 };

/// It is in proportion to the routine, so that time is too, and a long routine keeps its proofs.
/// The benchmarks and examples take at most 4 walks and 15 steps for each statement.
struct Budget {
    least: usize,
    per_statement: usize,
}

impl Budget {
    fn for_routine(&self, statements: usize) -> usize {
        self.least + self.per_statement * statements
    }
}

/// What the routines of one program share.
pub(super) struct Prover<'a> {
    solver: Solver<'a>,
    /// The value of each [`Position`](crate::ir::Position) along each axis.
    positions: [[Poly; 4]; 3],
    warp_size: Poly,
    lane: Poly,
    is_audited: bool,
}

impl<'a> Prover<'a> {
    pub fn new(
        assumptions: &Assumptions,
        most_threads: Option<usize>,
        launches: Launches<'a>,
    ) -> Self {
        let mut solver = Solver::new(launches);
        let warp_size = solver.atom(Meaning::WarpSize, Interval::new(32, 64));
        let below = |solver: &mut Solver<'_>, extent: &Poly| match solver.range(extent).high {
            1 => Poly::constant(0),
            most => {
                let index = Poly::from(solver.unknown(Interval::new(0, most - 1)));
                solver.note(extent.minus(&index).affine(1, -1));
                index
            }
        };
        let mut along = |axis: usize| {
            let threads = match assumptions.block {
                Some(block) => Interval::new(block[axis].into(), block[axis].into()),
                None => {
                    Interval::new(1, most_threads.unwrap_or(MOST_BLOCK_THREADS as usize) as i128)
                }
            };
            let threads = solver.atom(Meaning::BlockExtent(axis), threads);
            let blocks = solver.atom(Meaning::GridExtent(axis), Interval::new(1, u32::MAX.into()));
            let block = below(&mut solver, &blocks);
            [below(&mut solver, &threads), block, threads, blocks]
        };
        let (z, y, x) = (along(2), along(1), along(0));
        let lane = below(&mut solver, &warp_size);
        Self { solver, positions: [x, y, z], warp_size, lane, is_audited: assumptions.is_audited }
    }

    pub fn improve(&mut self, routine: &mut Routine, types: &Types) {
        let (usage, start) = (Usage::of(routine), self.solver.mark());
        let body = std::mem::take(&mut routine.body);
        let size = count_stmts(&body);
        self.solver.allow_steps(STEPS.for_routine(size));
        let mut walker = Walker {
            solver: &mut self.solver,
            positions: &self.positions,
            warp_size: &self.warp_size,
            lane: &self.lane,
            types,
            is_relevant: relevance::of_variables(routine, &body),
            follows_pointers: alignment::matters(&body, types),
            state: State::new(usage.len()),
            usage,
            routine,
            most_effort: Effort::Launch,
            open: Vec::new(),
            exits: Vec::new(),
            compared: None,
            doubts: FxHashSet::default(),
            walks: WALKS.for_routine(size),
            needs: Vec::new(),
            is_in_fallback: false,
            room: MOST_COPIED,
            audits: self.is_audited.then(Vec::new),
        };
        let mut improved = Vec::new();
        walker.block(&body, &mut improved);
        routine.body = improved;
        self.solver.forget_since(start);
    }

    pub fn into_preconditions(self) -> Preconditions {
        self.solver.into_preconditions()
    }
}

/// The state of walking over one routine.
struct Walker<'w, 'a> {
    solver: &'w mut Solver<'a>,
    positions: &'w [[Poly; 4]; 3],
    warp_size: &'w Poly,
    lane: &'w Poly,
    types: &'w Types,
    routine: &'w mut Routine,
    usage: Vec<Usage>,
    /// Whether each variable has a part in an index or a branch.
    is_relevant: Vec<bool>,
    follows_pointers: bool,
    state: State,
    most_effort: Effort,
    /// The blocks and loops round the statement, each with where it started.
    open: Vec<(Label, Mark)>,
    /// The jumps to their ends so far.
    exits: Vec<(Label, Edge)>,
    /// While a loop is being probed: the difference of the two sides of each comparison.
    compared: Option<Vec<Poly>>,
    /// The invariants that turned out false.
    doubts: FxHashSet<(Label, invariants::Key)>,
    /// How many more statements may be walked before loops stop getting invariants.
    walks: usize,
    /// Those of each enclosing loop.
    needs: Vec<versions::Needs>,
    /// Whether the statement is in a loop that runs only on the way to a panic.
    is_in_fallback: bool,
    /// How many more statements may be written twice.
    room: usize,
    /// In an audit: what must hold before the statement, for its improvements to be right.
    audits: Option<Vec<Term>>,
}
