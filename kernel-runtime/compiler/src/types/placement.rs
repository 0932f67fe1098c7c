//! Where the parts of a type lie on a GPU, and whether rustc puts them there too.

use crate::abi::MAX_PARAMETER_ALIGN;
use crate::description::Fact;
use crate::listing::Listing;
use crate::types::{Member, Type, Types};
use std::any::TypeId;
use std::ffi::c_void;

impl Types {
    /// The [`members`](Self::members) and the empty fields between them, which still align what
    /// follows.
    pub fn members_and_gaps(&self, ty: &Type) -> Vec<Member> {
        let Some(record) = self.record(ty) else {
            let Type::Named(id) = ty else { return Vec::new() };
            return self.captures.get(id).cloned().unwrap_or_default();
        };
        let mut members = record.tagged.then(|| Member::tag(record.tag_type())).into_iter().list();
        (0..record.variants.len()).each(|it| members.append(&mut self.fields(record, it)));
        members
    }

    /// The [`members`](Self::members), each with the alignment of the empty fields before it. The
    /// first has that of them all, and of the struct's `repr`.
    pub fn aligned_members(&self, ty: &Type) -> Vec<(usize, Member)> {
        let (record, mut members) = (self.record(ty), Vec::new());
        let (mut most, mut pending) = (record.map_or(1, |it| it.align), 1);
        for part in self.members_and_gaps(ty) {
            if record.is_some() && self.is_empty(&part.ty) {
                pending = pending.max(self.size_and_align(&part.ty).1);
                most = most.max(pending);
            } else {
                members.push((std::mem::replace(&mut pending, 1), part));
            }
        }
        if let Some(first) = members.first_mut() {
            first.0 = most;
        }
        members
    }

    /// The size and the alignment on a GPU of a type that holds data.
    pub fn size_and_align(&self, ty: &Type) -> (usize, usize) {
        match ty {
            Type::Scalar(scalar) => (scalar.bits() as usize / 8, scalar.bits() as usize / 8),
            Type::Text => (4, 4),
            Type::Ref(_) | Type::Ptr(_) => (if ty.slice_element().is_some() { 16 } else { 8 }, 8),
            Type::Array(element, len) => {
                let (size, align) = self.size_and_align(element);
                (size.saturating_mul(*len), align)
            }
            Type::Named(id) => self.sizes.get(*id, self.known(), || {
                let (mut end, mut most) = (0_usize, self.record(ty).map_or(1, |it| it.align));
                for member in self.members_and_gaps(ty) {
                    let (size, align) = self.size_and_align(&member.ty);
                    (end, most) = (end.next_multiple_of(align) + size, most.max(align));
                }
                (end.next_multiple_of(most), most)
            }),
            Type::Unit | Type::Never | Type::Slice(_) => (0, 1),
        }
    }

    /// The [`parts`](Self::parts), each with its offset.
    pub fn placed_parts(&self, ty: &Type) -> Vec<(usize, Member)> {
        if self.record(ty).is_none() {
            return self.placed(self.parts(ty));
        }
        let mut parts = self.placed(self.members_and_gaps(ty));
        parts.retain(|(_, part)| !self.is_empty(&part.ty));
        parts
    }

    /// The offset of each of these, when they follow one another.
    pub fn placed(&self, parts: Vec<Member>) -> Vec<(usize, Member)> {
        let mut end = 0_usize;
        let place = |part: Member| {
            let (size, align) = self.size_and_align(&part.ty);
            end = end.next_multiple_of(align) + size;
            (end - size, part)
        };
        parts.into_iter().map(place).list()
    }

    /// The type in which a value of this one lies in a parameter block.
    pub fn as_parameter(&self, ty: &Type) -> Type {
        match self.size_and_align(ty) {
            (_, ..=MAX_PARAMETER_ALIGN) => ty.clone(),
            (size, _) => Type::Array(Type::USIZE.into(), size / size_of::<u64>()),
        }
    }

    /// The innermost part of a type whose layout on a GPU is not known to be rustc's.
    pub fn unlike_rustc(&self, ty: &Type) -> Option<Type> {
        let id = match ty {
            Type::Text => return Some(Type::Text),
            Type::Array(element, _) => return self.unlike_rustc(element),
            Type::Named(id) => *id,
            _ => return None,
        };
        if self.record(ty).is_none() {
            return (id != TypeId::of::<c_void>()).then(|| ty.clone());
        }
        let inner = self.members_and_gaps(ty).iter().find_map(|part| self.unlike_rustc(&part.ty));
        inner.or((!self.has_offsets_of_rustc(ty)).then(|| ty.clone()))
    }

    /// Whether a struct or an enum has rustc's size, with its own fields where rustc puts them.
    pub fn has_offsets_of_rustc(&self, ty: &Type) -> bool {
        let Type::Named(id) = ty else { return false };
        let (Some(record), Some(Fact::Shaped(_, rustc))) = (self.record(ty), self.facts.get(*id))
        else {
            return false;
        };
        let parts = self.placed(self.members_and_gaps(ty));
        let has_offsets = match record.tagged {
            true => record.tag_size.is_some(),
            false => parts.iter().enumerate().all(|(index, (offset, part))| {
                self.is_empty(&part.ty)
                    || parts.len() == 1
                    || rustc.offsets.get(index) == Some(offset)
            }),
        };
        has_offsets && self.size_and_align(ty) == (rustc.layout.size(), rustc.layout.align())
    }
}
