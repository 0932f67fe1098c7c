//! The linker's view of a type, and its C++ spelling.

use super::describe::{Fact, Facts, Never, Record, Scalar, Shape, name};
use super::memo::Memo;
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::TypeId;
use std::fmt::Write;
use std::sync::Arc;

/// The longest array whose elements a proof follows one by one.
pub(super) const LONGEST_STEERING_ARRAY: usize = 16;
/// An enum with more members is *wide*. Each assignment writes the fields of all its variants, so
/// it stays in one piece, and is built by naming one variant's alone.
const MOST_ENUM_MEMBERS: usize = 32;

/// A type as a GPU sees it: without lifetimes, mutability or cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Scalar(Scalar),
    Unit,
    Never,
    /// `&str`, held as an index into the program's strings.
    Text,
    Ref(Box<Type>),
    Ptr(Box<Type>),
    Slice(Box<Type>),
    Array(Box<Type>, usize),
    /// A record, a closure, or a type that nothing builds and so has no values.
    Named(TypeId),
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const USIZE: Self = Self::Scalar(Scalar::Usize);

    pub fn reference(self) -> Self {
        Self::Ref(Box::new(self))
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) = self { Some(*scalar) } else { None }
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

/// One member of a C++ struct.
#[derive(Clone)]
pub(super) struct Member {
    pub name: String,
    pub ty: Type,
}

impl Member {
    /// The first member of an enum.
    pub fn tag(scalar: Scalar) -> Self {
        Self { name: "tag".into(), ty: Type::Scalar(scalar) }
    }
}

pub(super) struct Types {
    pub facts: Facts,
    /// The members of each closure's struct.
    pub captures: FxHashMap<TypeId, Vec<Member>>,
    /// Each struct that the source mentions, in order of first mention.
    mentioned: Vec<TypeId>,
    names: FxHashMap<TypeId, String>,
    members: Memo<Arc<[Member]>>,
    pub sizes: Memo<(usize, usize)>,
}

/// `name` with everything that C++ could object to taken out. The caller adds a unique suffix.
pub(super) fn identifier(name: &str) -> String {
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
    pub fn new() -> Self {
        let mut facts = Facts::default();
        Scalar::describe_all(&mut facts);
        facts.shape::<&str>();
        facts.shape::<()>();
        name::<std::ffi::c_void>(&mut facts);
        Self {
            facts,
            captures: FxHashMap::default(),
            mentioned: Vec::new(),
            names: FxHashMap::default(),
            members: Memo::new(),
            sizes: Memo::new(),
        }
    }

    pub fn resolve(&self, id: TypeId) -> Type {
        let inner = |id: &TypeId| Box::new(self.resolve(*id));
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
        all.map(|index| self.field_at(record, variant, index)).collect()
    }

    fn field_at(&self, record: &Record, variant: usize, index: usize) -> Member {
        let earlier: usize = record.variants[..variant].iter().map(|v| v.fields.len()).sum();
        let (name, id) = record.variants[variant].fields[index];
        let mut name = match record.tagged {
            true => identifier(&[record.variants[variant].name, name].join("_")),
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

    /// What a struct holds in C++, where an empty member would take up a byte.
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
                (0..*len).map(|index| member(&index.to_string(), (**of).clone())).collect()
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
                let mut fields = record.variants.iter().flat_map(|variant| &variant.fields);
                !record.tagged && fields.all(|(_, id)| self.is_empty(&self.resolve(*id)))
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

    /// Like [`Self::contains`], with the fields that hold no data. Their types' code still counts.
    pub fn declares(&self, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
        self.contains(ty, &|part| {
            let variants = self.record(part).into_iter().flat_map(|record| &record.variants);
            let mut fields = variants.flat_map(|it| &it.fields).map(|&(_, id)| self.resolve(id));
            test(part) || fields.any(|field| self.is_empty(&field) && self.declares(&field, test))
        })
    }

    pub fn cpp(&mut self, ty: &Type) -> String {
        match ty {
            Type::Scalar(Scalar::Char) | Type::Text => "u32".into(),
            Type::Scalar(scalar) => scalar.rust_name().into(),
            Type::Unit | Type::Never => "Unit".into(),
            Type::Ref(to) | Type::Ptr(to) if matches!(**to, Type::Slice(_)) => self.cpp(to),
            Type::Ref(to) | Type::Ptr(to) => self.cpp(to) + "*",
            Type::Slice(element) => format!("Slice<{}>", self.cpp(element)),
            Type::Array(element, len) => format!("Array<{}, {len}>", self.cpp(element)),
            Type::Named(id) => {
                if !self.names.contains_key(id) {
                    let name = identifier(self.record(ty).map_or("Closure", |record| record.name));
                    self.names.insert(*id, format!("{name}_t{}", self.mentioned.len()));
                    self.mentioned.push(*id);
                }
                self.names[id].clone()
            }
        }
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

    /// Declares every struct that has been mentioned, then defines each after its members.
    pub fn definitions(&mut self) -> String {
        let (mut definitions, mut defined) = (String::new(), FxHashSet::default());
        let mut next = 0;
        while let Some(&id) = self.mentioned.get(next) {
            self.define(&Type::Named(id), &mut defined, &mut definitions);
            next += 1;
        }
        let declarations = self.mentioned.iter().map(|id| format!("struct {};\n", self.names[id]));
        declarations.chain([definitions]).collect()
    }

    fn define(&mut self, ty: &Type, defined: &mut FxHashSet<TypeId>, out: &mut String) {
        match ty {
            Type::Array(element, _) => self.define(element, defined, out),
            Type::Named(id) if defined.insert(*id) => {
                let mut body = String::new();
                for (least, member) in self.aligned_members(ty) {
                    self.define(&member.ty, defined, out);
                    let cpp = self.cpp(&member.ty);
                    // `alignas` may not lower an alignment, so the member's own is listed too.
                    // On the struct itself, GCC would heed only the last of several.
                    if least > 1 {
                        _ = write!(body, " alignas({least}) alignas({cpp})");
                    }
                    _ = write!(body, " {cpp} {};", member.name);
                }
                let align = Some(self.size_and_align(ty).1).filter(|&it| body.is_empty() && it > 1);
                let align = align.map_or(String::new(), |align| format!("alignas({align}) "));
                _ = writeln!(out, "struct {align}{} {{{body} }};", self.cpp(ty));
            }
            _ => {}
        }
    }
}
