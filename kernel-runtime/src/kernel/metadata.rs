//! A kernel's signature, as data.

use std::any::{TypeId, type_name};
use std::fmt;

/// A place in Rust source. It prints as `file:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location<'a> {
    /// The path, as `file!()` gives it.
    pub file: &'a str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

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
}

/// The type of a parameter or of an argument. It prints as the host's type.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub(crate) kind: ParamKind,
    /// The type of the value, or of each element.
    pub(crate) data: TypeId,
    data_name: fn() -> &'static str,
}

impl Shape {
    pub(crate) const fn of<T: 'static>(kind: ParamKind) -> Self {
        Self { kind, data: TypeId::of::<T>(), data_name: type_name::<T> }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let data = (self.data_name)();
        match self.kind {
            ParamKind::Value => f.write_str(data),
            ParamKind::Slice => write!(f, "&Buffer<{data}>"),
            ParamKind::MutSlice => write!(f, "&mut Buffer<{data}>"),
        }
    }
}

/// One parameter of a kernel. It prints as `name: type`.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    name: &'static str,
    type_name: &'static str,
    pub(crate) shape: Shape,
}

impl Param {
    #[doc(hidden)]
    pub const fn new(name: &'static str, type_name: &'static str, shape: Shape) -> Self {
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

    /// How the parameter is passed.
    pub fn kind(&self) -> ParamKind {
        self.shape.kind
    }

    /// Whether the kernel can write to the argument.
    pub fn is_mutable(&self) -> bool {
        self.kind() == ParamKind::MutSlice
    }

    /// Whether the value, or each element of the slice, is a `T`.
    pub fn holds<T: 'static>(&self) -> bool {
        self.shape.data == TypeId::of::<T>()
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.type_name)
    }
}
