//! Where an intrinsic's shared memory is.
//!
//! All of it is one `extern __shared__` array, which the launch sizes. That can pass 48 KiB, and
//! has no initialiser, so the compilers cannot fold away a load of what nothing wrote.

use super::Body;
use crate::description::{Function, Need, Scalar};
use crate::ir::{Binary, Intrinsic, Op, Term};
use crate::types::Type;

impl Body<'_> {
    /// The offset, the size and the length of the array of fixed length that `function` needs.
    pub(super) fn shared_array(&self, function: &Function) -> Option<[usize; 3]> {
        function.needs.iter().find_map(|need| {
            let Need::Shared { site, len, bytes } = need else { return None };
            Some([*self.context.tally.shared_offsets.get(site)?, *bytes, *len])
        })
    }

    /// The slice that `shared!` gives, if that is the intrinsic.
    pub(super) fn shared_slice(
        &self,
        function: &Function,
        intrinsic: Intrinsic,
        ty: &Type,
    ) -> Option<Term> {
        let element = ty.slice_element()?;
        let (offset, len) = match intrinsic {
            Intrinsic::SharedArray => {
                let [offset, _, len] = self.shared_array(function)?;
                (offset, Term::usize(len))
            }
            Intrinsic::SharedRest => {
                let offset = self.context.tally.needs.static_shared_bytes;
                let all = Term::nullary(Op::SharedBytes, Type::Scalar(Scalar::U32));
                let rest = all.cast(Scalar::Usize).binary(Binary::Sub, &Term::usize(offset));
                let (size, _) = self.context.types.size_and_align(element);
                (offset, rest.binary(Binary::Div, &Term::usize(size)))
            }
            _ => return None,
        };
        let first = Term::nullary(Op::Shared(offset), element.clone().reference());
        Some(Term::new(Op::Build, ty.clone(), vec![first, len]))
    }
}
