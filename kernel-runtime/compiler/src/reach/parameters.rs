//! Where each number of a kernel's arguments lies in its parameter block.

use crate::abi::MAX_PARAMETER_ALIGN;
use crate::description::{Hole, Input, Scalar};
use crate::listing::Listing;
use crate::types::{Type, Types};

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
        self.offset..self.offset + size(self.scalar)
    }
}

fn size(scalar: Scalar) -> usize {
    scalar.bits() as usize / 8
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
            self.end = self.end.next_multiple_of(size_of::<u64>()) + size_of::<u64>();
            self.value(&Type::USIZE, &format!("{path}.len()"));
        } else if self.types.holds_reference(ty) {
            for (step, part) in self.parts(ty) {
                self.argument(&part, &format!("{path}{step}"));
            }
        } else if !self.types.is_empty(ty) {
            let align =
                Some(self.types.size_and_align(ty).1).filter(|&align| align <= MAX_PARAMETER_ALIGN);
            let start = self.end.next_multiple_of(align.unwrap_or(size_of::<u64>()));
            let first = self.fields.len();
            self.end = 0;
            self.value(ty, path);
            self.fields[first..].iter_mut().for_each(|field| field.offset += start);
            self.end += start;
        }
    }

    fn value(&mut self, ty: &Type, path: &str) {
        let align = self.types.size_and_align(ty).1;
        self.end = self.end.next_multiple_of(align);
        if self.types.is_empty(ty) {
            return;
        } else if let Type::Scalar(scalar) = *ty {
            self.fields.push(ParameterField {
                param: self.param,
                path: path.into(),
                scalar,
                offset: self.end,
            });
            self.end += size(scalar);
        }
        for (step, part) in self.parts(ty) {
            self.value(&part, &format!("{path}{step}"));
        }
        self.end = self.end.next_multiple_of(align);
    }

    /// The parts, each with its name.
    fn parts(&self, ty: &Type) -> Vec<(String, Type)> {
        if let Type::Array(element, len) = ty {
            return (0..*len).map(|index| (format!("[{index}]"), (**element).clone())).list();
        }
        let Some(record) = self.types.record(ty) else { return Vec::new() };
        let mut parts = Vec::new();
        if record.tagged {
            parts.push(("'s variant".into(), Type::Scalar(record.tag_type())));
        }
        for variant in &record.variants {
            let owner = if record.tagged { format!(".{}", variant.name) } else { String::new() };
            for (name, id) in &variant.fields {
                parts.push((format!("{owner}.{name}"), self.types.resolve(*id)));
            }
        }
        parts
    }
}
