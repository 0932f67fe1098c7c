//! Takes a helper's result to be uniform only where the way to a barrier depends on it.

use super::tree::{Node, flatten, has_barrier};
use super::variables::Vars;

pub fn withdraw_needless(nodes: &mut [Node]) {
    let (all, mut needed) = (flatten(nodes), Vars::new());
    for &node in &all {
        let inside = std::slice::from_ref(node);
        let jumps = || flatten(inside).iter().any(|node| matches!(node, Node::Jump { .. }));
        match node {
            Node::If { .. } if !has_barrier(inside) && !jumps() => {}
            Node::If { .. } | Node::Choice { .. } => needed.extend(node.reads()),
            _ => {}
        }
    }
    let mut count = 0;
    while std::mem::replace(&mut count, needed.len()) < needed.len() {
        for node in all.iter().rev() {
            if sets_any(node, &needed) {
                needed.extend(node.reads());
            }
        }
    }
    withdraw(nodes, &needed);
}

fn sets_any(node: &Node, vars: &Vars) -> bool {
    matches!(node, Node::Code(code) if code.declares.iter().chain(&code.uses.changes).any(|var| vars.contains(var)))
}

fn withdraw(nodes: &mut [Node], needed: &Vars) {
    for node in nodes {
        node.children_mut().iter_mut().for_each(|nodes| withdraw(nodes, needed));
        if let (false, Node::Code(code)) = (sets_any(node, needed), node) {
            code.uses.has_effects |= !std::mem::take(&mut code.uses.guessed).is_empty();
        }
    }
}
