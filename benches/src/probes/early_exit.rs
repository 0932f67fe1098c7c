//! Assumption: a thread that has left counts as arrived at every later barrier, and as absent from
//! every later ballot and shuffle.

use benches::Result;
use benches::peer::Gpu;
use cudarc::driver::{CudaFunction, LaunchConfig, PushKernelArg};

const WAYS_TO_LEAVE: [&str; 5] =
    ["RETURN", "EXIT", "TAIL_THEN_RETURN", "TAIL_THEN_EXIT", "CALL_THEN_EXIT"];
const STEPS: u32 = 6;
const STAYS: u32 = STEPS;
const BLOCKS: u32 = 8;
const BLOCK_SIZES: [u32; 3] = [32, 100, 512];

/// Gives the step before which a thread leaves.
type Pattern = fn(u32) -> u32;

const PATTERNS: [(&str, Pattern); 6] = [
    ("nobody leaves", |_| STAYS),
    ("thread 0 leaves", |thread| if thread == 0 { 0 } else { STAYS }),
    ("odd lanes leave", |thread| if thread % 2 == 1 { 1 } else { STAYS }),
    ("odd warps leave", |thread| if thread / 32 % 2 == 1 { 2 } else { STAYS }),
    ("all but one leave", |thread| if thread == 17 { STAYS } else { thread % STEPS }),
    ("scattered threads leave", |thread| (thread.wrapping_mul(0x9E37_79B9) >> 28).min(STAYS)),
];

pub struct Probe {
    /// Otherwise the threads that stay meet at ballots and shuffles.
    at_barrier: bool,
    way: &'static str,
}

impl Probe {
    pub fn all() -> impl Iterator<Item = Self> {
        let both = [true, false].into_iter();
        both.flat_map(|at_barrier| WAYS_TO_LEAVE.map(|way| Self { at_barrier, way }))
    }

    fn meeting(&self) -> &'static str {
        if self.at_barrier { "BARRIER" } else { "WARP" }
    }

    pub fn name(&self) -> String {
        format!("{}/{}", self.meeting(), self.way).to_lowercase().replace('_', "-")
    }

    pub fn print(&self, outcome: &str) {
        println!("  {:<28}{outcome}", self.name());
    }

    pub fn source(&self) -> String {
        let text = include_str!("../../cuda/early_exit.cu");
        format!("#define {}\n#define {}\n{text}", self.meeting(), self.way)
    }

    /// Gives a remark on what held.
    pub fn run(&self, gpu: &Gpu) -> Result<String> {
        let function = gpu.kernel(&self.source(), "probe")?;
        for (name, pattern) in PATTERNS {
            for size in BLOCK_SIZES {
                let leave_at: Vec<u32> = (0..size).map(pattern).collect();
                self.run_case(gpu, &function, &leave_at)
                    .map_err(|error| format!("{name}, block of {size}: {error}"))?;
            }
        }
        Ok(format!("{} cases", PATTERNS.len() * BLOCK_SIZES.len()))
    }

    fn run_case(&self, gpu: &Gpu, function: &CudaFunction, leave_at: &[u32]) -> Result {
        let (stream, size) = (&gpu.stream, leave_at.len() as u32);
        let stayers = BLOCKS * leave_at.iter().filter(|&&step| step == STAYS).count() as u32;
        let plan = stream.clone_htod(leave_at)?;
        let mut state = stream.alloc_zeros::<u32>(7)?;
        let mut digests = stream.alloc_zeros::<u32>((BLOCKS * size) as usize)?;
        let mut launch = stream.launch_builder(function);
        launch.arg(&plan).arg(&STEPS).arg(&stayers).arg(&mut state).arg(&mut digests);
        let (grid_dim, block_dim) = ((BLOCKS + 1, 1, 1), (size, 1, 1));
        // SAFETY: these are the kernel's parameters, with an element for each thread.
        unsafe { launch.launch(LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 }) }?;
        stream.synchronize().map_err(|error| format!("a deadlock or a crash ({error})"))?;
        let (state, digests) = (stream.clone_dtoh(&state)?, stream.clone_dtoh(&digests)?);
        stream.synchronize()?;

        let reporters = if self.way.contains("THEN") { BLOCKS * size - stayers } else { 0 };
        if [state[0], state[1], state[6]] != [stayers, reporters, reporters.min(1)] {
            return Err(format!("{stayers} should stay and {reporters} report: {state:?}").into());
        }
        let expected: Vec<_> = (0..size).map(|thread| self.digest(leave_at, thread)).collect();
        match digests.iter().zip(expected.iter().cycle()).position(|(got, wanted)| got != wanted) {
            Some(at) => Err(format!("thread {} saw wrong values", at % leave_at.len()).into()),
            None => Ok(()),
        }
    }

    /// A hash of all that a thread should see.
    fn digest(&self, leave_at: &[u32], thread: u32) -> u32 {
        if leave_at[thread as usize] != STAYS {
            return 0;
        }
        let present =
            |step| (0..leave_at.len() as u32).filter(move |&t| leave_at[t as usize] > step);
        let ballot = |step| -> u32 {
            present(step).filter(|other| other / 32 == thread / 32).map(|t| 1 << (t % 32)).sum()
        };
        let seen = (0..STEPS).step_by(2).flat_map(|step| {
            if self.at_barrier {
                return present(step).map(|other| 1000 * step + other).collect();
            }
            let last = thread / 32 * 32 + ballot(step).ilog2();
            vec![ballot(step), 1000 * step + last, ballot(step + 1)]
        });
        seen.fold(0, |digest: u32, value| digest.wrapping_mul(31).wrapping_add(value))
    }
}
