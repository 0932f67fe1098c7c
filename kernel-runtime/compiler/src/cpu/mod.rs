//! What the CPU backend must know before it runs a kernel's Rust body, and only the IR can tell.

mod assumptions;
mod calls;
mod frames;
mod habits;
mod walk;

pub use assumptions::{AssumedCall, SplitAssumptions};
pub use calls::Calls;
pub use frames::Frames;

use crate::abi::Assumptions;
use crate::analysis::spinning;
use crate::description::{Hole, Input};
use crate::intrinsic::Effects;
use crate::listing::Listing;
use crate::lower::{self, Context};
use crate::reach::Reached;
use crate::types::Type;
use crate::{Refusal, deep_stack};
use rustc_hash::FxHashSet;

/// A kernel is not lowered for its frames if its largest type, once for each hole, is below this.
const FEW_BYTES: usize = 256 << 10;

const NEEDS_LOWERING: &str = "note: a kernel that has raw pointers and reads its outputs runs on the CPU only if it could on a GPU";

pub struct CpuNeeds {
    /// Whether a thread may wait in a loop until another changes an atomic.
    pub may_spin: bool,
    pub frames: Frames,
    /// What a split copy is checked against. Without it, none may run.
    pub calls: Option<Calls>,
    /// Why the body, whose outputs are cells, would not mean what was written.
    pub refusal: Option<String>,
}

impl CpuNeeds {
    pub fn of(input: &Input, has_split_copy: bool) -> Self {
        let mut reached = Reached::by(input);
        let Reached { kernel, functions, types, impostor, .. } = &mut reached;
        let mut all = functions.values().list();
        all.push(kernel);
        let reads_atomics = all.iter().any(|it| it.effects().intersects(Effects::ATOMIC_READ));
        let (mut holes, mut named) = (0, FxHashSet::default());
        for hole in all.iter().flat(|function| &function.holes) {
            holes += 1;
            if let Hole::Type(ty) | Hole::Constant(ty, _) = hole {
                named.insert(ty(&mut types.facts));
            }
        }
        let has_pointers = named.iter().any(|&ty| matches!(types.resolve(ty), Type::Ptr(_)));
        // Parsing recurses. Without an answer, the kernel is taken to copy an element.
        let copies = || all.iter().any(|it| habits::copies_an_element(it));
        let may_tell = has_pointers && !matches!(deep_stack::run(copies), Ok(Some(false)));
        let mut largest = 0;
        named.iter().each(|&ty| largest = largest.max(frames::bytes(types, &types.resolve(ty))));
        let is_small = largest.saturating_mul(holes) < FEW_BYTES;

        // The CPU also runs what a GPU cannot, such as recursion, or a function with the wrong twin.
        let frames = if is_small { Frames::default() } else { Frames::guess(largest) };
        let mut needs = Self {
            may_spin: reads_atomics || impostor.is_some(),
            frames,
            calls: None,
            refusal: None,
        };
        let is_in_doubt = !is_small || reads_atomics;
        // Only lowering shows that no pointer can tell a copy of an output's element from the element.
        let unchecked = |Refusal(why)| may_tell.then(|| format!("{why}\n  {NEEDS_LOWERING}"));
        if let Some(impostor) = impostor.take() {
            needs.refusal = unchecked(impostor);
        } else if is_in_doubt || has_split_copy || may_tell {
            // Only lowering finds the calls that have no twin, such as that of an unmarked `Deref`.
            _ = deep_stack::run(|| {
                let mut context = Context::new(reached);
                let lowered = lower::kernel(&mut context, &Assumptions::default());
                lowered.map_err(|error| needs.refusal = unchecked(error)).ok()?;
                needs.refusal = context.addresses.check_copies(&context.types).err().map(|it| it.0);
                if is_in_doubt {
                    let (routines, types) = (&context.unit.routines, &context.types);
                    needs.frames = Frames::of(routines, types);
                    needs.may_spin = spinning::is_possible(routines, types, Effects::ATOMIC_READ);
                }
                // A thread loop runs each thread to its end before the next starts.
                (has_split_copy && !needs.may_spin).then(|| needs.calls = Calls::of(context))
            });
        }
        needs
    }
}
