//! Finds where to declare each variable: in the innermost block that holds all its uses.

use crate::ir::{Routine, Stmt, Usage, VariableId};
use crate::listing::Listing;
use rustc_hash::FxHashMap;

pub(super) struct Scopes {
    /// The variables to declare at or before each statement.
    before: FxHashMap<*const Stmt, Vec<VariableId>>,
    /// How many blocks lie round each variable's declaration, besides the routine's own.
    pub depths: Vec<usize>,
}

/// A statement, and the one that it is inside.
struct Node {
    stmt: *const Stmt,
    block: *const [Stmt],
    parent: usize,
    depth: usize,
}

struct Finder {
    nodes: Vec<Node>,
    /// The statements round the one being visited, and itself.
    path: Vec<usize>,
    /// For each variable, the statement that it must be declared before.
    first: Vec<Option<usize>>,
}

impl Scopes {
    pub fn of(routine: &Routine, usage: &[Usage]) -> Self {
        let count = routine.variables.len();
        let mut finder = Finder { nodes: Vec::new(), path: Vec::new(), first: vec![None; count] };
        finder.block(&routine.body);
        routine.params.iter().each(|&param| finder.first[param] = None);
        let mut scopes = Self { before: FxHashMap::default(), depths: vec![0; count] };
        for (id, first) in finder.first.iter().enumerate() {
            let Some(mut node) = first.map(|first| &finder.nodes[first]) else { continue };
            while node.depth > 0 && usage[id].is_addressed && routine.variables[id].outlives_block {
                node = &finder.nodes[node.parent];
            }
            scopes.depths[id] = node.depth;
            scopes.before.entry(node.stmt).or_default().push(id);
        }
        scopes
    }

    pub fn take(&mut self, stmt: &Stmt) -> Vec<VariableId> {
        self.before.remove(&std::ptr::from_ref(stmt)).unwrap_or_default()
    }

    pub fn declares_before(&self, stmt: &Stmt) -> bool {
        self.before.contains_key(&std::ptr::from_ref(stmt))
    }
}

impl Finder {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            let (parent, depth) = (self.path.last().copied().unwrap_or(0), self.path.len());
            self.path.push(self.nodes.len());
            self.nodes.push(Node { stmt, block, parent, depth });
            stmt.written().inspect(|&id| self.mention(id));
            stmt.each_term(&mut |term| _ = term.variable().inspect(|&id| self.mention(id)));
            stmt.blocks().iter().each(|inner| self.block(inner));
            self.path.pop();
        }
    }

    fn mention(&mut self, id: VariableId) {
        let mut first = self.first[id].unwrap_or(self.path[self.path.len() - 1]);
        let is_open = |node: &Node| {
            self.path
                .get(node.depth)
                .is_some_and(|&it| std::ptr::eq(self.nodes[it].block, node.block))
        };
        while !is_open(&self.nodes[first]) {
            first = self.nodes[first].parent;
        }
        self.first[id] = Some(first);
    }
}
