//! Loads, stores and atomics, each checked against the bounds of its kind of memory.

use crate::Result;
use crate::instruction::{Instruction, Operand, Source};
use crate::thread::Thread;

/// The generic address of shared memory.
pub const SHARED_WINDOW: u64 = 1 << 56;
/// What a read gives where nothing has been written: a NaN, as a float of any width.
pub const UNWRITTEN: u8 = 0xff;

/// All of the device's memory.
pub struct Global<'a> {
    /// The address of the first byte.
    pub start: u64,
    /// Its contents.
    pub bytes: &'a mut [u8],
}

pub struct Memory<'a, 'b> {
    pub global: &'a mut Global<'b>,
    pub shared: Vec<u8>,
}

fn part(bytes: &mut [u8], at: u64, len: usize) -> Result<&mut [u8]> {
    let found = bytes.get_mut(at as usize..).and_then(|rest| rest.get_mut(..len));
    let found = found.filter(|_| at.is_multiple_of(len as u64));
    found.ok_or_else(|| format!("{len} bytes at {at:#x} are out of bounds or misaligned"))
}

pub fn address(thread: &Thread, operand: &Operand) -> u64 {
    match &operand.source {
        Source::Memory(address) | Source::Constant(address) => thread.address(address),
        _ => u64::MAX,
    }
}

/// The bytes that each thread moves.
pub fn width(op: &Instruction) -> usize {
    let widths = [("U8", 1), ("S8", 1), ("U16", 2), ("S16", 2), ("64", 8), ("128", 16)];
    widths.iter().find(|(name, _)| op.has(name)).map_or(4, |&(_, width)| width)
}

fn load(op: &Instruction, thread: &mut Thread, bytes: &[u8]) {
    for (word, bytes) in bytes.chunks(4).enumerate() {
        let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte));
        let spare = if op.has("S8") || op.has("S16") { 32 - 8 * bytes.len() } else { 0 };
        thread.set_word(&op.operands[0], word, ((value << spare) as i32 >> spare) as u32);
    }
}

impl Memory<'_, '_> {
    pub fn shared(&mut self, at: u64, len: usize) -> Result<&mut [u8]> {
        part(&mut self.shared, u64::from(at as u32), len)
    }

    fn generic(&mut self, at: u64, len: usize) -> Result<&mut [u8]> {
        if at >= SHARED_WINDOW {
            return self.shared(at, len);
        }
        part(self.global.bytes, at.wrapping_sub(self.global.start), len)
    }

    /// What the instruction's address points to. The last letter of its name gives the kind.
    fn place<'a>(
        &'a mut self,
        op: &Instruction,
        at: u64,
        stack: &'a mut [u8],
    ) -> Result<&'a mut [u8]> {
        match op.name.chars().last() {
            Some('S') => self.shared(at, width(op)),
            Some('L') => part(stack, u64::from(at as u32), width(op)),
            _ => self.generic(at, width(op)),
        }
    }

    pub fn run(&mut self, op: &Instruction, thread: &mut Thread) -> Result {
        let (operands, len, mut bytes) = (&op.operands[..], width(op), [0; 16]);
        match op.name.as_str() {
            "LDC" if op.named(1).is_empty() => {
                let at = address(thread, &operands[1]) as u32 as usize;
                let constants = thread.constants;
                load(op, thread, constants.get(at..at + len).ok_or("no such constant")?);
            }
            "LD" | "LDG" | "LDS" | "LDL" => {
                let at = address(thread, &operands[1]);
                bytes[..len].copy_from_slice(self.place(op, at, &mut thread.stack)?);
                load(op, thread, &bytes[..len]);
            }
            "ST" | "STG" | "STS" | "STL" => {
                for (word, bytes) in bytes[..len.max(4)].chunks_mut(4).enumerate() {
                    bytes.copy_from_slice(&thread.word(&operands[1], word).to_le_bytes());
                }
                let at = address(thread, &operands[0]);
                self.place(op, at, &mut thread.stack)?.copy_from_slice(&bytes[..len]);
            }
            "RED" | "REDG" => drop(self.update(op, thread, operands)?),
            "ATOM" | "ATOMG" | "ATOMS" => {
                let old = self.update(op, thread, &operands[1..])?;
                thread.set_word(&operands[0], 0, old);
            }
            // The bytes are spoilt at once and arrive at the wait, so that either kind of race shows.
            "LDGSTS" => {
                let [to, from] = [0, 1].map(|at| address(thread, &operands[at]));
                let is_read = op.flags_in().iter().all(|&flag| thread.flag(flag));
                let bytes = if is_read { self.generic(from, len)?.to_vec() } else { vec![0; len] };
                self.shared(to, len)?.fill(UNWRITTEN);
                thread.open_copies.push((to, bytes));
            }
            "LDGDEPBAR" => thread.copy_groups.push_back(std::mem::take(&mut thread.open_copies)),
            "DEPBAR" => {
                let pending = operands.get(1).map_or(0, |count| thread.word(count, 0) as usize);
                let done = thread.copy_groups.len().saturating_sub(pending);
                for (to, bytes) in thread.copy_groups.drain(..done).flatten() {
                    self.shared(to, bytes.len())?.copy_from_slice(&bytes);
                }
            }
            _ => return Err("the interpreter does not know this instruction".into()),
        }
        Ok(())
    }

    /// An atomic change of 32 bits, given the address and what follows it. Gives the old value.
    fn update(&mut self, op: &Instruction, thread: &Thread, operands: &[Operand]) -> Result<u32> {
        let place = self.place(op, address(thread, &operands[0]), &mut [])?;
        let place: &mut [u8; 4] = place.try_into().map_err(|_| "only 32-bit atomics are known")?;
        let (old, value) = (u32::from_le_bytes(*place), |at: usize| thread.word(&operands[at], 0));
        let new = match () {
            () if op.has("INC") && op.has("POPC") => old.wrapping_add(1),
            () if op.has("F32") => (f32::from_bits(old) + f32::from_bits(value(1))).to_bits(),
            () if op.has("ADD") => old.wrapping_add(value(1)),
            () if op.has("OR") => old | value(1),
            () if op.has("AND") => old & value(1),
            () if op.has("EXCH") => value(1),
            () => return Err("the interpreter does not know this atomic".into()),
        };
        *place = new.to_le_bytes();
        Ok(old)
    }
}
