//! Instructions on one thread's integers and predicates.

use std::cmp::Ordering;

use crate::instruction::{Flag, Instruction, Operand};
use crate::thread::{Thread, join};

/// Gives `None` if the instruction is not one of these.
pub fn run(op: &Instruction, thread: &mut Thread) -> Option<()> {
    let word = |at: usize| addend(&op.operands[at], thread.word(&op.operands[at], 0)) as u32;
    let is_signed = !op.has("U32");
    let wide = |at| if is_signed { i64::from(word(at) as i32) } else { i64::from(word(at)) };
    let choose = |a: i64, b: i64| if thread.flag(op.flags_in()[0]) { a.min(b) } else { a.max(b) };
    let value = match op.name.as_str() {
        "IADD3" | "VIADD" | "LEA" | "IMAD" => return add(op, thread),
        "ISETP" => return compare(op, thread, wide(0).cmp(&wide(1))),
        "PLOP3" => {
            let [a, b, c] = [2, 3, 4].map(|at| u32::from(thread.flag(op.flags[at])));
            let results = [0, 1].map(|at| look_up([a, b, c], word(at)) & 1 == 1);
            (0..2).for_each(|at| thread.set_flag(op.flags[at], results[at]));
            return Some(());
        }
        "LOP3" => {
            let value = look_up([1, 2, 3].map(word), word(4));
            let is_set = value != 0 || op.flags_in().iter().any(|&flag| thread.flag(flag));
            op.flags_out().iter().for_each(|&flag| thread.set_flag(flag, is_set));
            value
        }
        "R2P" => {
            let (bits, mask) = (word(1), word(2));
            for flag in all_flags().filter(|flag| mask >> flag.number & 1 == 1) {
                thread.set_flag(flag, bits >> flag.number & 1 == 1);
            }
            return Some(());
        }
        "P2R" => {
            let bits: u32 =
                all_flags().map(|flag| u32::from(thread.flag(flag)) << flag.number).sum();
            bits & word(3) | word(2) & !word(3)
        }
        "CS2R" if op.named(1).is_empty() => {
            thread.set_word(&op.operands[0], usize::from(!op.has("32")), 0);
            0
        }
        "MOV" | "R2UR" => word(1),
        "SEL" => word(if thread.flag(op.flags_in()[0]) { 1 } else { 2 }),
        "IMNMX" | "VIMNMX" | "VIMNMX3" => {
            (2..op.operands.len()).map(wide).fold(wide(1), choose) as u32
        }
        "VIADDMNMX" => {
            let sum = word(1).wrapping_add(word(2));
            choose(if is_signed { (sum as i32).into() } else { sum.into() }, wide(3)) as u32
        }
        "IABS" => (word(1) as i32).unsigned_abs(),
        "POPC" => word(1).count_ones(),
        "BREV" => word(1).reverse_bits(),
        "FLO" if word(1) == 0 => u32::MAX,
        "FLO" if op.has("SH") => word(1).leading_zeros(),
        "FLO" => word(1).ilog2(),
        "SGXT" if word(2) >= 32 => word(1),
        "SGXT" if is_signed => ((word(1) << (32 - word(2))) as i32 >> (32 - word(2))) as u32,
        "SGXT" => word(1) & !(u32::MAX << word(2)),
        "BMSK" => (!u32::MAX.unbounded_shl(word(2))).unbounded_shl(word(1)),
        "SHF" => shift(op, join(word(1), word(3)), word(2)),
        "PRMT" => permute(join(word(1), word(3)), word(2)),
        _ => return None,
    };
    thread.set_word(&op.operands[0], 0, value);
    Some(())
}

fn all_flags() -> impl Iterator<Item = Flag> {
    (0..7).map(|number| Flag { number, is_negated: false })
}

/// A word as the adder sees it: negation inverts it and carries one in.
fn addend(operand: &Operand, word: u32) -> u64 {
    let inverts = operand.is_negated || operand.is_inverted;
    u64::from(if inverts { !word } else { word }) + u64::from(operand.is_negated)
}

/// All that ends in an addition, which may take carries and give them.
fn add(op: &Instruction, thread: &mut Thread) -> Option<()> {
    let operands = &op.operands[..];
    let raw = |at: usize| thread.word(&operands[at], 0);
    let term = |at: usize| addend(&operands[at], raw(at));
    let carry: u64 = op.flags_in().iter().map(|&flag| u64::from(thread.flag(flag))).sum();
    let sum = match op.name.as_str() {
        "LEA" => {
            let high = if operands.len() == 5 { raw(3) } else { (raw(1) as i32 >> 31) as u32 };
            let shifted = join(raw(1), high) << raw(operands.len() - 1);
            let part = if op.has("HI") { shifted >> 32 } else { shifted };
            addend(&operands[1], part as u32) + term(2) + carry
        }
        "IMAD" if op.has("WIDE") || op.has("HI") => {
            let widen = |at| if op.has("U32") { term(at) } else { term(at) as i32 as u64 };
            let base = u128::from(thread.pair(&operands[3]));
            let base = if operands[3].is_negated { (1 << 64) - base } else { base };
            let base = if operands[3].is_inverted { u128::from(!(base as u64)) } else { base };
            let sum = u128::from(widen(1).wrapping_mul(widen(2))) + base + u128::from(carry);
            if op.has("WIDE") {
                thread.set_pair(&operands[0], sum as u64);
                op.flags_out().iter().for_each(|&flag| thread.set_flag(flag, sum >> 64 != 0));
                return Some(());
            }
            (sum >> 32) as u64
        }
        "IMAD" => u64::from(term(1).wrapping_mul(term(2)) as u32) + term(3) + carry,
        _ => (1..operands.len()).map(term).sum::<u64>() + carry,
    };
    thread.set_word(&operands[0], 0, sum as u32);
    for (earlier, &flag) in op.flags_out().iter().enumerate() {
        thread.set_flag(flag, sum >> 32 > earlier as u64);
    }
    Some(())
}

fn compare(op: &Instruction, thread: &mut Thread, order: Ordering) -> Option<()> {
    // The upper words of two long integers leave a tie to the lower ones.
    let outcome = match op.flags_in().get(1) {
        Some(&lower) if order.is_eq() => thread.flag(lower),
        _ => holds(&op.modifiers[0], order)?,
    };
    set_outcome(op, thread, outcome);
    Some(())
}

pub fn holds(relation: &str, order: Ordering) -> Option<bool> {
    Some(match relation {
        "LT" => order.is_lt(),
        "LE" => order.is_le(),
        "GT" => order.is_gt(),
        "GE" => order.is_ge(),
        "EQ" => order.is_eq(),
        "NE" => order.is_ne(),
        _ => return None,
    })
}

/// A comparison sets two predicates: its outcome and the opposite, each combined with a third.
pub fn set_outcome(op: &Instruction, thread: &mut Thread, outcome: bool) {
    let other = thread.flag(op.flags_in()[0]);
    for (&flag, own) in op.flags_out().iter().zip([outcome, !outcome]) {
        let either = if op.has("OR") { own | other } else { own ^ other };
        thread.set_flag(flag, if op.has("AND") { own & other } else { either });
    }
}

/// Bit by bit, the entry of a truth table.
fn look_up([a, b, c]: [u32; 3], table: u32) -> u32 {
    let literal = |word: u32, is_set: bool| if is_set { word } else { !word };
    let rows = (0..8).filter(|row| table >> row & 1 == 1);
    rows.fold(0, |all, row| {
        all | literal(a, row & 4 != 0) & literal(b, row & 2 != 0) & literal(c, row & 1 != 0)
    })
}

fn shift(op: &Instruction, both: u64, by: u32) -> u32 {
    let width = if op.has("U64") || op.has("S64") { 64 } else { 32 };
    let by = if op.has("W") { by % width } else { by.min(width) };
    let shifted = match (op.has("L"), op.has("S32") || op.has("S64")) {
        (true, _) => both.unbounded_shl(by),
        (false, true) => (both as i64).unbounded_shr(by) as u64,
        (false, false) => both.unbounded_shr(by),
    };
    (if op.has("HI") { shifted >> 32 } else { shifted }) as u32
}

fn permute(both: u64, selectors: u32) -> u32 {
    u32::from_le_bytes([0, 4, 8, 12].map(|at| {
        let byte = both.to_le_bytes()[(selectors >> at & 7) as usize];
        if selectors >> at & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
    }))
}
