//! A type as a GPU has it: its members, its layout, and how its values travel to the host.

mod decode;
mod memo;
mod placement;
pub mod wire;

use crate::description::{Fact, Facts, Never, Record, Scalar, Shape};
use crate::listing::Listing;
use memo::Memo;
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::fmt::Write;
use std::sync::Arc;

/// The longest array whose elements a proof follows one by one.
pub const LONGEST_STEERING_ARRAY: usize = 16;
/// An enum with more members is *wide*. Each assignment writes the fields of all its variants, so
/// it stays in one piece, and is built by naming one variant's alone.
const MOST_ENUM_MEMBERS: usize = 32;

/// A type as a GPU sees it: without lifetimes, mutability or cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    #[default]
    Unit,
    Never,
    /// `&str`, held as an index into the program's strings.
    Text,
    Ref(Arc<Type>),
    Ptr(Arc<Type>),
    Slice(Arc<Type>),
    Array(Arc<Type>, usize),
    /// A record, a closure, or a type that nothing builds and so has no values.
    Named(TypeId),
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const USIZE: Self = Self::Scalar(Scalar::Usize);

    pub fn reference(self) -> Self {
        Self::Ref(Arc::new(self))
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    pub fn integer(&self) -> Option<Scalar> {
        self.scalar().filter(|scalar| scalar.is_integer())
    }

    /// Whether a routine with this result returns no value.
    pub fn is_void(&self) -> bool {
        matches!(self, Self::Unit | Self::Never)
    }

    /// Whether it is a reference or a raw pointer.
    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Ref(_) | Self::Ptr(_))
    }

    pub fn is_thin_pointer(&self) -> bool {
        self.is_pointer() && self.slice_element().is_none()
    }

    /// For a reference or pointer to a slice, the type of its elements.
    pub fn slice_element(&self) -> Option<&Self> {
        let (Self::Ref(to) | Self::Ptr(to)) = self else { return None };
        if let Self::Slice(element) = &**to { Some(element) } else { None }
    }

    /// What is left when every reference has been followed.
    pub fn peeled(&self) -> &Self {
        if let Self::Ref(to) = self { to.peeled() } else { self }
    }
}

/// One member of a struct.
#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub ty: Type,
}

impl Member {
    /// The first member of an enum.
    pub fn tag(scalar: Scalar) -> Self {
        Self { name: "tag".into(), ty: Type::Scalar(scalar) }
    }
}

#[derive(Default)]
pub struct Types {
    pub facts: Facts,
    /// The members of each closure's struct.
    pub captures: FxHashMap<TypeId, Vec<Member>>,
    members: Memo<Arc<[Member]>>,
    sizes: Memo<(usize, usize)>,
}

/// `name` as letters, digits and single underscores. The caller adds a unique suffix.
pub fn identifier(name: &str) -> String {
    let mut joined = String::with_capacity(name.len() + 8);
    for word in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        let is_first = joined.is_empty();
        joined += if is_first { "" } else { "_" };
        joined += if is_first && word.as_bytes()[0].is_ascii_digit() { "v" } else { "" };
        joined += word;
    }
    if joined.is_empty() { "v".into() } else { joined }
}

impl Types {
    pub fn new(primitives: fn(&mut Facts)) -> Self {
        let mut types = Self::default();
        primitives(&mut types.facts);
        types
    }

    pub fn resolve(&self, id: TypeId) -> Type {
        let inner = |id: &TypeId| Arc::new(self.resolve(*id));
        match self.facts.get(id) {
            _ if id == TypeId::of::<()>() => Type::Unit,
            Some(Fact::Shaped(Shape::Scalar(scalar), _)) => Type::Scalar(*scalar),
            Some(Fact::Shaped(Shape::Text, _)) => Type::Text,
            Some(Fact::Shaped(Shape::Array(element, len), _)) => Type::Array(inner(element), *len),
            Some(Fact::Shaped(Shape::Alias(model), _) | Fact::Cell(model)) => self.resolve(*model),
            Some(Fact::Shaped(Shape::SliceReference(to), _) | Fact::Reference { to, .. }) => {
                Type::Ref(inner(to))
            }
            Some(Fact::Pointer(to)) => Type::Ptr(inner(to)),
            Some(Fact::Slice(element)) => Type::Slice(inner(element)),
            None if id == TypeId::of::<Never>() => Type::Never,
            _ => Type::Named(id),
        }
    }

    pub fn record(&self, ty: &Type) -> Option<&Record> {
        let Type::Named(id) = ty else { return None };
        if let Shape::Record(record) = self.facts.shape_of(*id)? { Some(record) } else { None }
    }

    /// The fields of one variant, empty ones included.
    pub fn fields(&self, record: &Record, variant: usize) -> Vec<Member> {
        let all = 0..record.variants[variant].fields.len();
        all.map(|index| self.field_at(record, variant, index)).list()
    }

    fn field_at(&self, record: &Record, variant: usize, index: usize) -> Member {
        let earlier: usize = record.variants[..variant].iter().map(|v| v.fields.len()).sum();
        let (name, id) = record.variants[variant].fields[index];
        let mut name = match record.tagged {
            true => identifier(&format!("{}_{name}", record.variants[variant].name)),
            false => identifier(name),
        };
        _ = write!(name, "_{}", earlier + index);
        Member { name, ty: self.resolve(id) }
    }

    /// One of the [`fields`](Self::fields), by its name in Rust.
    pub fn field(&self, ty: &Type, variant: usize, name: &str) -> Option<Member> {
        let record = self.record(ty)?;
        let index = record.variants[variant].fields.iter().position(|field| field.0 == name)?;
        Some(self.field_at(record, variant, index))
    }

    /// What a struct holds on a GPU, which has no members that are empty.
    pub fn members(&self, ty: &Type) -> Arc<[Member]> {
        let Type::Named(id) = ty else { return Arc::default() };
        self.members.get(*id, self.known(), || {
            let (mut members, is_record) = (self.members_and_gaps(ty), self.record(ty).is_some());
            members.retain(|member| !(is_record && self.is_empty(&member.ty)));
            members.into()
        })
    }

    /// How much has been learnt, for a [`Memo`].
    pub fn known(&self) -> usize {
        self.facts.count() + self.captures.len()
    }

    pub fn is_wide_enum(&self, ty: &Type) -> bool {
        self.record(ty).is_some_and(|it| it.tagged) && self.members(ty).len() > MOST_ENUM_MEMBERS
    }

    /// The members of a struct or of a reference to a slice, or the elements of an array.
    pub fn parts(&self, ty: &Type) -> Vec<Member> {
        let member = |name: &str, ty: Type| Member { name: name.into(), ty };
        match (ty, ty.slice_element()) {
            (_, Some(of)) => {
                vec![member("ptr", of.clone().reference()), member("len", Type::USIZE)]
            }
            (Type::Array(of, len), _) => {
                (0..*len).map(|index| member(&index.to_string(), (**of).clone())).list()
            }
            _ => self.members(ty).to_vec(),
        }
    }

    /// Whether it may hold an index, a condition or a pointer that a proof can follow.
    pub fn may_steer(&self, ty: &Type) -> bool {
        match ty {
            Type::Scalar(Scalar::Bool) | Type::Ref(_) | Type::Ptr(_) => true,
            Type::Scalar(scalar) => scalar.is_integer() && matches!(scalar.bits(), 32 | 64),
            // Arrays of other numbers are data.
            Type::Array(element, len) => {
                let is_index = |it: &Type| {
                    matches!(it, Type::Scalar(Scalar::Usize | Scalar::Isize) | Type::Ref(_))
                };
                (1..=LONGEST_STEERING_ARRAY).contains(len)
                    && self.contains(element, &is_index)
                    && self.size_and_align(ty).0 <= 32 * LONGEST_STEERING_ARRAY
            }
            _ => self.members(ty).iter().any(|member| self.may_steer(&member.ty)),
        }
    }

    /// Whether values of the type hold no data.
    pub fn is_empty(&self, ty: &Type) -> bool {
        match ty {
            Type::Unit | Type::Never => true,
            Type::Array(element, len) => *len == 0 || self.is_empty(element),
            Type::Named(_) => self.record(ty).is_some_and(|record| {
                !record.tagged && record.field_types().all(|id| self.is_empty(&self.resolve(id)))
            }),
            _ => false,
        }
    }

    /// Whether it is made of numbers alone, with no rule of a user's type to keep.
    pub fn takes_any_bits(&self, ty: &Type) -> bool {
        !self.declares(ty, &|part| match part {
            Type::Scalar(scalar) => matches!(scalar, Scalar::Bool | Scalar::Char),
            Type::Array(..) => false,
            Type::Named(id) => !self.facts.rust_name(*id).starts_with('('),
            _ => true,
        })
    }

    /// Whether `test` holds for the type or for anything that it holds by value.
    pub fn contains(&self, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
        test(ty)
            || match ty {
                Type::Array(element, _) => self.contains(element, test),
                _ => self.members(ty).iter().any(|member| self.contains(&member.ty, test)),
            }
    }

    /// A kernel's argument that does is sent in pieces.
    pub fn holds_reference(&self, ty: &Type) -> bool {
        self.contains(ty, &|part| matches!(part, Type::Ref(_)))
    }

    /// Whether it is a closure, or another named type whose fields nothing has described.
    pub fn is_opaque(&self, ty: &Type) -> bool {
        matches!(ty, Type::Named(_)) && self.record(ty).is_none()
    }

    /// Like [`Self::contains`], with the fields that hold no data. Their types' code still counts.
    pub fn declares(&self, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
        self.contains(ty, &|part| {
            let in_gap = |field: Type| self.is_empty(&field) && self.declares(&field, test);
            let in_gaps = |it: &Record| it.field_types().any(|id| in_gap(self.resolve(id)));
            test(part) || self.record(part).is_some_and(in_gaps)
        })
    }

    /// The type as Rust writes it, for messages.
    pub fn rust(&self, ty: &Type) -> String {
        match ty {
            Type::Scalar(scalar) => scalar.rust_name().into(),
            Type::Unit => "()".into(),
            Type::Never => "!".into(),
            Type::Text => "&str".into(),
            Type::Ref(to) => format!("&{}", self.rust(to)),
            Type::Ptr(to) => format!("*const {}", self.rust(to)),
            Type::Slice(element) => format!("[{}]", self.rust(element)),
            Type::Array(element, len) => format!("[{}; {len}]", self.rust(element)),
            Type::Named(id) => self.facts.rust_name(*id).into(),
        }
    }
}
