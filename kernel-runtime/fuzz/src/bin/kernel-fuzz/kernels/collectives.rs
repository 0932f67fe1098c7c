//! Barriers, and the operations of blocks and warps.

use super::Writer;
use super::scope::Spread;
use crate::dice::Dice;

/// It is associative and does not commute: each pair is a function `y = a * x + b`.
const COMPOSE: &str = "|p: (u32, u32), q: (u32, u32)| (p.0.wrapping_mul(q.0), p.1.wrapping_mul(q.0).wrapping_add(q.1))";

impl Writer {
    pub(super) fn barrier(&mut self) -> Option<String> {
        if self.can_meet(Spread::Block) && self.percent(85) {
            return Some(self.sync());
        }
        self.can_meet(Spread::Warp).then(|| format!("{}::sync();\n", self.ours("warp")))
    }

    /// A statement that is a barrier for the block.
    pub(super) fn sync(&mut self) -> String {
        match self.rng.u32(..10) {
            0..3 if self.plan.helpers_wait => self.helper("() { sync_threads(); }") + "();\n",
            3 if self.plan.helpers_wait => "(|| sync_threads())();\n".into(),
            4 => "_ = sync_threads_any(t == 0);\n".into(),
            _ => "sync_threads();\n".into(),
        }
    }

    /// A small number that threads work out together, and on which groups of `spread` agree.
    pub(super) fn collective(&mut self, spread: Spread, depth: u32) -> Option<String> {
        let is_of_block =
            spread == Spread::Block || self.can_meet(Spread::Block) && self.percent(50);
        self.can_meet(if is_of_block { Spread::Block } else { Spread::Warp }).then_some(())?;
        let is_personal = spread == Spread::Thread;
        // A shuffle needs a group that has all its lanes.
        let part = (1 << self.threads().trailing_zeros()).min(self.pick(&[4, 16, 32]));
        let is_part = !is_of_block && is_personal && self.percent(50);
        let is_whole = !self.plan.returns && (is_part || self.threads().is_multiple_of(64));
        let group = match (is_of_block, is_part) {
            (true, _) => format!("{}::", self.ours("block")),
            (_, true) => format!("{}::part({part}).", self.ours("warp")),
            _ => format!("{}::", self.ours("warp")),
        };
        let ty = self.pick(&["usize", "usize", "u32", "i32", "f32"]);
        let (own, vote) = (format!("(@ % 64) as {ty}"), "@ % 3 == 0");
        let form = self.one_of(&[
            (4, &|this| {
                Some(format!("{group}{}({own})", this.pick(&["sum", "sum", "min", "max"])))
            }),
            (2, &|this| {
                is_personal.then(|| {
                    format!("{group}{}_sum({own})", this.pick(&["inclusive", "exclusive"]))
                })
            }),
            (1, &|_| Some(format!("{group}reduce((3, @ as u32), {COMPOSE}).1"))),
            (1, &|_| {
                is_personal.then(|| format!("{group}inclusive_scan((3, @ as u32), {COMPOSE}).1"))
            }),
            (1, &|_| is_personal.then(|| format!("{group}exclusive_scan(@, 0, |p, q| p ^ q)"))),
            (2, &|this| {
                let name =
                    this.pick(&["sync_threads_count", "sync_threads_any", "sync_threads_all"]);
                is_of_block.then(|| format!("{}({vote})", this.ours(name)))
            }),
            (2, &|this| {
                (!is_of_block)
                    .then(|| format!("{group}{}({vote})", this.pick(&["ballot", "any", "all"])))
            }),
            (1, &|_| (!is_of_block).then(|| format!("{group}broadcast({own})"))),
            (6, &|this| {
                let scattered = format!("t * 3 % {part}");
                let (name, lane) = this.pick(&[
                    ("", "0"),
                    ("", &*scattered),
                    ("_up", "1"),
                    ("_down", "3"),
                    ("_xor", "1"),
                ]);
                (!is_of_block && is_personal && is_whole)
                    .then(|| format!("{group}shuffle{name}({own}, {lane})"))
            }),
        ]);
        let (form, value) =
            (format!("({form} as usize % 251)"), self.expression(Spread::Thread, depth));
        if self.plan.helpers_wait && self.percent(50) {
            let body = form.replace('@', "value");
            return Some(format!(
                "{}({value}, t)",
                self.helper(&format!("(value: usize, t: usize) -> usize {{ {body} }}"))
            ));
        }
        Some(form.replace('@', &value))
    }
}
