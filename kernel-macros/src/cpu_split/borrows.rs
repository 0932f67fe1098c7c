//! Keeps a uniform `let` from coming between a thread's borrow and its use.
//!
//! It would end the thread loop, and a reference cannot outlive one. So each thread runs it.

use super::tree::{KeptCode, Node};
use super::variables::{Borrowing, Referent, Variables};

/// Says whether any statement has stopped being uniform.
pub fn keep_together(nodes: &mut [Node], variables: &Variables) -> bool {
    let mut has_changed = false;
    for node in &mut *nodes {
        for nodes in node.children_mut() {
            has_changed |= keep_together(nodes, variables);
        }
    }
    for stretch in nodes.split_mut(|node| !matches!(node, Node::Code(_))) {
        let mut codes = Vec::from_iter(stretch.iter_mut().filter_map(|node| match node {
            Node::Code(code) => Some(code),
            _ => None,
        }));
        let mut borrowed_until = 0;
        for index in 0..codes.len() {
            if index < borrowed_until && is_plain_let(codes[index], variables) {
                has_changed |= std::mem::take(&mut codes[index].is_uniform);
            }
            for var in codes[index].declares.iter().filter(|&&var| may_borrow(variables, var)) {
                let last_use = codes.iter().rposition(|code| code.uses.reads.contains(var));
                borrowed_until = borrowed_until.max(last_use.unwrap_or(0));
            }
        }
    }
    has_changed
}

/// It must make nothing that the block's own code needs, such as a part of a warp.
fn is_plain_let(
    KeptCode { statement, uses, declares, .. }: &KeptCode,
    variables: &Variables,
) -> bool {
    let is_plain = |&var: &usize| {
        !variables[var].is_pinned && matches!(variables[var].referent, Referent::Unknown)
    };
    matches!(statement, syn::Stmt::Local(_))
        && !uses.has_shared
        && uses.changes.is_empty()
        && declares.iter().all(is_plain)
}

fn may_borrow(variables: &Variables, var: usize) -> bool {
    let variable = &variables[var];
    !variable.is_uniform
        && variable.borrowing == Borrowing::Possible
        && matches!(variable.referent, Referent::Unknown | Referent::Closure)
}
