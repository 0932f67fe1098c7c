//! What a program may take for granted about the launches that run it.

/// What becomes constant in a program. Whoever launches it must see to it that all of it is true.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Assumptions {
    /// The shape of every block.
    pub block: Option<[u32; 3]>,
    /// Runs of the parameter block that never change, each with its offset.
    pub bytes: Vec<(usize, Vec<u8>)>,
    /// Whether it runs on a test emulator that checks its proofs. No vendor could compile it.
    pub is_audited: bool,
}

/// One launch, as a GPU gets it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    /// The parameter block. Its `LaunchTag` need not be there yet.
    pub parameters: &'a [u8],
    pub geometry: Geometry,
    pub warp_size: u32,
}

/// The launches that a program's checks are proved for.
#[derive(Clone, Copy, Default)]
pub enum Launches<'a> {
    /// All that meet the [`Assumptions`], so the program has no preconditions.
    #[default]
    All,
    /// Those whose sizes are below 2³¹ and suit each other, for when no launch is at hand.
    Typical,
    /// Those that are like this one, which always fits the program best.
    Like(Sample<'a>),
}

/// A grid and a block that are within a device's limits, and not empty.
#[derive(Clone, Copy, PartialEq)]
pub struct Geometry {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// Of each block, static and dynamic together.
    pub shared_bytes: u32,
}

impl Geometry {
    pub fn blocks(self) -> u64 {
        self.grid.into_iter().map(u64::from).product()
    }

    #[inline]
    pub fn block_threads(self) -> u64 {
        self.block.into_iter().map(u64::from).product()
    }

    pub fn threads(self) -> u128 {
        u128::from(self.blocks()) * u128::from(self.block_threads())
    }
}
