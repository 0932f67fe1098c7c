//! Finds where the copy uses a variable that the original may by then have moved or lent out.

use super::tree::{KeptCode, Node, Pace, Rounds, ThreadLoop, flatten};
use super::uses::Part;
use super::variables::{Referent, Var, Variables, Vars};
use crate::syntax::{bare, variable_name};
use syn::{Expr, Stmt};

/// Those of the nodes, and of all inside them, that the block runs itself.
fn of_block(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    flatten(nodes).into_iter().filter(|node| match node {
        Node::Code(code) => code.is_uniform,
        other => matches!(other, Node::Choice { .. } | Node::Collective(_)),
    })
}

/// A rematerialised `let` runs long after its place, when a borrow in it may have ended.
pub fn mark_fleeting(nodes: &[Node], variables: &mut Variables) {
    let uses = of_block(nodes).flat_map(Node::uses);
    let ended = Vars::from_iter(
        uses.flat_map(|uses| uses.changes.iter().chain(&uses.ownership.moves)).copied(),
    );
    for node in of_block(nodes) {
        let (Node::Code(code) | Node::Choice { shape: code, .. }) = node else { continue };
        let is_number = matches!(code.value().map(bare), Some(Expr::Binary(_) | Expr::Cast(_)));
        let borrows = !code.uses.ownership.lends.is_disjoint(&ended)
            || code.uses.reads.iter().any(|&var| variables[var].is_fleeting);
        if borrows && !is_number {
            let holders = code.declares.iter().chain(&code.uses.ownership.assigns);
            holders.for_each(|&var| variables[var].is_fleeting = true);
        }
    }
}

/// Where threads part at a node, the block's earlier variables that each of its children may move
/// from. The block will go on to run the other threads, who still have them.
pub fn needed_again(node: &Node, variables: &Variables) -> Vec<Vars> {
    let first = match node {
        Node::If { flag, .. } if !variables[*flag].is_uniform => *flag,
        Node::Loop(opened) if opened.is_divergent => opened.first,
        _ => return Vec::new(),
    };
    let of_arm = |nodes: &Vec<Node>| {
        let uses = Vec::from_iter(of_block(nodes).flat_map(Node::uses));
        let changes = Vars::from_iter(uses.iter().flat_map(|uses| &uses.changes).copied());
        let used = Vars::from_iter(uses.iter().flat_map(|uses| &uses.reads).copied());
        let may_move = |&var: &Var| {
            let variable = &variables[var];
            var < first
                && variable.is_uniform
                && !variable.is_large
                && matches!(variable.referent, Referent::Unknown | Referent::Closure)
        };
        used.difference(&changes).copied().filter(may_move).collect()
    };
    node.children().iter().map(of_arm).collect()
}

/// Whether rustc may know that an arm never ends, though it cannot see so through a thread loop.
fn may_not_end(arm: &[Node]) -> bool {
    fn may_not(statement: &Stmt) -> bool {
        match statement {
            Stmt::Expr(Expr::Block(it), _) => it.block.stmts.last().is_some_and(may_not),
            Stmt::Expr(Expr::If(branch), _) => branch.else_branch.is_some(),
            Stmt::Expr(Expr::Assign(_) | Expr::Binary(_), _) => false,
            Stmt::Expr(Expr::ForLoop(_) | Expr::While(_), _) => false,
            _ => true,
        }
    }
    match arm.last() {
        Some(Node::ThreadLoop(ThreadLoop { codes, rounds: None, .. })) => {
            !codes.iter().any(KeptCode::ends_thread)
                && codes.last().is_some_and(|code| may_not(&code.statement))
        }
        Some(node @ (Node::Block(_) | Node::If { .. } | Node::Choice { .. })) => {
            let leaves = |arm: &Vec<Node>| match arm.last() {
                Some(Node::ThreadLoop(thread_loop))
                    if thread_loop.codes.iter().any(KeptCode::ends_thread) =>
                {
                    true
                }
                other => matches!(other, Some(Node::Jump { .. })) || may_not_end(arm),
            };
            node.children().iter().all(leaves)
        }
        _ => false,
    }
}

fn doubtful_arms(node: &Node) -> impl Iterator<Item = &Vec<Node>> {
    node.children().iter().filter(move |arm| !matches!(node, Node::Block(_)) && may_not_end(arm))
}

/// What must be `Copy`, since the block may move it on the way into an arm that never ends.
pub fn moved_for_good(node: &Node, variables: &Variables) -> Vec<Part> {
    let all = flatten(std::slice::from_ref(node));
    let changes = all.iter().flat_map(|node| node.uses()).flat_map(|uses| &uses.changes);
    // These have no type yet.
    let mut later = Vars::from_iter(changes.copied().filter(|&var| variables[var].is_deferred));
    later.extend(all.iter().flat_map(|node| node.declared()));
    let uses = doubtful_arms(node)
        .flat_map(|arm| of_block(arm).chain([node]).flat_map(Node::uses))
        .map(|uses| &uses.ownership);
    let parts =
        uses.flat_map(|it| it.moves.iter().map(|&var| Part::whole(var)).chain(it.parts.clone()));
    parts.filter(|part| variables[part.var].is_uniform && !later.contains(&part.var)).collect()
}

/// The variables whose values liveness may take to be needed when they are not: those that get a
/// new one somewhere inside a statement, and those that change in an arm that never ends.
pub fn doubtfully_live(nodes: &[Node]) -> Vars {
    let is_plain = |code: &KeptCode| matches!(code.value(), Some(Expr::Assign(assign)) if variable_name(&assign.left).is_some());
    let codes = flatten(nodes).into_iter().flat_map(|node| match node {
        Node::ThreadLoop(thread_loop) => &thread_loop.codes[..],
        _ => &[],
    });
    let renewed = codes.filter(|code| !is_plain(code)).flat_map(|code| &code.uses.ownership.renews);
    let last_used = flatten(nodes).into_iter().flat_map(doubtful_arms).flat_map(|arm| flatten(arm));
    renewed.chain(last_used.flat_map(Node::uses).flat_map(|uses| &uses.changes)).copied().collect()
}

/// What must be `Copy` for the thread loop to be sure that it can store its `updated` variables.
pub fn at_risk(thread_loop: &ThreadLoop, updated: &Vars, doubtful: &Vars) -> Vec<Part> {
    let all = || thread_loop.codes.iter().map(|code| &code.uses.ownership);
    // A thread's last turn of an open loop may move what the others keep.
    let is_open = matches!(thread_loop.rounds, Some(Rounds { pace: Pace::While(_), .. }));
    let moved = all().flat_map(|it| &it.moves).filter(|var| is_open || doubtful.contains(var));
    // Later variables are stored first, which an earlier one's `&mut` of them would forbid.
    let last_lent = all().flat_map(|it| it.lends.intersection(updated)).max();
    let borrowers = all().flat_map(|it| &it.assigns).filter(|&var| Some(var) < last_lent);
    let wholes = moved.chain(borrowers).map(|&var| Part::whole(var));
    let parts = all().flat_map(|it| it.parts.clone());
    wholes.chain(parts).filter(|part| updated.contains(&part.var)).collect()
}
