//! Writes one random kernel from a seed. It ends, has no races, and gives the same results in
//! whatever order its threads run. It favours the forms that the CPU's splitter knows, and their
//! near misses.

mod collectives;
mod gathers;
mod loops;
mod memory;
mod numbers;
mod scope;
mod statements;
mod variables;

use crate::dice::{Dice, Program, Tree};
use fastrand::Rng;
use scope::{Scope, Spread};

const BLOCKS: [(usize, usize); 12] = [
    (1, 1),
    (4, 1),
    (7, 1),
    (16, 1),
    (24, 1),
    (32, 1),
    (40, 1),
    (64, 1),
    (64, 1),
    (72, 1),
    (4, 3),
    (16, 4),
];

/// The names that an impostor can take from the prelude.
const IMPOSTORS: [&str; 7] =
    ["thread_idx", "global_idx", "block_idx", "grid_stride", "sync_threads_count", "warp", "block"];

/// What is settled for a whole kernel. Each leaves out much, since one awkward statement is enough
/// to keep a kernel from being split.
struct Plan {
    block: (usize, usize),
    meets: bool,
    helpers_wait: bool,
    /// If threads may return, none can count on another's shuffle or signal.
    returns: bool,
    has_users_types: bool,
    impostor: Option<&'static str>,
}

struct Writer {
    rng: Rng,
    tree: Tree,
    plan: Plan,
    scope: Scope,
    names: usize,
    helpers: String,
}

impl Dice for Writer {
    fn state(&mut self) -> (&mut Rng, &mut Tree) {
        (&mut self.rng, &mut self.tree)
    }
}

/// A module whose `SUBJECT` is the kernel to test.
pub fn program(seed: u64, pruned: &[u64]) -> Program {
    let mut rng = Rng::with_seed(seed);
    let plan = Plan {
        block: BLOCKS[rng.usize(..BLOCKS.len())],
        meets: rng.u32(..100) < 65,
        helpers_wait: rng.u32(..100) < 15,
        returns: rng.u32(..100) < 40,
        has_users_types: rng.u32(..100) < 35,
        impostor: rng.choice(IMPOSTORS).filter(|_| rng.u32(..100) < 12),
    };
    let (tree, scope) = (Tree::without(pruned), Scope::default());
    let mut writer = Writer { rng, tree, plan, scope, names: 0, helpers: String::new() };
    let body = writer.body();
    let Writer { tree, plan: Plan { block, impostor, .. }, helpers, .. } = writer;
    let impostor = impostor.map(|name| format!(", {name}")).unwrap_or_default();
    tree.program(&format!(
        "use kernel_fuzz::backends::Subject;
use kernel_fuzz::impostors::{{Crowd, Mine, Place, Queue, Ring, Tally{impostor}}};
use kernel_fuzz::support::Owned;
use kernel_runtime::prelude::{{self, *}};
{helpers}#[gpu_kernel]
fn kernel(n: usize, big: usize, a: &[u32], x: &[u32], sums: &[Atomic<usize>], out: &mut [usize]) {{
{body}}}
pub const SUBJECT: Subject = Subject {{ seed: {seed}, block: {block:?}, kernel: || kernel!(kernel) }};"
    ))
}

impl Writer {
    /// `t` numbers the threads of a block, `g` those of the grid, and `seen` is a thread's result.
    fn body(&mut self) -> String {
        let [thread, global, block] =
            ["thread_idx", "global_idx", "block_idx"].map(|name| self.ours(name));
        let (t, g) = match self.is_flat() {
            true if self.percent(70) => (format!("{thread}().x"), format!("{global}().x")),
            true => (format!("{thread}().x"), format!("{block}().x * block_dim().x + t")),
            false => (
                format!("{thread}().y * block_dim().x + {thread}().x"),
                format!("({block}().y * grid_dim().x + {block}().x) * {} + t", self.threads()),
            ),
        };
        let mut text = format!("let t = {t};\nlet g = {g};\nlet mut seen = 1_usize;\n");
        if self.plan.meets && self.percent(60) {
            text += &self.declare_tile();
        }
        text += &self.statements(2);
        text += &self.spin().unwrap_or_default();
        // Threads that pass this by have returned, so the others can still meet.
        if self.plan.meets && self.plan.returns && self.percent(20) {
            let (test, block) = (self.condition(Spread::Thread), self.block(Spread::Block));
            return format!("{text}if {test} {{\n{block}out[g] ^= seen;\n}}\n");
        }
        text + "out[g] ^= seen;\n"
    }

    fn is_flat(&self) -> bool {
        self.plan.block.1 == 1
    }

    fn threads(&self) -> usize {
        self.plan.block.0 * self.plan.block.1
    }

    /// The path of something in the prelude, whose name an impostor may have taken.
    fn ours(&self, name: &str) -> String {
        if self.plan.impostor == Some(name) { format!("prelude::{name}") } else { name.into() }
    }

    /// Declares a marked function, and gives its name.
    fn helper(&mut self, signature_and_body: &str) -> String {
        let (name, inline) = (self.fresh("helper"), self.pick(&["", "", "#[inline(never)]\n"]));
        self.helpers += &format!("#[gpu_device]\n{inline}fn {name}{signature_and_body}\n");
        name
    }
}

/// A statement that makes a thread's result depend on a `usize`.
fn see(value: &str) -> String {
    format!("seen = (seen ^ {value}) % 65521 << 5;\n")
}
