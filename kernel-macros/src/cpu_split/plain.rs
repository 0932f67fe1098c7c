//! Finds the cells that only one OS thread can touch, which need no atomics.
//!
//! A block stays on one OS thread, so shared memory is such. So is an output of which each thread
//! touches only the elements that its global x gives it, as long as the grid has no other axis.

use super::strides::{Strides, Term};
use super::tree::{Node, flatten};
use super::uses::{CellAccess, Uses};
use super::variables::{Referent, Variables, Vars};
use std::iter::successors;

pub fn cells(nodes: &[Node], variables: &Variables) -> Vars {
    let all = Vec::from_iter(flatten(nodes).into_iter().flat_map(Node::uses));
    let is_own = |uses: &Uses, access: &CellAccess| {
        let term = access
            .index
            .as_ref()
            .and_then(|index| Strides::new(variables, &uses.reads).term(index));
        matches!(term, Some(Term::GlobalX | Term::Strided))
    };
    let accessed = all.iter().flat_map(|uses| &uses.accesses).filter_map(|access| access.cells);
    let is_plain = |&var: &usize| {
        let wholes = Vars::from_iter(successors(Some(var), |&part| variables[part].whole));
        all.iter().all(|uses| match variables[var].referent {
            _ if uses.hides.contains(&var) || !uses.changes.is_disjoint(&wholes) => false,
            Referent::Shared(_) => true,
            Referent::Output => {
                let mut own = uses.accesses.iter().filter(|access| access.cells == Some(var));
                !uses.escapes.contains(&var) && own.all(|access| is_own(uses, access))
            }
            _ => false,
        })
    };
    Vars::from_iter(accessed).into_iter().filter(is_plain).collect()
}
