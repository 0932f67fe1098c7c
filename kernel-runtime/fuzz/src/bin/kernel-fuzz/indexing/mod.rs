//! Writes one random kernel from a seed: guards, loops and index arithmetic that the prover may or
//! may not see through. Each statement has a line of its own, by which its checks are told apart.

mod loops;

use fastrand::Rng;

const TYPES: [&str; 3] = ["usize", "u32", "i32"];
const DEEPEST_STATEMENT: u32 = 3;

/// A loop ends when the `fuel` does. That is a float, so that no proof can lean on it.
const PREAMBLE: &str = "use super::*;
#[gpu_device] fn at(row: usize, width: usize, column: usize) -> usize { row * width + column }
#[gpu_kernel]
fn kernel(n: usize, m: usize, p: u32, s: i32, a: &[u32], b: &[u8], data: &[u32], sum: &[Atomic<u64>]) {
let (mut seen, mut fuel, table) = (0_u64, 200.0_f32, [3_u8, 1, 4, 1, 5, 9, 2, 6]);
let mut see = |value: u64| seen = (seen ^ value).wrapping_mul(0x2545_F491_4F6C_DD1D);
'all: {
";

struct Variable {
    name: String,
    ty: &'static str,
    is_mutable: bool,
}

struct Writer {
    rng: Rng,
    text: String,
    variables: Vec<Variable>,
    slices: Vec<String>,
    loops: u32,
    names: usize,
}

pub fn kernel(seed: u64) -> String {
    let given =
        [("n", 0), ("m", 0), ("p", 1), ("s", 2), ("global_idx().x", 0), ("global_idx().y", 0)];
    let variables =
        given.map(|(name, ty)| Variable { name: name.into(), ty: TYPES[ty], is_mutable: false });
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        text: PREAMBLE.into(),
        variables: variables.into(),
        slices: vec!["a".into(), "b".into()],
        loops: 0,
        names: 0,
    };
    writer.statements(0);
    let end = "}\nsum[0].fetch_add(seen);\n}\npub const SUBJECT: kernel_fuzz::launches::Subject";
    format!("{}{end} = kernel_fuzz::subject!({seed}, kernel);\n", writer.text)
}

impl Writer {
    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.rng.usize(..among.len())].clone()
    }

    fn any_type(&mut self) -> &'static str {
        TYPES[self.pick(&[0, 0, 0, 1, 2])]
    }

    fn slice(&mut self) -> String {
        self.pick(&self.slices.clone())
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    fn declare(&mut self, ty: &'static str, is_mutable: bool) -> String {
        self.names += 1;
        self.variables.push(Variable { name: format!("v{}", self.names), ty, is_mutable });
        format!("v{}", self.names)
    }

    fn leaf(&mut self, ty: &str) -> String {
        let (text, own) = match self.rng.u32(..24) {
            0..5 => return format!("{}_{ty}", self.pick(&[0, 1, 1, 2, 3, 4, 7, 8, 16])),
            5 if self.rng.bool() => return format!("({ty}::MAX - {})", self.rng.u32(..3)),
            5 => return format!("(1_{ty} << 30)"),
            6 => (format!("{}.len()", self.slice()), "usize"),
            7 => (
                self.pick(&["thread_idx().x", "block_idx().x", "block_dim().x", "grid_dim().y"])
                    .into(),
                "usize",
            ),
            8 => (format!("data[{} % 8]", self.leaf("usize")), "u32"),
            _ => {
                // The latest variables are the likeliest.
                let at = self
                    .rng
                    .usize(..self.variables.len())
                    .max(self.rng.usize(..self.variables.len()));
                (self.variables[at].name.clone(), self.variables[at].ty)
            }
        };
        if own == ty { text } else { format!("({text} as {ty})") }
    }

    fn number(&mut self, ty: &'static str, depth: u32) -> String {
        if depth == 0 || self.rng.u32(..4) == 0 {
            return self.leaf(ty);
        }
        let (left, right) = (self.number(ty, depth - 1), self.number(ty, depth - 1));
        match self.rng.u32(..20) {
            0..10 => format!("({left} {} {right})", self.pick(&["+", "+", "+", "*", "*", "-"])),
            10..13 => {
                format!("({left} {} {right})", self.pick(&["/", "%", "/", "%", "&", "|", "^"]))
            }
            13 => format!(
                "({left} {} ({right} & {}))",
                self.pick(&["<<", ">>"]),
                self.pick(&[1, 3, 31, 63])
            ),
            14..17 => {
                let names = [
                    "min",
                    "max",
                    "saturating_sub",
                    "saturating_add",
                    "wrapping_sub",
                    "wrapping_mul",
                ];
                let own = if ty == "i32" { "rem_euclid" } else { "div_ceil" };
                format!(
                    "{left}.{}({right})",
                    if self.rng.u32(..4) == 0 { own } else { self.pick(&names) }
                )
            }
            17 => format!("(if {} {{ {left} }} else {{ {right} }})", self.condition(0)),
            18 if ty == "usize" => format!("at({left}, {}, {right})", self.leaf(ty)),
            _ => {
                let (other, by_way_of) = (self.any_type(), self.pick(&["u8", "i64", "i64", "u32"]));
                format!("({} as {by_way_of} as {ty})", self.number(other, depth - 1))
            }
        }
    }

    fn index(&mut self) -> String {
        let ty = self.any_type();
        format!("({} as usize)", self.number(ty, 2))
    }

    fn condition(&mut self, depth: u32) -> String {
        if depth > 0 && self.rng.u32(..3) == 0 {
            let (left, right) = (self.condition(depth - 1), self.condition(depth - 1));
            return format!("(({left}) {} ({right}))", self.pick(&["&&", "&&", "||", "&"]));
        }
        let (ty, operator) =
            (self.any_type(), self.pick(&["<", "<", "<", "<=", ">", ">=", "==", "!="]));
        format!("{} {operator} {}", self.number(ty, 1), self.number(ty, depth.min(1)))
    }

    fn statements(&mut self, depth: u32) {
        let outer = (self.variables.len(), self.slices.len());
        for _ in 0..self.rng.u32(1..4) {
            self.statement(depth);
        }
        let (slice, index) = (self.slice(), self.index());
        self.line(&format!("see({slice}[{index}] as u64);"));
        self.variables.truncate(outer.0);
        self.slices.truncate(outer.1);
    }

    fn statement(&mut self, depth: u32) {
        let ty = self.any_type();
        let (value, test, slice) = (self.number(ty, 2), self.condition(1), self.slice());
        let line = match self.rng.u32(..if depth < DEEPEST_STATEMENT { 28 } else { 14 }) {
            0..4 => format!("let mut {} = {value};", self.declare(ty, true)),
            4..7 => self.update().unwrap_or_default(),
            7 | 8 => format!("see({value} as u64);"),
            9 if self.loops > 0 => format!("if {test} {{ {} }}", self.pick(&["break", "continue"])),
            9 | 10 => format!("if {test} {{ break 'all; }}"),
            11 => format!("see(table[{}] as u64);", self.index()),
            12 => format!("if let Some(&x) = {slice}.get({}) {{ see(x as u64); }}", self.index()),
            13 => {
                let (start, len) = (self.index(), self.leaf("usize"));
                self.slices.push(format!("part{}", self.text.len()));
                format!("let part{} = &{slice}[{start}..{start} + {len}];", self.text.len())
            }
            14..18 => {
                self.line(&format!("if {test} {{"));
                self.statements(depth + 1);
                if self.rng.u32(..3) == 0 {
                    self.line("} else {");
                    self.statements(depth + 1);
                }
                "}".into()
            }
            18..21 => return self.gather(),
            21 => return self.array(depth),
            _ => return self.repeat(depth),
        };
        self.line(&line);
    }

    fn update(&mut self) -> Option<String> {
        let mutable = self.variables.iter().filter(|variable| variable.is_mutable);
        let (name, ty) =
            self.rng.choice(mutable.map(|it| (it.name.clone(), it.ty)).collect::<Vec<_>>())?;
        let value = self.leaf(ty);
        Some(match self.rng.u32(..5) {
            0 => format!("{name} = if {name} == {value} {{ 0 }} else {{ {name} + 1 }};"),
            1 => format!("{name} = {};", self.number(ty, 1)),
            _ => format!("{name} {}= {value};", self.pick(&["+", "+", "+", "-", "*", "/"])),
        })
    }
}
