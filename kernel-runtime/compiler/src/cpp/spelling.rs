//! How C++ writes each type.

use crate::description::Scalar;
use crate::listing::Listing;
use crate::types::{Type, Types, identifier};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::TypeId;
use std::fmt::Write;

pub(super) struct Spelling<'a> {
    pub types: &'a Types,
    /// Each struct that the source mentions, with its name, in order of first mention.
    mentioned: Vec<(TypeId, String)>,
    /// The place of each in that list.
    numbers: FxHashMap<TypeId, usize>,
}

impl<'a> Spelling<'a> {
    pub fn new(types: &'a Types) -> Self {
        Self { types, mentioned: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn of_result(&mut self, ty: &Type) -> String {
        if ty.is_void() { "void".into() } else { self.of(ty) }
    }

    pub fn of(&mut self, ty: &Type) -> String {
        match ty {
            Type::Scalar(Scalar::Char) | Type::Text => "u32".into(),
            Type::Scalar(scalar) => scalar.rust_name().into(),
            Type::Unit | Type::Never => "Unit".into(),
            Type::Ref(to) | Type::Ptr(to) if matches!(**to, Type::Slice(_)) => self.of(to),
            Type::Ref(to) | Type::Ptr(to) => self.of(to) + "*",
            Type::Slice(element) => format!("Slice<{}>", self.of(element)),
            Type::Array(element, len) => format!("Array<{}, {len}>", self.of(element)),
            Type::Named(id) => {
                if !self.numbers.contains_key(id) {
                    let name = identifier(self.types.record(ty).map_or("Closure", |it| it.name));
                    self.numbers.insert(*id, self.mentioned.len());
                    self.mentioned.push((*id, format!("{name}_t{}", self.mentioned.len())));
                }
                self.mentioned[self.numbers[id]].1.clone()
            }
        }
    }

    /// Declares every struct that has been mentioned, then defines each after its members.
    pub fn definitions(&mut self) -> String {
        let (mut definitions, mut defined) = (String::new(), FxHashSet::default());
        let mut next = 0;
        while let Some(&(id, _)) = self.mentioned.get(next) {
            self.define(&Type::Named(id), &mut defined, &mut definitions);
            next += 1;
        }
        self.mentioned.iter().map(|(_, name)| format!("struct {name};\n")).joined("") + &definitions
    }

    fn define(&mut self, ty: &Type, defined: &mut FxHashSet<TypeId>, out: &mut String) {
        match ty {
            Type::Array(element, _) => self.define(element, defined, out),
            Type::Named(id) if defined.insert(*id) => {
                let mut body = String::new();
                for (least, member) in self.types.aligned_members(ty) {
                    self.define(&member.ty, defined, out);
                    let cpp = self.of(&member.ty);
                    // `alignas` may not lower an alignment, so the member's own is listed too.
                    // On the struct itself, GCC would heed only the last of several.
                    if least > 1 {
                        _ = write!(body, " alignas({least}) alignas({cpp})");
                    }
                    _ = write!(body, " {cpp} {};", member.name);
                }
                let align =
                    Some(self.types.size_and_align(ty).1).filter(|&it| body.is_empty() && it > 1);
                let align = align.map_or(String::new(), |align| format!("alignas({align}) "));
                _ = writeln!(out, "struct {align}{} {{{body} }};", self.of(ty));
            }
            _ => {}
        }
    }
}
