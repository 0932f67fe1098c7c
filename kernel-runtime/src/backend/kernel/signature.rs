//! A kernel's signature, as data.

use crate::Element;
use crate::backend::Arguments;
use kernel_compiler::AtomicKinds;
use std::any::{TypeId, type_name};
use std::fmt;

/// How a parameter is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParamKind {
    /// `T`, copied.
    Value,
    /// `&[T]`, from a `&Buffer<T>`.
    Slice,
    /// `&mut [T]`, from a `&mut Buffer<T>`.
    MutSlice,
    /// A view or a struct of slices, from a [`Lent`](crate::Lent).
    Lent,
}

/// The type of a parameter or of an argument. It prints as the host's type.
#[derive(Clone, Copy, Debug)]
pub struct ParamType {
    pub(crate) kind: ParamKind,
    /// The type of the value or struct, or of each element.
    pub(crate) data: fn() -> TypeId,
    data_name: fn() -> &'static str,
    is_mutable: bool,
    /// What a slice of atomics holds.
    pub(crate) atomics: AtomicKinds,
    /// For an optional parameter, what stands in for its content.
    pub(crate) skip: Option<fn(&mut Arguments<'_>)>,
}

impl ParamType {
    pub(crate) const fn of<T>(kind: ParamKind) -> Self {
        let is_mutable = matches!(kind, ParamKind::MutSlice);
        let (data, data_name) = (typeid::of::<T>, type_name::<T>);
        Self { kind, data, data_name, is_mutable, atomics: AtomicKinds::NONE, skip: None }
    }

    /// It is evaluated as a kernel is built, so a wrong layout stops the build.
    pub(crate) const fn of_elements<T: Element>(kind: ParamKind) -> Self {
        assert!(
            T::HAS_GPU_LAYOUT,
            "a GPU would lay this slice's elements out differently: \
             leave out any field that has an alignment but no size"
        );
        Self::of::<T>(kind)
    }

    pub(crate) const fn of_lent<S>(is_mutable: bool) -> Self {
        Self { is_mutable, ..Self::of::<S>(ParamKind::Lent) }
    }

    pub(crate) const fn holding(self, atomics: AtomicKinds) -> Self {
        Self { atomics, ..self }
    }

    pub(crate) const fn optional(self, skip: fn(&mut Arguments<'_>)) -> Self {
        Self { skip: Some(skip), ..self }
    }

    /// Whether it is or holds an output.
    pub const fn is_mutable(&self) -> bool {
        self.is_mutable
    }
}

impl fmt::Display for ParamType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.skip.is_some() {
            return write!(f, "Option<{}>", Self { skip: None, ..*self });
        }
        let data = (self.data_name)();
        match self.kind {
            ParamKind::Value => f.write_str(data),
            ParamKind::Slice => write!(f, "&Buffer<{data}>"),
            ParamKind::MutSlice => write!(f, "&mut Buffer<{data}>"),
            ParamKind::Lent => write!(f, "Lent<{data}>"),
        }
    }
}

/// One parameter of a kernel. It prints as `name: type`.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    name: &'static str,
    type_name: &'static str,
    pub(crate) shape: ParamType,
}

impl Param {
    #[doc(hidden)]
    pub const fn new(name: &'static str, type_name: &'static str, shape: ParamType) -> Self {
        Self { name, type_name, shape }
    }

    /// The name, or the pattern that is written in place of one.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type as it is written, such as `&mut [f32]`.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// How the parameter is passed, or for an optional one, its content.
    pub fn kind(&self) -> ParamKind {
        self.shape.kind
    }

    /// Whether the kernel can write to the argument.
    pub fn is_mutable(&self) -> bool {
        self.shape.is_mutable
    }

    /// Whether it is an `Option` of a slice, of a view or of a struct of slices.
    pub fn is_optional(&self) -> bool {
        self.shape.skip.is_some()
    }

    /// Whether the value, view or struct, or each element of the slice, is a `T`.
    pub fn holds<T: 'static>(&self) -> bool {
        (self.shape.data)() == TypeId::of::<T>()
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.type_name)
    }
}
