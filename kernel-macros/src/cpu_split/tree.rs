//! A kernel's body, opened only as far as the block must know its structure.

use super::uses::Uses;
use super::variables::{Var, Vars};
use crate::syntax::{last, listed};
use syn::{Expr, Stmt};

/// A statement that stays whole.
#[derive(Clone)]
pub struct KeptCode {
    pub statement: Stmt,
    pub uses: Uses,
    pub declares: Vec<Var>,
    /// Whether it runs once for the block.
    pub is_uniform: bool,
}

impl KeptCode {
    pub fn of_expr(expr: Expr, uses: Uses, is_uniform: bool) -> Self {
        Self { statement: Stmt::Expr(expr, None), uses, declares: Vec::new(), is_uniform }
    }

    /// What a `let` gives its variables, or the statement's own expression.
    pub fn value(&self) -> Option<&Expr> {
        match &self.statement {
            Stmt::Local(local) => local.init.as_ref().map(|init| &*init.expr),
            Stmt::Expr(expr, _) => Some(expr),
            _ => None,
        }
    }

    /// Whether it is a `return` or a panic.
    pub fn ends_thread(&self) -> bool {
        match &self.statement {
            Stmt::Expr(Expr::Return(_), _) => true,
            Stmt::Macro(syn::StmtMacro { mac, .. })
            | Stmt::Expr(Expr::Macro(syn::ExprMacro { mac, .. }), _) => {
                listed("panic unreachable todo unimplemented", last(&mac.path))
            }
            _ => false,
        }
    }
}

/// A call in which threads exchange values.
#[derive(Clone)]
pub struct Collective {
    pub call: Expr,
    /// What its first one or two arguments have been put in.
    pub arguments: Vec<Var>,
    /// What the rest of it uses, such as its way of combining.
    pub uses: Uses,
    pub result: Var,
    pub is_of_block: bool,
}

#[derive(Clone)]
pub struct Loop {
    pub number: usize,
    /// The variables from this one on are declared inside it.
    pub first: Var,
    pub body: Vec<Node>,
    /// Whether its threads may leave it, or skip the rest of a turn, at different times.
    pub is_divergent: bool,
}

/// Statements that each thread runs, in one loop over the threads.
#[derive(Clone, Default)]
pub struct ThreadLoop {
    pub codes: Vec<KeptCode>,
    /// Makes them the body of a loop that the threads go through in step.
    pub rounds: Option<Rounds>,
    /// The variables that it needs from before.
    pub inputs: Vars,
    /// Those that are needed after it.
    pub live: Vars,
}

#[derive(Clone)]
pub struct Rounds {
    /// Gives the runtime's `Rounds`.
    pub plan: KeptCode,
    pub pace: Pace,
    /// The variable in its pattern.
    pub index: Vec<Var>,
}

#[derive(Clone)]
pub enum Pace {
    /// It counts, with an index that is the same for all threads unless it `rises`.
    Counted { pattern: Box<syn::Pat>, items: Box<Expr>, rises: bool },
    /// It goes on while any thread has more than zero in this variable.
    While(syn::Ident),
}

#[derive(Clone)]
pub enum Node {
    Code(KeptCode),
    ThreadLoop(ThreadLoop),
    Barrier {
        is_of_block: bool,
    },
    Collective(Collective),
    /// The variables after `flag` are declared inside it.
    If {
        flag: Var,
        arms: [Vec<Node>; 2],
    },
    /// An `if let` or a `match` that all threads take the same way. `shape` has empty arms.
    Choice {
        shape: KeptCode,
        arms: Vec<Vec<Node>>,
    },
    Loop(Loop),
    Block(Vec<Node>),
    Jump {
        target: usize,
        continues: bool,
    },
    /// An `if` with no `else`, whose test one thread can answer for its neighbours.
    Guard {
        test: KeptCode,
        body: Vec<Node>,
    },
    /// `if test { return }`, likewise.
    Retire(KeptCode),
}

impl Node {
    /// One thread loop, whose threads go through `codes` in step.
    pub fn in_rounds(codes: Vec<KeptCode>, rounds: Rounds) -> Self {
        Self::ThreadLoop(ThreadLoop { codes, rounds: Some(rounds), ..ThreadLoop::default() })
    }

    pub fn children(&self) -> &[Vec<Self>] {
        match self {
            Self::If { arms, .. } => arms,
            Self::Choice { arms, .. } => arms,
            Self::Loop(Loop { body, .. }) | Self::Block(body) | Self::Guard { body, .. } => {
                std::slice::from_ref(body)
            }
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Vec<Self>] {
        match self {
            Self::If { arms, .. } => arms,
            Self::Choice { arms, .. } => arms,
            Self::Loop(Loop { body, .. }) | Self::Block(body) | Self::Guard { body, .. } => {
                std::slice::from_mut(body)
            }
            _ => &mut [],
        }
    }

    /// What it uses, apart from its children.
    pub fn uses(&self) -> Vec<&Uses> {
        match self {
            Self::Code(code) | Self::Retire(code) => vec![&code.uses],
            Self::Choice { shape: code, .. } | Self::Guard { test: code, .. } => vec![&code.uses],
            Self::Collective(collective) => vec![&collective.uses],
            Self::ThreadLoop(ThreadLoop { codes, rounds, .. }) => {
                let plan = rounds.iter().map(|rounds| &rounds.plan);
                plan.chain(codes).map(|code| &code.uses).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The variables that it declares, apart from its children.
    pub fn declared(&self) -> Vars {
        match self {
            Self::Code(code) | Self::Choice { shape: code, .. } => {
                code.declares.iter().copied().collect()
            }
            Self::ThreadLoop(thread_loop) => thread_loop.declared(),
            Self::Collective(collective) => [collective.result].into(),
            _ => Vars::new(),
        }
    }

    /// The variables that it mentions, apart from its children.
    pub fn reads(&self) -> Vec<Var> {
        let own = match self {
            Self::If { flag, .. } => std::slice::from_ref(flag),
            Self::Collective(collective) => &collective.arguments,
            _ => &[],
        };
        self.uses().into_iter().flat_map(|uses| &uses.reads).chain(own).copied().collect()
    }
}

/// The nodes and all that are inside them, in the order of the source.
pub fn flatten(nodes: &[Node]) -> Vec<&Node> {
    fn add<'a>(nodes: &'a [Node], all: &mut Vec<&'a Node>) {
        for node in nodes {
            all.push(node);
            node.children().iter().for_each(|children| add(children, all));
        }
    }
    let mut all = Vec::new();
    add(nodes, &mut all);
    all
}

/// Whether any of the nodes has a collective of the whole block.
pub fn has_barrier(nodes: &[Node]) -> bool {
    flatten(nodes).into_iter().any(|node| match node {
        Node::Barrier { is_of_block } | Node::Collective(Collective { is_of_block, .. }) => {
            *is_of_block
        }
        _ => false,
    })
}

/// The variables that the nodes, and all inside them, change.
pub fn changes(nodes: &[Node]) -> Vars {
    let uses = flatten(nodes).into_iter().flat_map(Node::uses);
    uses.flat_map(|uses| &uses.changes).copied().collect()
}

/// By how many nodes each of `count` variables is mentioned.
pub fn count_mentions(nodes: &[Node], count: usize) -> Vec<usize> {
    let mut mentions = vec![0; count];
    flatten(nodes).into_iter().flat_map(Node::reads).for_each(|var| mentions[var] += 1);
    mentions
}
