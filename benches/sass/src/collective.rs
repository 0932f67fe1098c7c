//! Instructions in which the lanes of a warp exchange values.

use half::f16;

use crate::Result;
use crate::instruction::Instruction;
use crate::memory::{Memory, address};
use crate::thread::Thread;
use crate::warp::{LANES, lanes};

/// Runs the instruction for the `active` lanes. Gives `None` if it is not one of these.
pub fn run(
    op: &Instruction,
    threads: &mut [Thread],
    active: u32,
    memory: &mut Memory,
) -> Option<Result> {
    let words = |threads: &[Thread], at: usize| -> [u32; LANES] {
        std::array::from_fn(|lane| threads.get(lane).map_or(0, |own| own.word(&op.operands[at], 0)))
    };
    let mask = |holds: &dyn Fn(usize) -> bool| -> u32 {
        lanes(active).map(|lane| u32::from(holds(lane)) << lane).sum()
    };
    let mut results = [(0, false); LANES];
    match op.name.as_str() {
        "VOTE" | "VOTEU" => {
            let ayes = mask(&|lane| threads[lane].flag(op.flags[1]));
            let outcome = if op.has("ANY") { ayes != 0 } else { ayes == active };
            results.fill((ayes, outcome || op.has("EQ") && ayes == 0));
        }
        "MATCH" if op.has("ANY") => {
            let keys = words(threads, 1);
            results = keys.map(|own| (mask(&|lane| keys[lane] == own), false));
        }
        "REDUX" => {
            let values = words(threads, 1);
            let values = lanes(active).map(|lane| values[lane]);
            let order = |&value: &u32| value ^ u32::from(op.has("S32")) << 31;
            let total = match op.modifiers.first().map(String::as_str) {
                Some("SUM") => values.reduce(u32::wrapping_add),
                Some("MIN") => values.min_by_key(order),
                Some("MAX") => values.max_by_key(order),
                Some("OR") => values.reduce(|a, b| a | b),
                _ => None,
            };
            results.fill((total?, false));
        }
        "SHFL" => {
            let [values, steps, limits] = [1, 2, 3].map(|at| words(threads, at));
            results = std::array::from_fn(|lane| {
                let source = shuffle_source(op, lane as u32, steps[lane] % 32, limits[lane]);
                (values[source.map_or(lane, |source| source as usize)], source.is_some())
            });
        }
        "LDSM" | "HMMA" if active == 0 => {}
        "LDSM" | "HMMA" if active != u32::MAX => return Some(Err("it needs all 32 lanes".into())),
        "LDSM" => return Some(load_matrices(op, threads, memory)),
        "HMMA" if op.modifiers == ["16816", "F32"] => {
            multiply(op, threads);
            return Some(Ok(()));
        }
        _ => return None,
    }
    for lane in lanes(active) {
        let (thread, (word, outcome)) = (&mut threads[lane], results[lane]);
        op.operands.iter().take(1).for_each(|result| thread.set_word(result, 0, word));
        op.flags.iter().take(1).for_each(|&result| thread.set_flag(result, outcome));
    }
    Some(Ok(()))
}

/// As PTX defines `shfl.sync`.
fn shuffle_source(op: &Instruction, lane: u32, step: u32, limits: u32) -> Option<u32> {
    let segment = limits >> 8 & 31;
    let limit = lane & segment | limits & 31 & !segment;
    let source = match op.modifiers[0].as_str() {
        "UP" => return lane.checked_sub(step).filter(|&source| source >= limit),
        "DOWN" => lane + step,
        "BFLY" => lane ^ step,
        _ => lane & segment | step & !segment,
    };
    (source <= limit).then_some(source)
}

/// The 8 × 8 matrices that an `LDSM` loads.
pub fn matrix_count(op: &Instruction) -> usize {
    op.modifiers.last().and_then(|count| count.parse().ok()).unwrap_or(1)
}

fn load_matrices(op: &Instruction, threads: &mut [Thread], memory: &mut Memory) -> Result {
    let mut rows = Vec::new();
    for thread in &threads[..8 * matrix_count(op)] {
        rows.push(memory.shared(address(thread, &op.operands[1]), 16)?.to_vec());
    }
    for (word, matrix) in rows.chunks(8).enumerate() {
        let element = |line: usize, along: usize| {
            let (row, column) = if op.has("MT88") { (along, line) } else { (line, along) };
            u32::from(matrix[row][2 * column]) | u32::from(matrix[row][2 * column + 1]) << 8
        };
        for (lane, thread) in threads.iter_mut().enumerate() {
            let [low, high] = [0, 1].map(|half| element(lane / 4, lane % 4 * 2 + half));
            thread.set_word(&op.operands[0], word, low | high << 16);
        }
    }
    Ok(())
}

/// `mma.m16n8k16` of `f16` into `f32`.
fn multiply(op: &Instruction, threads: &mut [Thread]) {
    let line = |operand: usize, line: usize, words: [usize; 2]| -> [f32; 16] {
        std::array::from_fn(|k| {
            let pair = threads[line * 4 + k % 8 / 2].word(&op.operands[operand], words[k / 8]);
            f16::from_bits((pair >> (k % 2 * 16)) as u16).to_f32()
        })
    };
    let rows: [_; 16] = std::array::from_fn(|row| line(1, row % 8, [row / 8, row / 8 + 2]));
    let columns: [_; 8] = std::array::from_fn(|column| line(2, column, [0, 1]));
    for (lane, thread) in threads.iter_mut().enumerate() {
        for slot in 0..4 {
            let (row, column) = (rows[lane / 4 + slot / 2 * 8], columns[lane % 4 * 2 + slot % 2]);
            let product: f32 = row.iter().zip(column).map(|(a, b)| a * b).sum();
            let sum = f32::from_bits(thread.word(&op.operands[3], slot)) + product;
            thread.set_word(&op.operands[0], slot, sum.to_bits());
        }
    }
}
