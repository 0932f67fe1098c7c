//! Blocks, branches and jumps.

use super::scope::Spread;
use super::{Writer, see};
use crate::dice::Dice;

/// How deep blocks nest.
const DEEPEST: u32 = 2;

impl Writer {
    /// Statements, and then a look at each number that they declare.
    pub(super) fn statements(&mut self, count: usize) -> String {
        let first = self.scope.variables.len();
        let text: String = (0..count).map(|_| self.statement()).collect();
        let numbers = self.scope.variables[first..].iter().filter(|it| it.role.is_number());
        text + &numbers.map(|it| see(&it.name)).collect::<String>()
    }

    /// The inside of a block, to which groups of `spread` come together.
    pub(super) fn block(&mut self, spread: Spread) -> String {
        self.scoped(spread, |this| {
            this.scope.depth += 1;
            let count = this.pick(&[1, 1, 1, 2]);
            this.statements(count)
        })
    }

    fn statement(&mut self) -> String {
        self.node(false, |this, is_pruned| {
            if is_pruned {
                return String::new();
            }
            let nests = [3, 1, 0][this.scope.depth.min(DEEPEST) as usize];
            this.one_of(&[
                (6, &|this| Some(see(&this.number(Spread::Thread)))),
                (10, &|this| Some(this.declaration())),
                (5, &Self::assignment),
                (2, &|this| {
                    Some(format!(
                        "out[g] = out[g].wrapping_mul(3) ^ {};\n",
                        this.number(Spread::Thread)
                    ))
                }),
                (2, &|this| Some(this.atomic())),
                (4, &Self::jump),
                (1, &|this| Some(this.assertion())),
                (4, &Self::barrier),
                (5, &|this| Some(see(&this.collective(Spread::Thread, 1)?))),
                (2 + 2 * nests, &Self::exchange),
                (3 * nests, &|this| Some(this.branch())),
                (5 * nests, &|this| Some(this.repeat())),
                (2 * nests, &|this| Some(this.gather())),
            ])
        })
    }

    fn branch(&mut self) -> String {
        let spread = self.any_spread();
        if self.percent(10) {
            let (subject, first, second) =
                (self.number(spread), self.block(spread), self.block(spread));
            return format!(
                "match {subject} % 3 {{\n0 => {{\n{first}}}\n1 => {{}}\n_ => {{\n{second}}}\n}}\n"
            );
        }
        let (test, then) = (self.condition(spread), self.block(spread));
        let otherwise = self.percent(20).then(|| format!(" else {{\n{}}}", self.block(spread)));
        format!("if {test} {{\n{then}}}{}\n", otherwise.unwrap_or_default())
    }

    fn jump(&mut self) -> Option<String> {
        let here = self.scope.spread;
        let loops = self.scope.loops.iter().rev().enumerate();
        let targets = loops.filter(|(outward, (spread, label))| {
            here <= *spread && (*outward == 0 || !label.is_empty())
        });
        if let Some((_, (spread, label))) =
            self.rng.choice(Vec::from_iter(targets.map(|(at, it)| (at, it.clone()))))
        {
            let (test, jump) = (self.condition(spread), self.pick(&["break", "continue"]));
            return Some(format!("if {test} {{ {jump} {label}; }}\n"));
        }
        let spread = self.plan.returns.then(|| self.any_spread())?;
        let (test, first) = (self.condition(spread), self.pick(&["", "", "out[g] ^= seen; "]));
        Some(format!("if {test} {{ {first}return; }}\n"))
    }

    /// It seldom fails, and then for few threads.
    fn assertion(&mut self) -> String {
        let spread = self.any_spread();
        format!("assert!({} != 9, \"at {{}}\", g);\n", self.number(spread))
    }
}
