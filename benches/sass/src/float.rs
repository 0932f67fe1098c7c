//! Instructions on one thread's `f32`s. The approximate ones are as exact as the host's.

use half::f16;

use crate::instruction::{Instruction, Source};
use crate::integer::{holds, set_outcome};
use crate::thread::Thread;

/// Gives `None` if the instruction is not one of these.
pub fn run(op: &Instruction, thread: &mut Thread) -> Option<()> {
    let float = |at: usize| thread.float(&op.operands[at]);
    let exact = |at: usize| f64::from(float(at));
    let condition = || thread.flag(op.flags_in()[0]);
    let value = match op.name.as_str() {
        _ if op.has("F64") || op.has("F16") => return None,
        "FADD" => round(op, exact(1) + exact(2)),
        "FMUL" => round(op, exact(1) * exact(2) * scale(op)),
        "FFMA" => round(op, exact(1).mul_add(exact(2), exact(3))),
        "FMNMX" if condition() => float(1).min(float(2)),
        "FMNMX" => float(1).max(float(2)),
        "FSEL" => float(if condition() { 1 } else { 2 }),
        "FRND" => to_whole(op, float(1)),
        "MUFU" => approximate(&op.modifiers[0], float(1))?,
        "I2F" | "I2FP" => {
            let source = &op.operands[1];
            let whole = match thread.word(source, 0) {
                _ if op.has("U64") => thread.pair(source) as f64,
                _ if op.has("S64") => thread.pair(source) as i64 as f64,
                word if op.has("U32") => word.into(),
                word if op.has("U16") => (word as u16).into(),
                word => (word as i32).into(),
            };
            round(op, whole)
        }
        "F2I" => {
            match to_whole(op, float(1)) {
                whole if op.has("U64") => thread.set_pair(&op.operands[0], whole as u64),
                whole if op.has("S64") => thread.set_pair(&op.operands[0], whole as i64 as u64),
                whole if op.has("U32") => thread.set_word(&op.operands[0], 0, whole as u32),
                whole => thread.set_word(&op.operands[0], 0, whole as i32 as u32),
            }
            return Some(());
        }
        "FSETP" => {
            let outcome = compare(&op.modifiers[0], float(0), float(1))?;
            set_outcome(op, thread, outcome);
            return Some(());
        }
        // Whether a division needs its slow path.
        "FCHK" => {
            let is_tame = |value: f32| (1e-18..1e18).contains(&value.abs());
            thread.set_flag(op.flags[0], !(is_tame(float(0)) && is_tame(float(1))));
            return Some(());
        }
        // With zeros for factors, it loads a constant.
        "HFMA2" => match op.operands[1..] {
            [_, _, ref high, ref low] if op.text.contains("-RZ, RZ") => {
                let bits = |source: &Source| match *source {
                    Source::Float(value) => Some(u32::from(f16::from_f64(value).to_bits())),
                    _ => None,
                };
                f32::from_bits(bits(&high.source)? << 16 | bits(&low.source)?)
            }
            _ => return None,
        },
        _ => return None,
    };
    let value = if op.has("SAT") { value.clamp(0.0, 1.0) } else { value };
    thread.set_word(&op.operands[0], 0, value.to_bits());
    Some(())
}

fn scale(op: &Instruction) -> f64 {
    let scales = [("M2", 2.0), ("M4", 4.0), ("M8", 8.0), ("D2", 0.5), ("D4", 0.25), ("D8", 0.125)];
    scales.iter().find(|(name, _)| op.has(name)).map_or(1.0, |&(_, scale)| scale)
}

fn round(op: &Instruction, exact: f64) -> f32 {
    let nearest = exact as f32;
    let (is_above, is_below) = (f64::from(nearest) > exact, f64::from(nearest) < exact);
    if is_above && (op.has("RM") || op.has("RZ") && exact > 0.0) {
        nearest.next_down()
    } else if is_below && (op.has("RP") || op.has("RZ") && exact < 0.0) {
        nearest.next_up()
    } else {
        nearest
    }
}

fn to_whole(op: &Instruction, value: f32) -> f32 {
    match () {
        () if op.has("TRUNC") => value.trunc(),
        () if op.has("FLOOR") => value.floor(),
        () if op.has("CEIL") => value.ceil(),
        () => value.round_ties_even(),
    }
}

fn approximate(function: &str, x: f32) -> Option<f32> {
    Some(match function {
        "RCP" => x.recip(),
        "RSQ" => f64::from(x).sqrt().recip() as f32,
        "SQRT" => x.sqrt(),
        "EX2" => x.exp2(),
        "LG2" => x.log2(),
        "TANH" => x.tanh(),
        _ => return None,
    })
}

/// A relation that ends in `U` also holds if either side is a NaN.
fn compare(relation: &str, a: f32, b: f32) -> Option<bool> {
    match (relation, a.partial_cmp(&b)) {
        ("NUM", order) => Some(order.is_some()),
        ("NAN", order) => Some(order.is_none()),
        (_, None) => Some(relation.ends_with('U')),
        (_, Some(order)) => holds(relation.trim_end_matches('U'), order),
    }
}
