//! What a type is made of.

use super::{Facts, Module, TypeHole};
use crate::listing::Listing;
use std::any::TypeId;

/// `!`, which stable Rust can name only as a function's result.
pub type Never = <fn() -> ! as Returns>::Output;

/// Gives [`Never`] its name.
pub trait Returns {
    /// The function's result.
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

/// One level of a type's structure.
pub enum Shape {
    /// A number, `bool` or `char`.
    Scalar(Scalar),
    /// `&str`. The text stays on the host, where panics are formatted.
    Text,
    /// `&[T]`, given `[T]`.
    SliceReference(TypeId),
    /// `[T; N]`.
    Array(TypeId, usize),
    /// One of `core`'s types with private fields, which a GPU holds as a model of ours.
    Alias(TypeId),
    /// A struct, tuple or enum.
    Record(Record),
}

/// A struct, tuple or enum. On a GPU its fields lie in order, after an enum's tag.
pub struct Record {
    /// Its name, without parameters.
    pub name: &'static str,
    /// Whether it is an enum.
    pub tagged: bool,
    /// The size of an enum that has a `repr` and no fields, whose tag is its discriminant. The tag
    /// of any other is the index of its variant, as a `u32`.
    pub tag_size: Option<usize>,
    /// The size of the integer in an enum's `repr`.
    pub repr_size: Option<usize>,
    /// What `#[repr(align)]` asks for, or 1.
    pub align: usize,
    /// Whether a `repr` says where its fields lie.
    pub has_repr: bool,
    /// Whether the type of a field may be a parameter.
    pub has_type_parameter: bool,
    /// Whether a pattern reads its tag, as it does of a `non_exhaustive` enum's only variant.
    pub is_tested: bool,
    /// Whether `clone` is known to clone field by field.
    pub derives_clone: bool,
    /// Whether, as an iterator, it ends whenever the iterators in it do.
    pub finite: bool,
    /// The fields of a user's struct that are not `pub`, and where each can be seen.
    pub private_fields: Vec<(&'static str, Module)>,
    /// Whether it may have a `Deref` impl, through which Rust would find a field in place of those.
    pub may_deref: bool,
    /// Its variants. A struct has one.
    pub variants: Vec<Variant>,
}

impl Record {
    pub(crate) fn tag_type(&self) -> Scalar {
        use Scalar::{I8, I16, I32, I64, U8, U16, U32, U64};
        let is_signed = self.variants.iter().any(|variant| variant.discriminant < 0);
        let scalars = if is_signed { [I8, I16, I32, I64] } else { [U8, U16, U32, U64] };
        scalars.into_iter().find(|it| Some(it.bits() as usize / 8) == self.tag_size).unwrap_or(U32)
    }

    /// The types of the fields of all its variants.
    pub(crate) fn field_types(&self) -> impl Iterator<Item = TypeId> {
        self.variants.iter().flat(|variant| &variant.fields).map(|field| field.1)
    }

    pub(crate) fn tag_of(&self, variant: usize) -> i128 {
        self.tag_size.map_or(variant as i128, |_| self.variants[variant].discriminant)
    }
}

/// One variant of a [`Record`].
pub struct Variant {
    /// Its name.
    pub name: &'static str,
    /// What `as` gives.
    pub discriminant: i128,
    /// Its fields' names and types. Those of a tuple are numbered.
    pub fields: Vec<(&'static str, TypeId)>,
}

/// A [`Variant`] as constant data: its name, its discriminant and its fields.
type Outline<'a> = (&'static str, i128, &'a [(&'static str, TypeHole)]);

impl Facts {
    /// Names the fields' types. It is not generic, so that users' crates need not compile it.
    pub fn variants(&mut self, outlines: &[Outline<'_>]) -> Vec<Variant> {
        let variants = outlines.iter().map(|&(name, discriminant, fields)| {
            let fields = fields.iter().map(|&(field, ty)| (field, ty(self))).list();
            Variant { name, discriminant, fields }
        });
        variants.list()
    }
}

macro_rules! scalars {
    ($($variant:ident: $type:ident)*) => {
        /// A primitive type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Scalar {
            $(#[doc = stringify!($type)] $variant,)*
        }

        impl Scalar {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn bits(self) -> u32 {
                match self {
                    $(Self::$variant => 8 * size_of::<$type>() as u32,)*
                }
            }

            pub(crate) fn rust_name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($type),)*
                }
            }

        }
    };
}

scalars! {
    U8: u8 U16: u16 U32: u32 U64: u64 U128: u128 Usize: usize
    I8: i8 I16: i16 I32: i32 I64: i64 I128: i128 Isize: isize
    F32: f32 F64: f64 Bool: bool Char: char
}

impl Scalar {
    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64 | Self::I128 | Self::Isize)
    }

    pub(crate) fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool | Self::Char)
    }
}

/// A struct of the language or the library, with public fields and no `repr`.
pub fn plain_record(name: &'static str, fields: Vec<(&'static str, TypeId)>) -> Shape {
    let variants = vec![Variant { name, discriminant: 0, fields }];
    Shape::Record(Record {
        name,
        tagged: false,
        tag_size: None,
        repr_size: None,
        align: 1,
        has_repr: false,
        has_type_parameter: true,
        is_tested: false,
        derives_clone: true,
        finite: true,
        private_fields: Vec::new(),
        may_deref: false,
        variants,
    })
}
