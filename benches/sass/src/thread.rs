//! One thread's registers, and the values of operands.

use std::collections::VecDeque;

use crate::instruction::{Address, Flag, Operand, Source, TRUE, ZERO};

/// A copy to shared memory that has yet to be waited for: where to, and what.
pub type Copy = (u64, Vec<u8>);

pub struct Thread<'a> {
    pub index: [u32; 3],
    /// The number of its next instruction.
    pub next: usize,
    pub stack: Vec<u8>,
    pub open_copies: Vec<Copy>,
    pub copy_groups: VecDeque<Vec<Copy>>,
    /// The count that its last barrier gave.
    pub votes: u32,
    pub constants: &'a [u8],
    registers: [u32; 324],
    flags: u16,
}

impl<'a> Thread<'a> {
    pub fn new(index: [u32; 3], constants: &'a [u8], stack_bytes: u32) -> Self {
        Self {
            index,
            next: 0,
            stack: vec![0; stack_bytes as usize],
            open_copies: Vec::new(),
            copy_groups: VecDeque::new(),
            votes: 0,
            constants,
            registers: [0; _],
            flags: 1 << TRUE,
        }
    }

    pub fn flag(&self, flag: Flag) -> bool {
        (self.flags >> flag.number & 1 == 1) != flag.is_negated
    }

    pub fn set_flag(&mut self, flag: Flag, value: bool) {
        self.flags = self.flags & !(1 << flag.number) | u16::from(value) << flag.number | 1 << TRUE;
    }

    pub fn address(&self, address: &Address) -> u64 {
        address.registers.iter().fold(address.offset as u64, |sum, &(number, is_pair)| {
            let high = if is_pair && number != ZERO { self.registers[number + 1] } else { 0 };
            sum.wrapping_add(join(self.registers[number], high))
        })
    }

    /// A word of an operand that may have several, with no sign or inversion applied.
    pub fn word(&self, operand: &Operand, word: usize) -> u32 {
        match &operand.source {
            Source::Register(ZERO) | Source::Memory(_) | Source::Named(_) => 0,
            Source::Register(number) => self.registers[number + word],
            Source::Integer(value) => (value >> (32 * word)) as u32,
            Source::Float(value) => (*value as f32).to_bits(),
            Source::Constant(address) => {
                let at = self.address(address) as u32 as usize + 4 * word;
                self.constants[at..].first_chunk().copied().map_or(0, u32::from_le_bytes)
            }
        }
    }

    pub fn set_word(&mut self, operand: &Operand, word: usize, value: u32) {
        if let Source::Register(number) = operand.source
            && number != ZERO
        {
            self.registers[number + word] = value;
        }
    }

    pub fn pair(&self, operand: &Operand) -> u64 {
        join(self.word(operand, 0), self.word(operand, 1))
    }

    pub fn set_pair(&mut self, operand: &Operand, value: u64) {
        self.set_word(operand, 0, value as u32);
        self.set_word(operand, 1, (value >> 32) as u32);
    }

    pub fn float(&self, operand: &Operand) -> f32 {
        let value = f32::from_bits(self.word(operand, 0));
        let value = if operand.is_absolute { value.abs() } else { value };
        if operand.is_negated { -value } else { value }
    }
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}
