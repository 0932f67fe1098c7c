//! Reads the one kernel of a cubin with `cuobjdump`.

use std::io::Write;
use std::ops::Range;
use std::process::Command;

use crate::Result;
use crate::instruction::{Instruction, hexadecimal};

/// A kernel's instructions, and what it needs in order to run.
pub struct Kernel {
    /// For each thread.
    pub registers: u32,
    /// The bytes of local memory for each thread: spills, and arrays that are not in registers.
    pub stack_bytes: u32,
    /// Where each parameter lies among them all, in order.
    pub parameters: Vec<Range<usize>>,
    pub(crate) shared_bytes: u32,
    pub(crate) code: Vec<Instruction>,
}

impl Kernel {
    /// Needs `cuobjdump` and `nvdisasm` on the `PATH`.
    pub fn disassemble(cubin: &[u8]) -> Result<Self> {
        let dump = dump(cubin).map_err(|error| format!("cuobjdump failed: {error}"))?;
        let usage = |name: &str| {
            let number = dump.split_whitespace().find_map(|word| word.strip_prefix(name));
            number.and_then(|text| text.parse().ok()).ok_or(format!("cuobjdump gave no {name}"))
        };
        let mut parameters: Vec<_> = dump.lines().filter_map(parameter).collect();
        parameters.sort_by_key(|range| range.start);
        let (_, listing) = dump.split_once("Function :").ok_or("the cubin has no kernel")?;
        let code = listing.lines().filter_map(|line| line.split_once("*/")?.1.split_once(';'));
        Ok(Self {
            registers: usage("REG:")?,
            stack_bytes: usage("STACK:")?,
            shared_bytes: usage("SHARED:")?,
            parameters,
            code: code.map(|(text, _)| Instruction::parse(text.trim())).collect(),
        })
    }
}

fn dump(cubin: &[u8]) -> std::io::Result<String> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(cubin)?;
    let parts = ["--dump-elf", "--dump-resource-usage", "--dump-sass"];
    let output = Command::new("cuobjdump").args(parts).arg(file.path()).output()?;
    if !output.status.success() {
        return Err(std::io::Error::other(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// From a line such as `Value: Index : 0x0 Ordinal : 0x3 Offset : 0x18 Size : 0x4`.
fn parameter(line: &str) -> Option<Range<usize>> {
    let (_, rest) = line.split_once("Ordinal")?;
    let mut numbers = rest.split_whitespace().filter_map(hexadecimal).skip(1);
    let (offset, size) = (numbers.next()? as usize, numbers.next()? as usize);
    Some(offset..offset + size)
}
