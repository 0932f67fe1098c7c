//! Writes one random function from a seed. It is well typed, passes the borrow checker and ends.
//!
//! Each expression and statement is a node, with a random stream of its own. So one can be pruned
//! while the others stay as they are, which is how a failing function is reduced.

mod call;
mod control;
mod expr;
mod literal;
mod operator;
mod pattern;
mod place;
mod scope;
mod stmt;
mod types;

use fastrand::Rng;
use scope::{Access, Kind, Scope};
use types::{INTEGERS, NAMED, Ty, USIZE};

/// How deep nodes nest.
const DEEPEST: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    Debug,
    Release,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub id: u64,
    pub is_expr: bool,
}

/// The text of a module whose function `run` is the one to test.
pub struct Program {
    pub text: String,
    /// Parents come before their children.
    pub nodes: Vec<Node>,
}

struct Generator<'a> {
    rng: Rng,
    profile: Profile,
    pruned: &'a [u64],
    nodes: Vec<Node>,
    depth: u32,
    /// The few types that most values have, so that variables are used again and again.
    palette: Vec<Ty>,
    scope: Scope,
    /// Constants and helpers.
    items: Vec<String>,
}

/// A way to write something, and its weight. It gives `None` where it does not apply.
type Rule<'a, 'g> = (u32, &'a dyn Fn(&mut Generator<'g>) -> Option<String>);

pub fn program(seed: u64, profile: Profile, pruned: &[u64]) -> Program {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        profile,
        pruned,
        nodes: Vec::new(),
        depth: 0,
        palette: Vec::new(),
        scope: Scope::new(Ty::Int("u64").option(), true),
        items: Vec::new(),
    };
    let run = generator.function();
    let items = generator.items.concat();
    let text = format!("// Seed {seed}, {profile:?}\nuse super::*;\n{items}{run}");
    Program { text: indented(&text), nodes: generator.nodes }
}

impl<'g> Generator<'g> {
    fn function(&mut self) -> String {
        let scalar = self.scalar_type();
        let aggregate = self.aggregate_type(&scalar);
        self.palette = [vec![scalar.clone(), scalar.clone()], aggregate.parts()].concat();
        let cursor = self.scope.declare(&USIZE, Access::Write, Kind::Cursor);
        let mut inputs = format!("let mut {cursor} = choice(2, trace) as usize;\n");
        let other = self.some_type();
        for ty in [scalar, aggregate, other] {
            let name = self.scope.declare(&ty, Access::Write, Kind::Value);
            inputs += &format!("let mut {name}: {ty} = draw(trace);\n");
        }
        // Otherwise the second statement could overwrite the work of the first.
        let body: String = (0..2).map(|_| self.stmts(1) + &self.observations(0)).collect();
        format!(
            "#[gpu_device]\npub fn run(trace: &mut u64) -> Option<u64> {{\n{inputs}{body}None\n}}\n"
        )
    }

    /// `write` is told whether the node has been pruned.
    fn node(&mut self, is_expr: bool, write: impl FnOnce(&mut Self, bool) -> String) -> String {
        let id = self.rng.u64(..);
        let is_pruned = self.pruned.contains(&id);
        self.nodes.extend((!is_pruned).then_some(Node { id, is_expr }));
        let outer = std::mem::replace(&mut self.rng, Rng::with_seed(id ^ u64::from(is_pruned)));
        self.depth += 1;
        let text = write(self, is_pruned);
        self.depth -= 1;
        self.rng = outer;
        text
    }

    /// Whether to stop nesting, which is likelier the deeper the node.
    fn is_deep(&mut self) -> bool {
        self.rng.u32(1..DEEPEST) < self.depth
    }

    fn percent(&mut self, chance: u32) -> bool {
        self.rng.u32(..100) < chance
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Draws rules until one applies.
    fn one_of(&mut self, rules: &[Rule<'_, 'g>]) -> String {
        let tickets = rules.iter().flat_map(|(weight, rule)| (0..*weight).map(|_| *rule));
        let tickets: Vec<_> = tickets.collect();
        loop {
            if let Some(text) = self.pick(&tickets)(self) {
                return text;
            }
        }
    }

    fn integer_type(&mut self) -> Ty {
        Ty::Int(self.pick(&INTEGERS))
    }

    fn scalar_type(&mut self) -> Ty {
        match self.rng.u32(..20) {
            0..3 => Ty::Float(self.pick(&["f32", "f64"])),
            3 => self.pick(&[Ty::Bool, Ty::Bool, Ty::Char]),
            _ => self.integer_type(),
        }
    }

    fn aggregate_type(&mut self, part: &Ty) -> Ty {
        let (part, named) = (part.clone(), Ty::Named(self.pick(&NAMED)));
        match self.rng.u32(..12) {
            0..3 => part.array(3),
            3 => part.array(2).array(2),
            4 => part.array(10),
            5 => part.option(),
            6 => Ty::Tuple(vec![part.clone(), part]),
            7 => Ty::Tuple(vec![part.option(), Ty::Bool, part.array(2)]),
            8 => named.array(2),
            9 if self.percent(40) => Ty::Tuple(vec![Ty::Tuple(Vec::new()).option(), part]),
            _ => named,
        }
    }

    fn some_type(&mut self) -> Ty {
        if self.percent(10) { self.scalar_type() } else { self.pick(&self.palette.clone()) }
    }
}

/// `text` without the brackets around it, unless they make a tuple.
fn bare(text: &str) -> &str {
    let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return text;
    };
    let step = |depth: u32, c| match c {
        '(' | '[' | '{' => Some(depth + 1),
        ')' | ']' | '}' => depth.checked_sub(1),
        ',' if depth == 0 => None,
        _ => Some(depth),
    };
    if inner.is_empty() || inner.chars().try_fold(0, step).is_none() { text } else { inner }
}

fn indented(text: &str) -> String {
    let mut depth = 0;
    let indent = |line: &str| {
        depth -= usize::from(line.starts_with('}'));
        let indented = format!("{}{line}\n", "    ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    };
    text.lines().map(indent).collect()
}
