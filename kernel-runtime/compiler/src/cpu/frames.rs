//! How much stack a kernel's Rust body may take.
//!
//! Without optimisation, rustc gives each temporary and each argument a place of its own. With it,
//! one frame may hold those of all the functions that it has inlined. So all of them count.

use crate::ir::{Op, Routine, Term, each_stmt};
use crate::listing::Listing;
use crate::types::{Type, Types};

/// How many times rustc and `core` may copy a value for each time that the IR has it.
const COPIES: usize = 8;
/// How many times the IR of a kernel that cannot be lowered is taken to have its largest type.
const USES: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Frames {
    /// The bytes of the named locals and parameters along the deepest chain of calls.
    pub locals: usize,
    /// More than the stack that the body takes for its values.
    pub of_body: usize,
    /// What the split copy may add, each of whose thread loops has the block's variables again.
    pub of_split: usize,
}

impl Frames {
    /// The kernel is the last of the `routines`.
    pub(super) fn of(routines: &[Routine], types: &Types) -> Self {
        let (mut chains, mut frames) = (Vec::new(), Self::default());
        for routine in routines {
            let (mut named, mut values, mut deepest, mut stmts) = (0_usize, 0_usize, 0, 0);
            let mut largest = 0;
            for variable in &routine.variables {
                let size = bytes(types, &variable.ty);
                named = named.saturating_add(if variable.name.is_some() { size } else { 0 });
                (values, largest) = (values.saturating_add(size), largest.max(size));
            }
            each_stmt(&routine.body, &mut |stmt| {
                stmt.terms().each(|term| values = values.saturating_add(copied(term, types)));
                stmts += 1;
                if let Some(callee) = stmt.callee() {
                    deepest = deepest.max(chains[callee]);
                }
            });
            frames = Self {
                locals: *chains.push_mut(named.saturating_add(deepest)),
                of_body: frames.of_body.saturating_add(values.saturating_mul(COPIES)),
                of_split: largest.saturating_mul(stmts).saturating_mul(COPIES),
            };
        }
        frames
    }

    pub(super) fn guess(largest: usize) -> Self {
        let all = largest.saturating_mul(USES * COPIES);
        Self { locals: largest, of_body: all, of_split: all }
    }
}

/// With the padding that it takes to align one.
pub(super) fn bytes(types: &Types, ty: &Type) -> usize {
    let (size, align) = types.size_and_align(ty);
    size.saturating_add(align - 1)
}

/// The bytes of all the values in a term. A place that is only looked into is none, but a constant is.
fn copied(term: &Term, types: &Types) -> usize {
    let in_place = usize::from(matches!(term.op, Op::Member(..) | Op::Element | Op::Address));
    let of_operand = |(index, operand): (usize, &Term)| {
        let is_place =
            matches!(operand.op, Op::Variable(_) | Op::Deref | Op::Member(..) | Op::Element);
        let own = if index < in_place && is_place { bytes(types, &operand.ty) } else { 0 };
        copied(operand, types) - own
    };
    term.args.iter().enumerate().map(of_operand).fold(bytes(types, &term.ty), usize::saturating_add)
}
