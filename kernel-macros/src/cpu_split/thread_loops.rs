//! Gathers each thread's statements into thread loops, and finds the variables that outlive one.

use super::plain;
use super::tree::{KeptCode, Loop, Node, ThreadLoop, flatten};
use super::variables::{Borrowing, Referent, Variables, Vars};
use crate::syntax::variable_name;
use std::collections::BTreeMap;
use syn::{Expr, Stmt};

#[derive(Default)]
pub struct Plan {
    pub nodes: Vec<Node>,
    pub variables: Variables,
    /// The variables that need a slot.
    pub stored: Vars,
    /// Those whose cells no other OS thread can touch.
    pub plain: Vars,
}

impl Plan {
    pub fn new(mut nodes: Vec<Node>, variables: Variables) -> Option<Self> {
        gather(&mut nodes, &variables);
        let mut liveness =
            Liveness { variables: &variables, stored: Vars::new(), loops: BTreeMap::new() };
        liveness.before(&mut nodes, Vars::new());
        let stored = liveness.stored;
        let is_stuck =
            |node: &Node| matches!(node, Node::ThreadLoop(it) if !can_store(it, &variables));
        (!flatten(&nodes).into_iter().any(is_stuck)).then_some(())?;
        let is_closure = |&var: &usize| matches!(variables[var].referent, Referent::Closure);
        (!stored.iter().any(is_closure)).then_some(())?;
        Some(Self { plain: plain::cells(&nodes, &variables), nodes, variables, stored })
    }

    pub fn collectives(&self) -> usize {
        let nodes = flatten(&self.nodes).into_iter();
        nodes.filter(|node| matches!(node, Node::Barrier { .. } | Node::Collective(_))).count()
    }

    pub fn has_collectives(&self) -> bool {
        self.collectives() > 0
    }

    pub fn has_rounds(&self) -> bool {
        let nodes = flatten(&self.nodes);
        nodes.iter().any(|node| matches!(node, Node::ThreadLoop(it) if it.rounds.is_some()))
    }

    pub fn has_plain_output(&self) -> bool {
        self.plain.iter().any(|&var| matches!(self.variables[var].referent, Referent::Output))
    }

    /// How many stored variables may well hold a reference.
    pub fn doubts(&self) -> usize {
        let may_borrow = |&&var: &&usize| self.variables[var].borrowing == Borrowing::Possible;
        self.stored.iter().filter(may_borrow).count()
    }
}

fn gather(nodes: &mut Vec<Node>, variables: &Variables) {
    let has_remat =
        |code: &KeptCode| code.declares.first().is_some_and(|&var| variables[var].remat.is_some());
    let flush = |pending: &mut Vec<KeptCode>, nodes: &mut Vec<Node>| {
        // Each thread must run a rematerialised `let` once in its place, unless it cannot panic.
        let is_idle =
            |code: &KeptCode| has_remat(code) && variables[code.declares[0]].term.is_some();
        let codes = std::mem::take(pending);
        if !codes.iter().all(is_idle) {
            nodes.push(Node::ThreadLoop(ThreadLoop { codes, ..ThreadLoop::default() }));
        }
    };
    let mut pending = Vec::new();
    for mut node in std::mem::take(nodes) {
        node.children_mut().iter_mut().for_each(|nodes| gather(nodes, variables));
        match node {
            Node::Code(code) if !code.is_uniform => pending.push(code),
            Node::Code(KeptCode { statement: Stmt::Item(_), .. }) => nodes.push(node),
            _ => {
                flush(&mut pending, nodes);
                nodes.push(node);
            }
        }
    }
    flush(&mut pending, nodes);
}

impl ThreadLoop {
    pub fn declared(&self) -> Vars {
        let index = self.rounds.iter().flat_map(|rounds| &rounds.index);
        self.codes.iter().flat_map(|code| &code.declares).chain(index).copied().collect()
    }

    /// The `mut` variables that it changes, and that are needed later.
    pub fn updated(&self, variables: &Variables) -> Vars {
        let uses = self.codes.iter().map(|code| &code.uses);
        let vars = uses.flat_map(|uses| uses.changes.iter().chain(&uses.receivers)).copied();
        vars.filter(|var| variables[*var].is_mut && self.live.contains(var)).collect()
    }
}

/// What a thread loop updates must have a value when it starts, and still go by its name when it ends.
fn can_store(thread_loop: &ThreadLoop, variables: &Variables) -> bool {
    let declared = thread_loop.declared();
    let is_absent = |later| !declared.contains(later) && !thread_loop.inputs.contains(later);
    let is_visible = |&var: &usize| variables[var].shadows.iter().all(is_absent);
    let changed = thread_loop.codes.iter().flat_map(|code| &code.uses.changes);
    thread_loop.updated(variables).iter().all(is_visible)
        && changed.filter(|&&var| variables[var].is_deferred).all(|var| declared.contains(var))
}

/// A variable that has been moved from cannot be stored, so each is stored only while it is live.
struct Liveness<'a> {
    variables: &'a Variables,
    stored: Vars,
    /// What is live at the top of each loop, and after it.
    loops: BTreeMap<usize, [Vars; 2]>,
}

impl Liveness<'_> {
    /// What is live before `nodes`, given what is after them.
    fn before(&mut self, nodes: &mut [Node], mut live: Vars) -> Vars {
        for node in nodes.iter_mut().rev() {
            let reads = self.kept(node.reads());
            match node {
                Node::ThreadLoop(thread_loop) => {
                    live = self.before_thread_loop(thread_loop, live);
                    continue;
                }
                Node::Collective(collective) => {
                    live.remove(&collective.result);
                    self.stored.extend(self.kept([collective.result]));
                }
                Node::Jump { target, continues } => {
                    live = self.loops[target][usize::from(!*continues)].clone()
                }
                Node::Loop(Loop { number, body, .. }) => {
                    // What an earlier pass found is still live, which keeps nested loops cheap.
                    let mut top = self.loops.remove(number).map_or(Vars::new(), |[top, _]| top);
                    loop {
                        self.loops.insert(*number, [top.clone(), live.clone()]);
                        let needed = self.before(body, top.clone());
                        if needed.is_subset(&top) {
                            break;
                        }
                        top.extend(needed);
                    }
                    live = top;
                }
                Node::Guard { body, .. } => live.extend(self.before(body, live.clone())),
                Node::If { .. } | Node::Choice { .. } | Node::Block(_) => {
                    let arms = node.children_mut().iter_mut();
                    live = arms.flat_map(|arm| self.before(arm, live.clone())).collect();
                }
                _ => {}
            }
            self.stored.extend(&reads);
            live.extend(reads);
        }
        live
    }

    fn before_thread_loop(&mut self, thread_loop: &mut ThreadLoop, mut live: Vars) -> Vars {
        let declared = thread_loop.declared();
        let plan = thread_loop.rounds.iter().map(|rounds| &rounds.plan);
        let reads = plan.chain(&thread_loop.codes).flat_map(|code| &code.uses.reads);
        let earlier = reads.filter(|var| !declared.contains(var)).copied();
        thread_loop.inputs = self.variables.with_remat_inputs(earlier);
        let kept = self.kept(thread_loop.inputs.clone());
        self.stored.extend(&kept);
        if thread_loop.rounds.is_some() {
            let codes = thread_loop.codes.iter();
            let repeated = codes.rfold(live.clone(), |live, code| self.before_code(code, live));
            live.extend(repeated.difference(&declared));
            thread_loop.live = live.clone();
            return live;
        }
        thread_loop.live = live.clone();
        thread_loop.codes.iter().rfold(live, |live, code| self.before_code(code, live))
    }

    fn before_code(&self, code: &KeptCode, mut live: Vars) -> Vars {
        if code.ends_thread() {
            live.clear();
        }
        let mut reads = code.uses.reads.clone();
        if let Stmt::Expr(Expr::Assign(assign), _) = &code.statement
            && let Some(var) =
                variable_name(&assign.left).and_then(|name| self.variables.named(&reads, name))
            && !code.uses.of_part(&assign.right, self.variables).reads.contains(&var)
        {
            reads.remove(&var);
            live.remove(&var);
        }
        code.declares.iter().for_each(|var| _ = live.remove(var));
        live.extend(self.kept(reads));
        live
    }

    /// Those of `reads` and of what rematerialises them that each thread must keep.
    fn kept(&self, reads: impl IntoIterator<Item = usize>) -> Vars {
        let is_kept =
            |&var: &usize| !self.variables[var].is_uniform && self.variables[var].remat.is_none();
        self.variables.with_remat_inputs(reads).into_iter().filter(is_kept).collect()
    }
}
