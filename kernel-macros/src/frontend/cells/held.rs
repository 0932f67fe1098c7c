//! What a name or an expression is known to hold.

use crate::known::passing::{cell_content, option_content, view_element};
use crate::syntax::{is_one_of, ungroup};
use syn::Type;

/// Each number counts the array layers that the elements are known to have.
#[derive(Clone, PartialEq)]
pub enum Held {
    /// Nothing that differs from ordinary Rust.
    Plain,
    /// A local with no value yet, which will hold what it is first assigned.
    Unassigned,
    /// A range, which as an index gives a slice.
    Range,
    /// With the loan that a loop over it makes of each element.
    Slice(usize, Loan),
    View(usize),
    /// The place of a cell, which whoever uses it must read or write.
    Element(usize),
    /// A reference to a cell, where ordinary Rust has one to the element.
    Borrowed {
        layers: usize,
        loan: Loan,
    },
    /// An element's value, where ordinary Rust has a reference to it.
    Copied,
    /// A place in a copy of an element, where ordinary Rust has one in the element itself.
    InCopy,
    /// A kernel's parameter of unknown type that is not `mut`, or one of its fields.
    Argument,
    /// An element of that. Only if it is a cell could it be assigned to.
    InArgument,
    Tuple(Vec<Held>),
    Option(Box<Held>),
    Iterator(Box<Held>),
    Reference(Box<Held>),
}

/// How ordinary Rust borrows an element.
#[derive(Clone, Copy, PartialEq)]
pub enum Loan {
    Shared,
    Unique,
    /// Unique, but from the bare name of a slice, which may be meant only for reading.
    Implied,
}

impl Loan {
    pub fn written(is_mut: bool) -> Self {
        if is_mut { Self::Unique } else { Self::Shared }
    }

    /// What a loop over the name of a slice makes, if that is borrowed mutably or not.
    pub fn implied(is_mut: bool) -> Self {
        if is_mut { Self::Implied } else { Self::Shared }
    }
}

impl Held {
    pub fn of_type(ty: &Type) -> Self {
        match ungroup(ty) {
            Type::Reference(reference) => match ungroup(&reference.elem) {
                Type::Slice(slice) => cell_content(&slice.elem)
                    .map_or(Self::Plain, |element| Self::Slice(layers(element), Loan::Implied)),
                referent => Self::of_type(referent),
            },
            Type::Tuple(tuple) => Self::tuple(tuple.elems.iter().map(Self::of_type).collect()),
            ty if let Some((element, true)) = view_element(ty) => Self::View(layers(element)),
            ty if is_one_of(ty, &["Range", "RangeInclusive"]) => Self::Range,
            ty => {
                option_content(ty).map_or(Self::Plain, |ty| Self::of_type(ty).inside(Self::Option))
            }
        }
    }

    /// What `shared!` gives for this type of element.
    pub fn of_shared(element: &Type) -> Self {
        if holds_atomics(element) {
            Self::Plain
        } else {
            Self::Slice(layers(element), Loan::Implied)
        }
    }

    pub fn inside(self, container: fn(Box<Self>) -> Self) -> Self {
        if self.is_followed() { container(Box::new(self)) } else { Self::Plain }
    }

    pub fn tuple(parts: Vec<Self>) -> Self {
        if parts.iter().all(|part| *part == Self::Plain) { Self::Plain } else { Self::Tuple(parts) }
    }

    /// What a reference to it holds.
    pub fn referenced(self) -> Self {
        match self {
            Self::Slice(..) | Self::View(_) | Self::Argument | Self::Iterator(_) => self,
            Self::InCopy => Self::Reference(Box::new(self)),
            other => other.inside(Self::Reference),
        }
    }

    /// What is inside its `Some`.
    pub fn unwrapped(self) -> Self {
        match self {
            // `zip` takes an ordinary `Option` for an iterator.
            Self::Option(content) | Self::Iterator(content) => *content,
            Self::Reference(option) => option.unwrapped().referenced(),
            Self::Argument => self,
            _ => Self::Plain,
        }
    }

    /// Whether it comes from an output, and so has another type than in ordinary Rust.
    pub fn is_followed(&self) -> bool {
        match self {
            Self::Plain | Self::Unassigned | Self::Range | Self::InCopy => false,
            Self::Argument | Self::InArgument => false,
            Self::Tuple(parts) => parts.iter().any(Self::is_followed),
            Self::Reference(referent) => referent.is_followed(),
            _ => true,
        }
    }

    /// Whether it has one `&` fewer than in ordinary Rust.
    pub fn lacks_reference(&self) -> bool {
        match self {
            Self::Reference(referent) => referent.lacks_reference(),
            other => *other == Self::Copied,
        }
    }

    /// Whether any part of it has one `&` fewer than in ordinary Rust.
    pub fn has_copies(&self) -> bool {
        match self {
            Self::Tuple(parts) => parts.iter().any(Self::has_copies),
            Self::Option(inner) | Self::Iterator(inner) | Self::Reference(inner) => {
                inner.has_copies()
            }
            other => *other == Self::Copied,
        }
    }

    /// Whether ordinary Rust has the address of an element here, which a copy does not know.
    pub fn lacks_address(&self) -> bool {
        *self == Self::Copied || *self == Self::InCopy.referenced()
    }

    /// The layers of its elements, if it is a slice of cells or a borrowed row of them.
    pub fn sequence(&self) -> Option<usize> {
        match self {
            Self::Slice(layers, _) => Some(*layers),
            Self::Borrowed { layers, .. } => layers.checked_sub(1),
            _ => None,
        }
    }

    /// What one of two branches gives. They have one type, unless one never ends.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Tuple(own), Self::Tuple(other)) => {
                Self::Tuple(own.into_iter().zip(other).map(|(own, other)| own.or(other)).collect())
            }
            (Self::Option(own), Self::Option(other)) => Self::Option(own.or(*other).into()),
            (Self::Iterator(own), Self::Iterator(other)) => Self::Iterator(own.or(*other).into()),
            (Self::Reference(own), Self::Reference(other)) => {
                Self::Reference(own.or(*other).into())
            }
            (own, other) if own.is_followed() || own == other => own,
            (_, other) if other.is_followed() => other,
            _ => Self::Plain,
        }
    }
}

fn layers(ty: &Type) -> usize {
    if let Type::Array(array) = ungroup(ty) { 1 + layers(&array.elem) } else { 0 }
}

fn holds_atomics(ty: &Type) -> bool {
    match ungroup(ty) {
        Type::Array(array) => holds_atomics(&array.elem),
        other => is_one_of(other, &["Atomic"]),
    }
}
