//! How the time to build a kernel, and to make its C++, grows with the kernel's size.

use benches::Result;

use super::Project;
use crate::session::{Session, Target, median, time};

/// Prints the seconds that its kernel's source takes.
const MAIN: &str = r#"
use kernel_runtime::prelude::*;

fn main() {
    let start = std::time::Instant::now();
    kernel!(grown).source(Backend::Cuda).unwrap();
    print!("{}", start.elapsed().as_secs_f64());
}
"#;

/// What grows, its usual count, and the program for a count.
type Shape = (&'static str, usize, fn(usize) -> String);

const SHAPES: [Shape; 6] = [
    ("statements", 300, |count| {
        kernel(&each(count, |k| format!("n = n.rotate_left({}) ^ x[i + {k}];", k % 31)))
    }),
    ("assertions", 100, |count| kernel(&each(count, |k| format!("assert!(x[{k}] != n);")))),
    ("guards", 100, |count| {
        kernel(&each(count, |k| format!("if i + {k} < x.len() {{ n ^= x[i + {k}]; }}")))
    }),
    ("remainders in a guard", 4, |count| {
        let nested = (0..count).fold("i".into(), |it, k| format!("({it} + i) % x.len().max({k})"));
        kernel(&format!("if {nested} < 3 {{ n = x[i]; }}"))
    }),
    ("adaptors", 2, |count| {
        let adaptors = each(count / 2, |_| ".skip(1).step_by(2)".into());
        kernel(&format!("for item in x.iter(){adaptors} {{ n ^= item; }}"))
    }),
    ("variants", 30, |count| {
        let variants = each(count, |k| format!("V{k}(u32),"));
        let made = each(count, |k| format!("{k} => Wide::V{k}(n),"));
        let matched = each(count, |k| format!("Wide::V{k}(it) => it ^ {k},"));
        let body = format!("n = match match x[i] {{ {made} _ => return }} {{ {matched} }};");
        format!("#[gpu_device] enum Wide {{ {variants} }} {}", kernel(&body))
    }),
];

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| piece(index) + "\n").collect()
}

fn kernel(body: &str) -> String {
    format!(
        "#[gpu_kernel] fn grown(x: &[u32], y: &mut [u32]) {{
            let i = global_idx().x;
            let mut n = y[i];
            {body}
            n ^= 1;
            y[i] = n;
        }}"
    )
}

pub fn run(session: &mut Session) -> Result {
    session.heading("A kernel of ten times the usual size, in a debug build", "usual");
    let project = Project::on_runtime()?;
    project.cargo(&["build"])?;
    for (name, usual, program) in SHAPES {
        let counts = session.size([10 * usual, usual], [4, 2]);
        let write = |side: usize| project.write(&(program(counts[side]) + MAIN));
        let mut compiling = [Vec::new(), Vec::new()];
        let building = session.in_rounds(3, 2, |side| {
            write(side)?;
            let seconds = time(|| project.cargo(&["build"]))?;
            compiling[side].push(project.output(&["run"])?.parse()?);
            Ok(seconds)
        })?;
        let compiling = compiling.map(median);
        for (step, times) in [("rustc", [building[0], building[1]]), ("to C++", compiling)] {
            let label = format!("{} {name}: {step}, ms", counts[0]);
            session.row(&label, times.map(|it| it * 1e3), Some(Target::AtMost(12.0)));
        }
    }
    Ok(())
}
