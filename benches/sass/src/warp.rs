//! Runs a warp: lanes part at a branch, and meet again where the code says so.

use crate::instruction::Instruction;
use crate::memory::{Memory, SHARED_WINDOW};
use crate::thread::Thread;
use crate::{Kernel, Result, Trace, collective, float, integer};

pub const LANES: usize = 32;
pub const INSTRUCTION_BYTES: usize = 16;

pub fn lanes(mask: u32) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

pub struct Warp<'a> {
    pub threads: Vec<Thread<'a>>,
    /// The lanes that have not exited, those of them at the block's barrier, and their votes there.
    pub alive: u32,
    pub waiting: u32,
    pub votes: u32,
    block: [u32; 3],
    /// The lanes that each convergence barrier waits for.
    parties: [u32; 16],
}

impl<'a> Warp<'a> {
    pub fn new(threads: Vec<Thread<'a>>, block: [u32; 3]) -> Self {
        let alive = u32::MAX >> (LANES - threads.len());
        Self { threads, alive, waiting: 0, votes: 0, block, parties: [0; _] }
    }

    /// Goes on until every lane has exited or come to the block's barrier.
    pub fn run(&mut self, kernel: &Kernel, memory: &mut Memory, trace: &mut Trace) -> Result {
        while let Some((at, group)) = self.choose(kernel) {
            let op = kernel.code.get(at).ok_or("it ran off the end of the code")?;
            let active = self.those(group, |thread| thread.flag(op.guard));
            trace.note(at, op, &self.threads, active)?;
            lanes(group).for_each(|lane| self.threads[lane].next += 1);
            self.issue(op, active, memory).map_err(|error| {
                format!("`{}` at {:#x}: {error}", op.text, at * INSTRUCTION_BYTES)
            })?;
        }
        Ok(())
    }

    fn those(&self, among: u32, holds: impl Fn(&Thread) -> bool) -> u32 {
        lanes(among).map(|lane| u32::from(holds(&self.threads[lane])) << lane).sum()
    }

    /// The earliest instruction whose lanes wait for no others, or else the earliest of all.
    fn choose(&self, kernel: &Kernel) -> Option<(usize, u32)> {
        let (mut left, mut earliest) = (self.alive & !self.waiting, None);
        while let Some(at) = lanes(left).map(|lane| self.threads[lane].next).min() {
            let group = self.those(left, |thread| thread.next == at);
            let awaited = kernel.code.get(at).map_or(0, |op| match op.name.as_str() {
                "BSYNC" => self.parties[party(op)],
                "WARPSYNC" => self.named_lanes(op, group),
                _ => 0,
            });
            if awaited & self.alive & !group == 0 {
                return Some((at, group));
            }
            earliest = earliest.or(Some((at, group)));
            left &= !group;
        }
        earliest
    }

    /// The mask that the instruction has before its target, or all lanes.
    fn named_lanes(&self, op: &Instruction, group: u32) -> u32 {
        let has_target = op.name == "BRA" || op.has("COLLECTIVE");
        let mask = op.operands.first().filter(|_| op.operands.len() > usize::from(has_target));
        let thread = &self.threads[group.trailing_zeros() as usize % self.threads.len()];
        mask.map_or(u32::MAX, |mask| {
            if mask.is_inverted { !thread.word(mask, 0) } else { thread.word(mask, 0) }
        })
    }

    fn issue(&mut self, op: &Instruction, active: u32, memory: &mut Memory) -> Result {
        let agreed = || self.those(active, |thread| op.flags.iter().all(|&flag| thread.flag(flag)));
        match op.name.as_str() {
            "NOP" | "YIELD" | "BSYNC" | "WARPSYNC" | "ENDCOLLECTIVE" => {}
            "MEMBAR" | "ERRBAR" | "CGAERRBAR" | "CCTL" | "FENCE" => {}
            "EXIT" => self.alive &= !agreed(),
            "BSSY" => self.parties[party(op)] = active,
            "BREAK" => self.parties[party(op)] &= !agreed(),
            "BAR" => {
                self.votes |= agreed();
                self.waiting |= active;
            }
            "BRA" | "CALL" | "RET" => {
                let is_apart = self.named_lanes(op, active) & self.alive & !active != 0;
                let stays = op.has("DIV") && !is_apart || op.has("CONV") && is_apart;
                let target =
                    if op.name == "RET" { op.operands.first() } else { op.operands.last() };
                for lane in lanes(if stays { 0 } else { agreed() }) {
                    let address = self.threads[lane].word(target.ok_or("it has no target")?, 0);
                    self.threads[lane].next = address as usize / INSTRUCTION_BYTES;
                }
            }
            "S2R" | "S2UR" | "B2R" => {
                for lane in lanes(active) {
                    let value = self.special(op, lane).ok_or("no such special register")?;
                    let thread = &mut self.threads[lane];
                    thread.set_word(&op.operands[0], 0, value);
                    op.flags.iter().for_each(|&flag| thread.set_flag(flag, value != 0));
                }
            }
            _ => {
                if let Some(outcome) = collective::run(op, &mut self.threads, active, memory) {
                    return outcome;
                }
                for lane in lanes(active) {
                    let thread = &mut self.threads[lane];
                    if float::run(op, thread).or_else(|| integer::run(op, thread)).is_none() {
                        memory.run(op, thread)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn special(&self, op: &Instruction, lane: usize) -> Option<u32> {
        if op.name == "B2R" {
            return Some(self.threads[lane].votes);
        }
        let (name, axis) = op.named(1).split_once('.').unwrap_or((op.named(1), "X"));
        Some(match name {
            "SR_TID" => self.threads[lane].index["XYZ".find(axis)?],
            "SR_CTAID" => self.block["XYZ".find(axis)?],
            "SR_LANEID" => lane as u32,
            "SR_EQMASK" => 1 << lane,
            "SR_LTMASK" => (1 << lane) - 1,
            "SR_CgaCtaId" => 0,
            "SR_SWINHI" => (SHARED_WINDOW >> 32) as u32,
            _ => return None,
        })
    }
}

/// The number of a convergence barrier such as `B1`.
fn party(op: &Instruction) -> usize {
    op.named(0).trim_start_matches('B').parse().unwrap_or(0)
}
