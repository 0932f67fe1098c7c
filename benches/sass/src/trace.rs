//! Counts what the warps of a launch issue.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::collective::matrix_count;
use crate::instruction::{Instruction, Source};
use crate::memory::{address, width};
use crate::thread::Thread;
use crate::warp::{INSTRUCTION_BYTES, LANES, lanes};
use crate::{Kernel, Result};

/// More than any benchmark needs. It ends a loop that never would.
const LIMIT: u64 = 100_000_000;
const BANKS: u64 = 32;

/// How often a warp issued each instruction, whether for one lane, for all or for none.
pub struct Trace {
    counts: Vec<u64>,
    total: u64,
    /// The further passes that accesses to shared memory took because lanes met in a bank.
    pub bank_conflicts: u64,
}

impl Trace {
    pub(crate) fn new(kernel: &Kernel) -> Self {
        Self { counts: vec![0; kernel.code.len()], total: 0, bank_conflicts: 0 }
    }

    pub(crate) fn note(
        &mut self,
        at: usize,
        op: &Instruction,
        threads: &[Thread],
        active: u32,
    ) -> Result {
        self.counts[at] += 1;
        self.total += 1;
        self.bank_conflicts += bank_conflicts(op, threads, active);
        if self.total > LIMIT {
            Err(format!("it has not ended after {LIMIT} instructions"))
        } else {
            Ok(())
        }
    }

    /// All instructions.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The instructions that ran, each with how often it did for each warp.
    pub fn listing(&self, kernel: &Kernel) -> String {
        let mut listing = String::new();
        for (at, (op, &count)) in kernel.code.iter().zip(&self.counts).enumerate() {
            let (each, address) = (count as f64 / self.counts[0] as f64, at * INSTRUCTION_BYTES);
            if count > 0 {
                let _ = writeln!(listing, "{each:9.2}  {address:04x}  {}", op.text);
            }
        }
        listing
    }
}

/// Shared memory serves 128 bytes at a time, so wide accesses go a half or a quarter warp at once.
fn bank_conflicts(op: &Instruction, threads: &[Thread], active: u32) -> u64 {
    let (bytes, active) = match op.name.as_str() {
        "LDSM" => (16, active & u32::MAX >> (LANES - 8 * matrix_count(op))),
        "LDS" | "STS" | "LDGSTS" => (width(op).max(4), active),
        _ => return 0,
    };
    let Some(place) = op.operands.iter().find(|own| matches!(own.source, Source::Memory(_))) else {
        return 0;
    };
    let together = 128 / bytes;
    let conflicts = |first: usize| {
        let part = lanes(active).filter(|lane| (first..first + together).contains(lane));
        let words: BTreeSet<_> = part.map(|lane| address(&threads[lane], place) / 4).collect();
        let mut loads = [0_u64; BANKS as usize];
        words.iter().for_each(|word| loads[(word % BANKS) as usize] += 1);
        loads.into_iter().max().unwrap_or(0).saturating_sub(1)
    };
    (0..LANES).step_by(together).map(conflicts).sum()
}
