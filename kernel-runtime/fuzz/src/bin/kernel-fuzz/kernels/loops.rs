//! Loops: those that the CPU's threads take in step, their near misses, and those with collectives.

use super::scope::{Role, Spread};
use super::{Writer, see};
use crate::dice::Dice;

impl Writer {
    pub(super) fn repeat(&mut self) -> String {
        self.one_of(&[
            (3, &|this| Some(this.scoped(Spread::Thread, Self::strided_for))),
            (5, &|this| Some(this.scoped(Spread::Thread, Self::strided_while))),
            (2, &|this| Some(this.scoped(Spread::Thread, Self::grid_loop))),
            (2, &|this| Some(this.scoped(Spread::Thread, Self::dot_product))),
            (1, &|this| Some(this.iteration())),
            (if self.plan.meets { 7 } else { 2 }, &|this| Some(this.short_loop())),
        ])
    }

    /// A limit that keeps a loop short, and those inside another shorter still.
    fn limit(&mut self) -> String {
        match self.scope.loops.is_empty() {
            true if self.percent(60) => self.pick(&["n", "n", "x.len()", "50"]).into(),
            true => format!("{} % 70", self.steady(Spread::Thread)),
            false => format!("{} % 6", self.steady(Spread::Thread)),
        }
    }

    /// It is never zero.
    fn step(&mut self) -> String {
        match self.rng.u32(..10) {
            0..5 => self.pick(&["block_dim().x", "block_dim().x", "7", "16", "n + 3"]).into(),
            5..7 => self.pick(&["big | 1", "usize::MAX"]).into(),
            _ => format!("{} % 16 + 3", self.steady(Spread::Thread)),
        }
    }

    /// The body of a loop whose counter is `k`, which jumps may leave if it `has_jumps`.
    fn turn(&mut self, k: &str, has_jumps: bool) -> String {
        let look = match self.rng.u32(..4) {
            0 => see(&format!("a[{k}] as usize")),
            _ => see(k),
        };
        // Threads are apart in here, so no jump may leave a loop that claims the whole block.
        let spread = if has_jumps { Spread::Thread } else { Spread::Block };
        self.scope.loops.push((spread, String::new()));
        if self.percent(50) { look } else { look + &self.block(Spread::Block) }
    }

    fn strided_for(&mut self) -> String {
        let start = if self.percent(85) { self.rising() } else { self.steady(Spread::Thread) };
        let range = match self.rng.u32(..10) {
            0 => format!("{start}..={}", self.limit()),
            1 => format!("big.saturating_add(t)..big.saturating_add({})", self.limit()),
            2 => "big.max(80) - 80 + t..big".into(),
            _ => format!("{start}..{}", self.limit()),
        };
        let step = if self.percent(5) { "n".into() } else { self.step() };
        let reversal = if self.percent(15) && !range.contains("..=") { ".rev()" } else { "" };
        let k = self.declare(Spread::Thread, Role::Rising);
        format!("for {k} in ({range}).step_by({step}){reversal} {{\n{}}}\n", self.turn(&k, true))
    }

    /// The limit is small, so even a step that wraps takes the counter past it, by way of zero.
    fn strided_while(&mut self) -> String {
        let (start, limit, step) = (self.rising(), self.limit(), self.step());
        let (k, is_outermost) =
            (self.declare(Spread::Thread, Role::Rising), self.scope.loops.is_empty());
        let (mut test, mut advance) = (format!("{k} < {limit}"), format!("{k} += {step};\n"));
        let (mut before, mut after) = (String::new(), String::new());
        match self.rng.u32(..14) {
            0 | 9 => {
                advance = format!(
                    "{k} += {k} {} + 1;\n",
                    self.pick(&["/ 16", "% 16", "/ 32 * 3", "/ (n + 1)"])
                )
            }
            1 | 10 if is_outermost => {
                test = format!(
                    "{k} < {}",
                    self.pick(&["x[@ / 32 % 8] as usize * 4", "60 - @ / 16 % 4 * 9", "n + @ / 32"])
                        .replace('@', &k)
                )
            }
            2 => test = format!("{k} {} {limit}", self.pick(&["<=", "/ 2 <"])),
            3 => advance = format!("{k} = {k} + 5;\n"),
            4 => after = see(&k),
            5 | 6 if let Some(ring) = self.ring(Spread::Thread) => {
                advance = format!("{k} += {ring};\n")
            }
            7 => advance = format!("if {k} % 4 == 0 {{ {k} += 2; }}\n{k} += 3;\n"),
            8 => {
                // The counter passes the top of its type, and only a panic may end that.
                let fuel = self.fresh("fuel");
                before = format!("let mut {fuel} = 0;\n");
                test = format!("{k} < {}", self.pick(&["big", "usize::MAX"]));
                advance = format!(
                    "{fuel} += 1;\nassert!({fuel} < 20);\n{k} += {};\n",
                    self.pick(&["big / 4 + 1", "big", "1 << 62"])
                );
            }
            _ => {}
        }
        format!(
            "{before}let mut {k} = {start};\nwhile {test} {{\n{}{advance}}}\n{after}",
            self.turn(&k, false)
        )
    }

    fn grid_loop(&mut self) -> String {
        let owns_outputs = self.is_flat() && self.percent(60);
        let items = match owns_outputs {
            true if self.percent(25) => {
                "(g..out.len()).step_by(grid_dim().x * block_dim().x)".into()
            }
            true => format!("{}({})", self.ours("grid_stride"), self.pick(&["out.len()", "n"])),
            false => format!("grid_stride({})", self.limit()),
        };
        let k = self.declare(Spread::Thread, Role::Rising);
        let write = owns_outputs.then(|| {
            format!("out[{k}] = out[{k}].wrapping_mul(5) ^ {};\n", self.number(Spread::Thread))
        });
        format!("for {k} in {items} {{\n{}{}}}\n", write.unwrap_or_default(), self.turn(&k, true))
    }

    /// All threads have the same bounds, or look to, and stride through an input.
    fn dot_product(&mut self) -> String {
        let (start, end, column) =
            (self.pick(&["0", "0", "2", "n / 2"]), self.limit(), self.rising());
        let (k, width) =
            (self.declare(Spread::Thread, Role::Number), self.pick(&["3", "8", "(n / 8)"]));
        let range = if self.percent(25) {
            format!("({start}..{end}).step_by({})", self.step())
        } else {
            format!("{start}..{end}")
        };
        format!(
            "for {k} in {range} {{\n{}}}\n",
            see(&format!("a[{k} * {width} + {column}] as usize"))
        )
    }

    /// Arithmetic on floats that a test ends, as in the Mandelbrot set.
    fn iteration(&mut self) -> String {
        let (start, [z, turns]) =
            (self.number(Spread::Thread), ["z", "turns"].map(|stem| self.fresh(stem)));
        let turn = format!(
            "{z} = {z} * {z} {};\n{turns} += 1;\n",
            self.pick(&["+ 0.3", "* 1.5 - 0.75", "/ 0.9"])
        );
        let end = self.pick(&["9", "n % 12", "t % 7"]);
        let repeat = match self.rng.u32(..3) {
            0 => format!("while {z} * {z} < 4.0 && {turns} < {end} {{\n{turn}}}\n"),
            1 => format!("for _ in 0..{end} {{\nif {z} * {z} > 4.0 {{ break; }}\n{turn}}}\n"),
            _ => format!("loop {{\n{turn}if {z} * {z} > 4.0 || {turns} > {end} {{ break; }}\n}}\n"),
        };
        let looks = see(&format!("{z}.to_bits() as usize")) + &see(&turns);
        format!(
            "let mut {z} = ({start} % 64) as f32 / 40.0;\nlet mut {turns} = 0_usize;\n{repeat}{looks}"
        )
    }

    /// A few turns, in which threads that agree on their number may meet.
    fn short_loop(&mut self) -> String {
        let spread = if self.percent(50) { Spread::Block } else { self.any_spread() };
        self.scoped(spread, |this| {
            let (count, k) =
                (format!("{} % 4", this.number(spread)), this.declare(spread, Role::Number));
            let label = this.fresh("'l");
            let head = match this.rng.u32(..7) {
                0 | 1 => format!("{label}: for {k} in 0..{count} {{\n"),
                2 => format!("{label}: for {k} in (0..={count}).rev() {{\n"),
                3 => format!("{label}: for {k} in [2, {count}] {{\n"),
                4 => format!("{label}: for {k} in x[..{count}].iter().map(|&it| it as usize) {{\n"),
                5 => format!("let mut {k} = 1_usize << ({count});\n{label}: while {k} > 1 {{\n{k} /= 2;\n"),
                _ => format!("let mut {k} = 0_usize;\n{label}: loop {{\n{k} += 1;\nif {k} > {count} {{ break; }}\n"),
            };
            this.scope.loops.push((this.scope.spread, label));
            format!("{head}{}{}}}\n", see(&k), this.block(spread))
        })
    }
}
