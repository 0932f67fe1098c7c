//! Finds the variables and statements that are the same for all threads.
//!
//! Everything starts as uniform, and stops being so until nothing more changes.

use super::tree::{KeptCode, Loop, Node, changes, count_mentions, flatten, has_barrier};
use super::variables::{Referent, Var, Variables, Vars};
use std::collections::BTreeSet;

struct Spread<'a> {
    variables: &'a mut Variables,
    divergent: BTreeSet<usize>,
    /// The loops that are open, and whether threads may have parted since each began its turn.
    loops: Vec<(usize, bool)>,
    has_changed: bool,
    is_unfit: bool,
}

/// `None` if the block cannot follow the tree as one.
pub fn settle(nodes: &mut [Node], variables: &mut Variables) -> Option<()> {
    let (divergent, loops) = (BTreeSet::new(), Vec::new());
    let mut spread = Spread { variables, divergent, loops, has_changed: true, is_unfit: false };
    while std::mem::take(&mut spread.has_changed) {
        spread.nodes(nodes, 0);
    }
    (!spread.is_unfit && barriers_are_exact(nodes, variables, true)).then_some(())?;
    flatten(nodes).into_iter().all(|node| assigns_in_sight(node, variables)).then_some(())?;
    let mentions = count_mentions(nodes, variables.next());
    spare_cuts(nodes, variables, &mentions);
    Some(())
}

impl Spread<'_> {
    fn vary(&mut self, var: Var) {
        self.has_changed |= std::mem::take(&mut self.variables[var].is_uniform);
    }

    /// Some threads may be missing here that can see the variables before `shared`.
    fn nodes(&mut self, nodes: &mut [Node], shared: Var) {
        for node in nodes {
            match node {
                Node::Code(code) => {
                    if !self.is_uniform(code, shared) {
                        code.is_uniform = false;
                        let set = code.declares.iter().chain(&code.uses.changes);
                        set.for_each(|&var| self.vary(var));
                    }
                }
                Node::Collective(collective) => {
                    self.is_unfit |= !self.variables.are_uniform(&collective.uses.reads)
                }
                Node::If { flag, arms } if !self.variables[*flag].is_uniform => {
                    self.apart(|this| arms.iter_mut().for_each(|arm| this.nodes(arm, *flag)));
                }
                Node::Loop(Loop { number, first, body, is_divergent, .. }) => {
                    *is_divergent = self.divergent.contains(number);
                    let shared = if *is_divergent { *first } else { shared };
                    let mut turn = |this: &mut Self| {
                        this.loops.push((*number, false));
                        this.nodes(body, shared);
                        this.loops.pop();
                    };
                    if *is_divergent { self.apart(turn) } else { turn(self) }
                }
                Node::Jump { target, .. } if self.loops.contains(&(*target, true)) => {
                    self.has_changed |= self.divergent.insert(*target);
                }
                other => {
                    if let Node::Choice { shape, .. } = other {
                        self.is_unfit |= !self.is_uniform(shape, shared);
                    }
                    other.children_mut().iter_mut().for_each(|nodes| self.nodes(nodes, shared));
                }
            }
        }
    }

    fn apart(&mut self, visit: impl FnOnce(&mut Self)) {
        let before = self.loops.clone();
        self.loops.iter_mut().for_each(|(_, have_parted)| *have_parted = true);
        visit(self);
        self.loops = before;
    }

    fn is_uniform(
        &self,
        KeptCode { uses, declares, is_uniform, .. }: &KeptCode,
        shared: Var,
    ) -> bool {
        let variables = &*self.variables;
        let is_closure =
            matches!(declares[..], [var] if matches!(variables[var].referent, Referent::Closure));
        // Making a closure runs none of it. Its borrows would stop the block changing a variable.
        let is_tame = match is_closure {
            true => uses.reads.iter().all(|&var| !variables[var].is_mut),
            false => !uses.has_effects && !uses.knows_thread,
        };
        *is_uniform
            && is_tame
            && uses.changes.iter().all(|&var| var >= shared)
            && variables.are_uniform(uses.reads.iter().chain(declares))
    }
}

/// A thread that passes a barrier by counts as having arrived only once it has returned, and the
/// block would run it later. So that is allowed only where it has nothing left to do.
fn barriers_are_exact(nodes: &[Node], variables: &Variables, is_last: bool) -> bool {
    nodes.iter().enumerate().all(|(index, node)| {
        let is_last = is_last && index + 1 == nodes.len();
        let inside = |is_last| {
            node.children().iter().all(|nodes| barriers_are_exact(nodes, variables, is_last))
        };
        match node {
            _ if !has_barrier(std::slice::from_ref(node)) => true,
            Node::If { flag, arms } if !variables[*flag].is_uniform => {
                is_last && arms[1].is_empty() && inside(true)
            }
            Node::Loop(Loop { number, body, is_divergent, .. }) => {
                let comes_back = |node: &&Node| matches!(node, Node::Jump { target, continues: true } if target == number);
                (!is_divergent || is_last && !flatten(body).iter().any(comes_back)) && inside(false)
            }
            _ => inside(is_last),
        }
    })
}

/// If one arm gives the block's `let x;` a value, rustc must see that each other arm does too, or
/// never ends. It cannot see into a thread loop, which may call a function that returns `!`.
fn assigns_in_sight(node: &Node, variables: &Variables) -> bool {
    let assigned = |arm: &[Node]| {
        let all = flatten(arm);
        let is_own = |var| {
            all.iter().any(|it| matches!(it, Node::Code(code) if code.declares.contains(&var)))
        };
        let is_deferred = |var: Var| variables[var].is_deferred && variables[var].is_uniform;
        Vars::from_iter(changes(arm).into_iter().filter(|&var| is_deferred(var) && !is_own(var)))
    };
    let by_any = Vars::from_iter(node.children().iter().flat_map(|arm| assigned(arm)));
    node.children().iter().all(|arm| match arm.last() {
        None | Some(Node::Jump { .. }) => true,
        Some(Node::Code(code)) if code.ends_thread() => true,
        Some(_) => assigned(arm) == by_any,
    })
}

/// A uniform statement in the midst of others cuts their thread loop in two. That is not worth it
/// if only they need its result.
fn spare_cuts(nodes: &mut [Node], variables: &mut Variables, mentions: &[usize]) {
    for node in &mut *nodes {
        node.children_mut().iter_mut().for_each(|nodes| spare_cuts(nodes, variables, mentions));
    }
    for stretch in nodes.split_mut(|node| !matches!(node, Node::Code(_))) {
        let reads = Vec::from_iter(stretch.iter().flat_map(Node::reads));
        let mut codes = Vec::from_iter(stretch.iter_mut().filter_map(|node| match node {
            Node::Code(code) if !matches!(code.statement, syn::Stmt::Item(_)) => Some(code),
            _ => None,
        }));
        let is_read_elsewhere =
            |var: &Var| reads.iter().filter(|&read| read == var).count() < mentions[*var];
        let is_needed = |code: &&mut KeptCode| {
            code.is_uniform
                && (code.uses.has_shared
                    || !code.uses.changes.is_empty()
                    || code.declares.iter().any(is_read_elsewhere))
        };
        let is_work = |code: &&mut KeptCode| {
            !code.is_uniform
                && (code.uses.has_effects || code.declares.iter().any(|&var| variables[var].is_mut))
        };
        let after_needed = codes.iter().rposition(is_needed).map_or(0, |index| index + 1);
        let Some(work) = codes[after_needed..].iter().position(is_work) else { continue };
        for code in &mut codes[after_needed + work..] {
            code.is_uniform = false;
            code.declares.iter().for_each(|&var| variables[var].is_uniform = false);
        }
    }
}
