//! Where each number of a kernel's arguments lies in its parameter block.

use crate::description::{Hole, Input, Scalar};
use crate::listing::Listing;
use crate::types::{Member, Type, Types};

/// One number in a parameter block. A slice has one, its length.
pub struct ParameterField {
    /// The position of its parameter.
    pub param: usize,
    /// The way to it from there, such as `.size[1]`.
    pub path: String,
    pub scalar: Scalar,
    pub offset: usize,
}

impl ParameterField {
    /// The fields of a kernel that has `count` parameters, in order.
    pub fn all(input: &Input, count: usize) -> Vec<Self> {
        let (kernel, types) = ((input.kernel)(), Types::new(input.primitives));
        let mut walk = Walk { types, fields: Vec::new(), param: 0, end: 0 };
        // The arguments' types are the last holes.
        for hole in &kernel.holes[kernel.holes.len() - count..] {
            if let Hole::Type(describe) = hole {
                let id = describe(&mut walk.types.facts);
                walk.argument(&walk.types.resolve(id), "");
            }
            walk.param += 1;
        }
        walk.fields
    }

    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.scalar.bits() as usize / 8
    }
}

struct Walk {
    types: Types,
    fields: Vec<ParameterField>,
    param: usize,
    end: usize,
}

impl Walk {
    /// What holds a slice travels in pieces, and each of them is aligned on its own.
    fn argument(&mut self, ty: &Type, path: &str) {
        if let Type::Ref(_) = ty {
            self.place(ty);
            self.value(&Type::USIZE, &format!("{path}.len()"), self.end - size_of::<u64>());
        } else if self.types.holds_reference(ty) {
            self.parts(ty)
                .iter()
                .each(|part| self.argument(&part.ty, &format!("{path}{}", part.name)));
        } else if !self.types.is_empty(ty) {
            let start = self.place(&self.types.as_parameter(ty));
            self.value(ty, path, start);
        }
    }

    /// Adds a piece to the block, and gives its offset.
    fn place(&mut self, ty: &Type) -> usize {
        let (size, align) = self.types.size_and_align(ty);
        self.end = self.end.next_multiple_of(align) + size;
        self.end - size
    }

    fn value(&mut self, ty: &Type, path: &str, offset: usize) {
        if let Type::Scalar(scalar) = *ty {
            self.fields.push(ParameterField {
                param: self.param,
                path: path.into(),
                scalar,
                offset,
            });
        } else if !self.types.is_empty(ty) {
            for (at, part) in self.types.placed(self.parts(ty)) {
                self.value(&part.ty, &format!("{path}{}", part.name), offset + at);
            }
        }
    }

    /// The parts, each named by the step that leads to it.
    fn parts(&self, ty: &Type) -> Vec<Member> {
        if let Type::Array(element, len) = ty {
            return (0..*len)
                .map(|at| Member { name: format!("[{at}]"), ty: (**element).clone() })
                .list();
        }
        let Some(record) = self.types.record(ty) else { return Vec::new() };
        let mut parts = Vec::new();
        if record.tagged {
            parts.push(Member { name: "'s variant".into(), ty: Type::Scalar(record.tag_type()) });
        }
        for variant in &record.variants {
            let owner = if record.tagged { format!(".{}", variant.name) } else { String::new() };
            for (name, id) in &variant.fields {
                parts.push(Member { name: format!("{owner}.{name}"), ty: self.types.resolve(*id) });
            }
        }
        parts
    }
}
