//! Checks, now that calls and types are known, what the macro assumed in splitting a kernel.

use super::habits::{Graph, parts};
use super::{AssumedCall, SplitAssumptions, walk};
use crate::description::{Fact, Facts, Function, FunctionKind, Hole, Shape};
use crate::intrinsic::Effects;
use crate::listing::Listing;
use crate::lower::Context;
use crate::template::{self, Expr};
use rustc_hash::FxHashMap;
use std::any::TypeId;

/// The calls in a kernel's own body, and its types: all that its split copy makes assumptions about.
pub struct Calls {
    /// By line and column.
    written: FxHashMap<(u32, u32), Vec<WrittenCall>>,
    /// How many calls and function items reach a wait.
    waiting: usize,
    facts: Facts,
}

struct WrittenCall {
    /// The callee's name, if it is the library's.
    library: Option<&'static str>,
    waits: bool,
    has_barrier: bool,
    /// With those of the closures that it is given.
    effects: Effects,
    /// Whether Rust borrows the first argument mutably, with no sign of it in the source.
    changes_receiver: bool,
}

impl Calls {
    /// The `context` must have lowered the kernel. Gives `None` if no copy could be right.
    pub(super) fn of(context: Context) -> Option<Self> {
        let kernel = &*context.kernel.clone();
        // A variable has another address in each thread loop.
        let template = template::parse(kernel.text).filter(|_| !context.addresses.are_visible())?;
        let mut graph = Graph::new(context);
        let (mut written, mut is_fit) = (FxHashMap::<_, Vec<_>>::default(), true);
        walk::each_expr(&template.body, &mut |expr, at| {
            for callee in callees(kernel, expr) {
                let call = WrittenCall::of(&mut graph, callee, matches!(expr, Expr::Method(..)));
                match expr {
                    Expr::Call(..) | Expr::Method(..) => {
                        written.entry((at.line, at.column)).or_default().push(call);
                    }
                    _ => is_fit &= call.is(AssumedCall::Pure),
                }
            }
            is_fit &= !finds_place_before_waiting(kernel, &graph, expr);
        });
        let direct = graph.callees(kernel);
        let waiting = direct.iter().filter(|callee| graph.habits(**callee).waits).count();
        is_fit.then_some(Self { written, waiting, facts: graph.facts })
    }

    /// Whether `assumptions` are true of the kernel, and none of the `kept` types can refer to a local.
    pub fn bear_out(&self, assumptions: &SplitAssumptions, kept: &[TypeId]) -> bool {
        let holds = |&(line, column, assumed): &_| match self.written.get(&(line, column)) {
            Some(calls) => calls.iter().all(|call| call.is(assumed)),
            // No function is called there. That is tame, but it is none of the library's.
            None => !matches!(assumed, AssumedCall::Library(_) | AssumedCall::Collective { .. }),
        };
        self.waiting == assumptions.collectives
            && assumptions.calls.iter().all(holds)
            && is_self_contained(kept, &self.facts)
    }
}

impl WrittenCall {
    fn of(graph: &mut Graph, callee: TypeId, is_method: bool) -> Self {
        let (function, habits) = (graph.functions[&callee].clone(), graph.habits(callee));
        let parameters = function.parameters().map(|ty| ty(&mut graph.facts)).list();
        let receiver = parameters.first().filter(|_| is_method).and_then(|&ty| graph.facts.get(ty));
        Self {
            library: (!matches!(function.kind, FunctionKind::User { .. })).then_some(function.name),
            waits: habits.waits,
            has_barrier: habits.effects.intersects(Effects::BARRIER),
            effects: graph.effects_of_call(callee, &parameters),
            changes_receiver: matches!(receiver, Some(Fact::Reference { mutable: true, .. })),
        }
    }

    fn is(&self, assumed: AssumedCall) -> bool {
        let personal = Effects::THREAD | Effects::PRINTS;
        let changing = Effects::WRITES | Effects::ATOMIC_READ | Effects::FENCE;
        let forbidden = match assumed {
            AssumedCall::Library(name) => return self.library == Some(name),
            AssumedCall::Collective { name, is_of_block } => {
                return self.library == Some(name) && self.waits && self.has_barrier == is_of_block;
            }
            AssumedCall::Impersonal => personal,
            AssumedCall::Uniform => personal | changing,
            AssumedCall::Pure => personal | changing | Effects::READS,
        };
        !self.changes_receiver && !self.effects.intersects(forbidden)
    }
}

/// The functions that an expression of the kernel's calls, apart from its operands.
fn callees<'a>(kernel: &'a Function, expr: &'a Expr) -> impl Iterator<Item = TypeId> {
    let holes = match expr {
        Expr::Call(hole, _) | Expr::Method(hole, _) => std::slice::from_ref(hole),
        Expr::Unary(_, hole, _) | Expr::Binary(_, hole, ..) => hole.as_slice(),
        Expr::Index(indexing) => &indexing.impls[..],
        _ => &[],
    };
    holes.iter().filter_map(|&hole| match kernel.holes.get(hole)? {
        Hole::Callee(callee) => Some(callee.id),
        _ => None,
    })
}

/// Whether it is like `a[i] += block::sum(x)` with an overloaded operator. Rust then works out `a[i]`
/// first, and the copy does so last, as Rust does for primitives.
fn finds_place_before_waiting(kernel: &Function, graph: &Graph, expr: &Expr) -> bool {
    let Expr::Binary(operator, _, place, value) = expr else { return false };
    let is_compound = operator.ends_with('=') && !["=", "==", "!=", "<=", ">="].contains(operator);
    let is_fixed = |part: &Expr| matches!(part, Expr::At(..) | Expr::Local(_) | Expr::Field(..));
    let waits = |part: &Expr| callees(kernel, part).any(|callee| graph.habits(callee).waits);
    is_compound
        && callees(kernel, expr).next().is_some()
        && walk::any(place, &|part| !is_fixed(part))
        && walk::any(value, &waits)
}

/// Whether the types are known to hold no reference, pointer or closure.
fn is_self_contained(types: &[TypeId], facts: &Facts) -> bool {
    let is_value =
        |&part: &_| !matches!(facts.shape_of(part), Some(Shape::SliceReference(_)) | None);
    parts(types, facts).iter().all(is_value)
}
