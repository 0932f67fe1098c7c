//! The room in one multiprocessor of each NVIDIA architecture, for when there is no driver to ask.

use super::Arch;

/// Each quarter of a multiprocessor has this many registers for each lane.
const REGISTERS: usize = 512;

pub struct Multiprocessor {
    pub threads: usize,
    blocks: usize,
    shared: usize,
    /// The shared memory that the system takes for each block, and the unit that it is given in.
    reserved: usize,
    unit: usize,
}

impl Multiprocessor {
    pub const WARP: usize = 32;

    pub fn of(arch: &Arch) -> Option<Self> {
        let &Arch::Sm { number, .. } = arch else { return None };
        let (threads, blocks, kib) = match number {
            70 => (2048, 32, 96),
            75 => (1024, 16, 64),
            80 => (2048, 32, 164),
            86 => (1536, 16, 100),
            87 => (1536, 16, 164),
            89 | 120 | 121 => (1536, 24, 100),
            90 | 100 | 103 => (2048, 32, 228),
            _ => return None,
        };
        let (reserved, unit) = if number >= 80 { (1024, 128) } else { (0, 256) };
        Some(Self { threads, blocks, shared: kib * 1024, reserved, unit })
    }

    /// How many blocks it runs at once.
    pub fn resident_blocks(&self, threads: usize, registers: usize, shared: usize) -> usize {
        if !(1..=1024).contains(&threads) || shared > self.shared {
            return 0;
        }
        let warps =
            (4 * (REGISTERS / registers.max(1).next_multiple_of(8))).min(self.threads / Self::WARP);
        let shared = (shared + self.reserved).next_multiple_of(self.unit);
        (warps / threads.div_ceil(Self::WARP)).min(self.shared / shared.max(1)).min(self.blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;

    #[test]
    #[ignore = "needs the toolchains"]
    fn nvidias_calculator_agrees() {
        let mut cases = String::new();
        for number in 70..130 {
            let Some(room) = Multiprocessor::of(&Arch::Sm { number, variant: None }) else {
                continue;
            };
            let Multiprocessor { threads: most, shared: whole, reserved, .. } = room;
            for threads in [1, 32, 100, 256, 672, 1024] {
                for registers in [8, 32, 33, 72, 129, 255] {
                    for shared in [0, 3000, 20_000, 49_152, 65_000, 150_000] {
                        let blocks = room.resident_blocks(threads, registers, shared);
                        cases += &format!(
                            "{{{number},{most},{whole},{reserved},{threads},{registers},{shared},{blocks}}},"
                        );
                    }
                }
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let (source, program) = (folder.path().join("check.cpp"), folder.path().join("check"));
        std::fs::write(&source, include_str!("occupancy_check.cpp").replace("CASES", &cases))
            .unwrap();
        let include = crate::toolchain("cuda-13/nvidia/cu13/include");
        let mut build = Command::new("g++");
        assert!(
            build
                .arg(source)
                .arg("-I")
                .arg(include)
                .arg("-o")
                .arg(&program)
                .status()
                .unwrap()
                .success()
        );
        assert!(Command::new(program).status().unwrap().success());
    }
}
