//! The types of generated values. All are `Copy`.

use std::fmt;

#[derive(Clone, PartialEq)]
pub enum Ty {
    Int(&'static str),
    Float(&'static str),
    Bool,
    Char,
    Tuple(Vec<Ty>),
    Array(Box<Ty>, usize),
    /// Only ever behind a reference. The generator knows the length, though rustc does not.
    Slice(Box<Ty>, usize),
    Option(Box<Ty>),
    /// A struct or an enum of `kernel_fuzz::support`.
    Named(&'static str),
}

pub const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];
pub const NAMED: [&str; 5] = ["Point", "Pair", "Nest", "Shape", "Level"];
pub const U8: Ty = Ty::Int("u8");
pub const I32: Ty = Ty::Int("i32");
pub const USIZE: Ty = Ty::Int("usize");
pub const POINT: Ty = Ty::Named("Point");

/// One way to build or match an aggregate.
pub struct Variant {
    pub path: &'static str,
    pub brackets: Brackets,
    pub fields: Vec<(String, Ty)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Brackets {
    Round,
    Square,
    Curly,
}

impl Variant {
    fn positional(path: &'static str, brackets: Brackets, types: &[Ty]) -> Self {
        let fields = types.iter().enumerate().map(|(index, ty)| (index.to_string(), ty.clone()));
        Self { path, brackets, fields: fields.collect() }
    }

    fn named(path: &'static str, fields: &[(&str, Ty)]) -> Self {
        let fields = fields.iter().map(|(name, ty)| (name.to_string(), ty.clone()));
        Self { path, brackets: Brackets::Curly, fields: fields.collect() }
    }

    /// `part` as it stands in this variant's brackets, for the field at `index`.
    pub fn labelled(&self, index: usize, part: String) -> String {
        match self.brackets {
            Brackets::Curly => format!("{}: {part}", self.fields[index].0),
            _ => part,
        }
    }

    pub fn enclose(&self, parts: &[String]) -> String {
        let (path, list) = (self.path, parts.join(", "));
        match self.brackets {
            Brackets::Round if self.fields.is_empty() && !path.is_empty() => path.into(),
            Brackets::Round => format!("{path}({list})"),
            Brackets::Square => format!("[{list}]"),
            Brackets::Curly => format!("({path} {{ {list} }})"),
        }
    }
}

impl Ty {
    pub fn array(&self, len: usize) -> Self {
        Self::Array(Box::new(self.clone()), len)
    }

    pub fn option(&self) -> Self {
        Self::Option(Box::new(self.clone()))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_))
    }

    pub fn is_signed(&self) -> bool {
        matches!(self, Self::Int(name) if name.starts_with('i'))
    }

    pub fn is_enum(&self) -> bool {
        self.variants().len() > 1
    }

    pub fn bits(&self) -> u32 {
        let Self::Int(name) = self else { unreachable!("only integers are asked for their width") };
        name[1..].parse().unwrap_or(usize::BITS)
    }

    /// Empty for a scalar.
    pub fn variants(&self) -> Vec<Variant> {
        let round = |path, types: &[Ty]| Variant::positional(path, Brackets::Round, types);
        match self {
            Self::Tuple(types) => vec![round("", types)],
            Self::Array(element, len) | Self::Slice(element, len) => {
                vec![Variant::positional("", Brackets::Square, &vec![(**element).clone(); *len])]
            }
            Self::Option(inner) => vec![round("Some", &[(**inner).clone()]), round("None", &[])],
            Self::Named("Point") => vec![Variant::named("Point", &[("x", I32), ("y", U8)])],
            Self::Named("Pair") => vec![round("Pair", &[Self::Int("u16"), Self::Int("i64")])],
            Self::Named("Nest") => vec![Variant::named(
                "Nest",
                &[
                    ("point", POINT),
                    ("nothing", Self::Tuple(Vec::new())),
                    ("cells", U8.array(3)),
                    ("maybe", I32.option()),
                ],
            )],
            Self::Named("Shape") => vec![
                round("Shape::Empty", &[]),
                round("Shape::Dot", &[U8]),
                round("Shape::Line", &[I32, I32]),
                Variant::named("Shape::Frame", &[("corner", POINT), ("filled", Self::Bool)]),
            ],
            Self::Named("Level") => {
                ["Level::Low", "Level::Middle", "Level::High"].map(|path| round(path, &[])).into()
            }
            _ => Vec::new(),
        }
    }

    /// This type, and those of all its parts.
    pub fn parts(&self) -> Vec<Ty> {
        let fields = self.variants().into_iter().flat_map(|variant| variant.fields);
        std::iter::once(self.clone()).chain(fields.flat_map(|(_, ty)| ty.parts())).collect()
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(name) | Self::Float(name) | Self::Named(name) => f.write_str(name),
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Tuple(types) => {
                let types: Vec<_> = types.iter().map(Self::to_string).collect();
                write!(f, "({})", types.join(", "))
            }
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Slice(element, _) => write!(f, "[{element}]"),
            Self::Option(inner) => write!(f, "Option<{inner}>"),
        }
    }
}
