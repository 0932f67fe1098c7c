//! The loops of a random kernel.

use super::Writer;

impl Writer {
    /// A short loop with no `fuel`, whose range and indices are data, so that it may be written twice.
    pub(super) fn gather(&mut self) {
        let outer = self.variables.len();
        let (first, second, start) = (self.leaf("usize"), self.leaf("usize"), self.leaf("usize"));
        let (carried, at) = (self.declare("usize", false), self.declare("usize", false));
        self.line(&format!("let mut {carried} = {start} % 4;"));
        let range = format!("(data[{first} % 8] % 6) as usize..(data[{second} % 8] % 24) as usize");
        self.line(&format!("for {at} in {range} {{"));
        for _ in 0..self.rng.u32(1..4) {
            let (places, one, other, test) =
                (self.slice(), self.slice(), self.slice(), self.condition(0));
            let (scale, place) =
                (self.pick(&["", "", " / 8", " * 2 + 1"]), self.declare("usize", false));
            self.line(&format!("let {place} = {places}[{at}] as usize{scale};"));
            let line = match self.rng.u32(..6) {
                0 => format!("{carried} = {one}[{carried}] as usize % 16;"),
                1 => format!("if {test} {{ see({one}[{place}] as u64); }}"),
                2 => format!("see({one}[{place}] as u64 ^ {other}[{place}] as u64);"),
                3 => format!("if {test} {{ {carried} = {place}; }} see({one}[{carried}] as u64);"),
                _ => format!("see({one}[{place}] as u64);"),
            };
            self.line(&line);
        }
        self.line(&format!("}} see({carried} as u64);"));
        self.variables.truncate(outer);
    }

    /// A local array of indices, and a loop over it that may be written out.
    pub(super) fn array(&mut self, depth: u32) {
        let (outer, array) = (self.variables.len(), format!("array{}", self.text.len()));
        let (position, index) = (self.declare("usize", false), self.index());
        self.line(&format!(
            "let mut {array}: [usize; 3] = std::array::from_fn(|{position}| {index});"
        ));
        let item = self.declare("usize", false);
        self.text += &match self.rng.u32(..3) {
            0 => format!(
                "for {position} in 0..3 {{ let {item} = {array}[{position}]; {array}[2] ^= 1;\n"
            ),
            1 => format!("for ({position}, &{item}) in {array}.iter().enumerate() {{\n"),
            _ => {
                format!("for ({item}, {position}) in {array}.into_iter().rev().zip(0_usize..) {{\n")
            }
        };
        self.loops += 1;
        self.statements(depth + 1);
        self.loops -= 1;
        self.line("}");
        self.variables.truncate(outer);
    }

    pub(super) fn repeat(&mut self, depth: u32) {
        let (outer, kind) = (self.variables.len(), self.rng.u32(..12));
        let ty = if kind < 8 { self.any_type() } else { "usize" };
        let start = if self.rng.bool() { format!("0_{ty}") } else { self.number(ty, 1) };
        let (end, step, slice) = (self.number(ty, 1), self.leaf(ty), self.slice());
        let counter = self.declare(ty, matches!(kind, 5..8));
        let header = match kind {
            0 | 1 => format!("for {counter} in {start}..{end}"),
            2 => format!("for {counter} in {start}..={end}"),
            3 => format!("for {counter} in ({start}..{}{end}).rev()", self.pick(&["", "="])),
            4 => format!("for {counter} in ({start}..{end}).step_by({step} as usize)"),
            5 | 6 => format!(
                "let mut {counter} = {start}; while {counter} {} {end}",
                self.pick(&["<", "<=", "!="])
            ),
            7 => format!("let mut {counter} = {end}; while {counter} > {start}"),
            8 => format!("for {counter} in grid_stride({end})"),
            9 => format!("for ({counter}, _) in {slice}.iter().enumerate().skip({start})"),
            10 => format!("for ({counter}, _) in ({start}..{end}).zip({slice})"),
            _ => {
                self.slices.push(format!("{counter}_chunk"));
                format!("for ({counter}, {counter}_chunk) in {slice}.chunks({step}).enumerate()")
            }
        };
        self.line(&format!("{header} {{"));
        self.line("fuel -= 1.0; if fuel < 0.0 { break 'all; }");
        self.loops += 1;
        self.statements(depth + 1);
        self.loops -= 1;
        match kind {
            5 | 6 => {
                self.text += &format!(
                    "{counter} {}= {step};\n",
                    ["+", "*"][usize::from(self.rng.u32(..4) == 0)]
                )
            }
            7 => self.text += &format!("{counter} {}= {step};\n", ["-", "/"][self.rng.usize(..2)]),
            11 => _ = self.slices.pop(),
            _ => {}
        }
        self.line("}");
        self.variables.truncate(outer);
    }
}
