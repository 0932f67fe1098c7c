//! The instructions that each kernel runs on sm_90, beside its counterpart's. It needs no GPU.
//!
//! Both sides are compiled by NVRTC, run by an interpreter, and checked. The count is of every
//! instruction that a warp issues, over the units of work for each of its lanes. So unrolling needs
//! no correction, code that never runs is free, and checks that were moved out of a loop still count.

use benches::Result;
use benches::peer::Gpu;

use super::case::{Case, Size};
use super::chart::{Chart, Series};
use super::interpreter::{self, Run};
use super::problem::{Contest, Side, Variant};
use super::{chosen, geometric_mean};
use crate::session::{Session, Target};

const SIDES: [(Side, &str); 3] = [
    (Side::Counterpart, "c++"),
    (Side::Ours(Variant::Plain), "plain"),
    (Side::Ours(Variant::Specialised), "specialised"),
];

struct Count {
    per_unit: f64,
    registers: u32,
    stack_bytes: u32,
    bank_conflicts: u64,
}

pub fn run(session: &mut Session) -> Result {
    interpreter::attach()?;
    let (gpu, cases) = (Gpu::open()?.fusing(), chosen(session)?);
    println!("SASS instructions run for sm_90, for each unit of work");
    println!(
        "  {:<26}{:>8}{:>15}{:>15}{:>14}{:>14}",
        "", "C++", "plain", "specialised", "registers", "local bytes"
    );
    let (mut ratios, mut extra_spills) = ([Vec::new(), Vec::new()], 0);
    for case in &cases {
        let counts = case.hold(&gpu, session.size(Size::Traced, Size::Tiny), |contest| {
            SIDES
                .iter()
                .map(|&side| count(session, case, contest, side))
                .collect::<Result<Vec<_>>>()
        })?;
        let (peer, ours) = (&counts[0], &counts[1..]);
        print!("  {:<26}{:>8.2}", format!("{}, {}", case.name(), case.unit), peer.per_unit);
        for (own, ratios) in ours.iter().zip(&mut ratios) {
            ratios.push(own.per_unit / peer.per_unit);
            extra_spills += usize::from(own.stack_bytes > peer.stack_bytes);
            print!("{:>9.2}{:>5.2}×", own.per_unit, own.per_unit / peer.per_unit);
        }
        let each = |value: fn(&Count) -> u64| {
            counts.iter().map(|count| value(count).to_string()).collect::<Vec<_>>().join("/")
        };
        print!(
            "{:>14}{:>14}",
            each(|count| count.registers.into()),
            each(|count| count.stack_bytes.into())
        );
        if counts.iter().any(|count| count.bank_conflicts > 0) {
            print!("  bank conflicts {}", each(|count| count.bank_conflicts));
        }
        println!();
    }
    session.verdict("geometric mean, plain", geometric_mean(&ratios[0]), Target::AtMost(1.1));
    session.verdict("geometric mean, specialised", geometric_mean(&ratios[1]), Target::AtMost(1.1));
    session.verdict("kernels with extra spills", extra_spills as f64, Target::AtMost(0.0));

    let [plain, specialised] = ratios;
    let chart = Chart {
        title: "Instructions run, over those of CUDA C++ (sm_90; fewer is better)".into(),
        labels: cases.iter().map(Case::name).collect(),
        series: vec![
            Series { name: "plain", ratios: plain },
            Series { name: "specialised", ratios: specialised },
        ],
    };
    session.save("instructions.svg", &chart.draw()?)
}

fn count(
    session: &Session,
    case: &Case,
    contest: &mut dyn Contest,
    (side, name): (Side, &str),
) -> Result<Count> {
    // A wrong result says less than the interpreter's own error.
    let checked = contest.check(side);
    let Run { kernel, trace } = match interpreter::take_run() {
        Ok(run) => run,
        Err(error) => {
            return Err(format!(
                "{name}: {error}{}",
                checked.err().map_or(String::new(), |cause| format!("; {cause}"))
            )
            .into());
        }
    };
    session.save(&format!("{}.{name}.sass", case.name()), &trace.listing(&kernel))?;
    checked?;
    Ok(Count {
        per_unit: 32.0 * trace.total() as f64 / contest.units() as f64,
        registers: kernel.registers,
        stack_bytes: kernel.stack_bytes,
        bank_conflicts: trace.bank_conflicts,
    })
}
