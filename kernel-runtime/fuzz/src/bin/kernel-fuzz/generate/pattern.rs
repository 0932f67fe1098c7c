//! Patterns, and the subjects that they are matched against.

use super::scope::{Access, Kind};
use super::types::{Brackets, Ty, Variant};
use super::{Generator, bare};
use crate::dice::Dice;

pub struct Subject {
    pub text: String,
    pub ty: Ty,
    /// The local that it is part of.
    pub root: Option<usize>,
    binding: Binding,
}

/// How a pattern's names bind.
#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Copied,
    /// With `ref` or `ref mut`.
    Explicit(Access),
    /// By the default binding mode, since the subject is a reference.
    Default(Access),
    /// There are no names.
    Nothing {
        is_behind_reference: bool,
    },
}

impl Binding {
    fn is_behind_reference(self) -> bool {
        matches!(self, Self::Default(_) | Self::Nothing { is_behind_reference: true })
    }

    fn nameless(self) -> Self {
        Self::Nothing { is_behind_reference: self.is_behind_reference() }
    }
}

impl Generator {
    /// What its bindings may borrow stays borrowed to the end of the scope.
    pub(super) fn subject(&mut self) -> Subject {
        let access = self.pick(&[Access::Read, Access::Write]);
        let is_whole = self.percent(60);
        let fits = |ty: &Ty| !is_whole || !ty.variants().is_empty();
        let Some(place) = self.percent(75).then(|| self.place(access, fits)).flatten() else {
            let ty = match self.percent(30) {
                true => Ty::Tuple(vec![self.some_type(), self.some_type()]),
                false => self.some_type(),
            };
            let binding = self.pick(&[Binding::Copied, Binding::Copied, Binding::Explicit(access)]);
            return Subject { text: self.rvalue(&ty), ty, root: None, binding };
        };
        let (text, binding) = match self.rng.u32(..4) {
            0 | 1 if !place.is_overloaded => (place.text, Binding::Copied),
            2 => {
                self.scope.lend(place.root, access);
                (place.text, Binding::Explicit(access))
            }
            _ => (self.borrow(&place, access), Binding::Default(access)),
        };
        Subject { text, ty: place.ty, root: Some(place.root), binding }
    }

    /// Declares the names that it binds.
    pub(super) fn pattern(&mut self, subject: &Subject, may_fail: bool) -> String {
        let Subject { ty, binding, .. } = subject;
        if may_fail && !ty.variants().is_empty() && self.percent(25) {
            let part = self.pick(&ty.parts());
            let name = self.bind(&part, *binding);
            let ways = [(); 2].map(|()| self.pattern_around(ty, &part, &name, *binding));
            return format!("({})", ways.join(" | "));
        }
        match binding {
            Binding::Default(access) if self.percent(15) => {
                let inner = self.subpattern(ty, Binding::Copied, may_fail, true);
                format!("&{}({inner})", if *access == Access::Write { "mut " } else { "" })
            }
            _ => self.subpattern(ty, *binding, may_fail, true),
        }
    }

    /// A pattern for a parameter or an item of a loop.
    pub(super) fn parameter_pattern(&mut self, ty: &Ty) -> String {
        let is_top = self.percent(40) && !ty.variants().is_empty() && !ty.is_enum();
        let binding =
            if self.percent(15) { Binding::Explicit(Access::Write) } else { Binding::Copied };
        if is_top { self.subpattern(ty, binding, false, true) } else { self.bind(ty, binding) }
    }

    fn bind(&mut self, ty: &Ty, binding: Binding) -> String {
        let (prefix, access, kind) = match binding {
            Binding::Nothing { .. } => return "_".into(),
            Binding::Copied if matches!(ty, Ty::Slice(..)) => return "_".into(),
            Binding::Copied if self.percent(40) => ("mut ", Access::Write, Kind::Value),
            Binding::Copied => ("", Access::Read, Kind::Value),
            Binding::Explicit(Access::Write) => ("ref mut ", Access::Write, Kind::Reference(None)),
            Binding::Explicit(access) => ("ref ", access, Kind::Reference(None)),
            Binding::Default(access) => ("", access, Kind::Reference(None)),
        };
        format!("{prefix}{}", self.scope.declare(ty, access, kind))
    }

    fn subpattern(&mut self, ty: &Ty, binding: Binding, may_fail: bool, is_top: bool) -> String {
        let is_scalar = ty.variants().is_empty();
        let can_split = may_fail || !is_scalar && !ty.is_enum();
        if !can_split || !is_top && self.percent(55) {
            return if self.percent(20) { "_".into() } else { self.bind(ty, binding) };
        }
        if binding != binding.nameless() && self.percent(if is_scalar { 40 } else { 10 }) {
            let inner = self.subpattern(ty, binding.nameless(), may_fail, true);
            let name = self.bind(ty, binding);
            return if name == "_" { inner } else { format!("{name} @ ({inner})") };
        }
        if may_fail && self.percent(12) {
            let ways = [(); 2].map(|()| self.subpattern(ty, binding.nameless(), true, true));
            return format!("({})", ways.join(" | "));
        }
        let is_sized = !matches!(ty, Ty::Slice(..));
        if may_fail && is_sized && !binding.is_behind_reference() && self.percent(4) {
            return self.constant(ty, "const");
        }
        if is_scalar {
            return self.scalar_pattern(ty);
        }
        let variant = self.rng.choice(ty.variants()).expect("an aggregate has a variant");
        self.fields_pattern(ty, &variant, binding, may_fail)
    }

    fn fields_pattern(
        &mut self,
        ty: &Ty,
        variant: &Variant,
        binding: Binding,
        may_fail: bool,
    ) -> String {
        let count = variant.fields.len();
        let needs_rest = count > 4 || matches!(ty, Ty::Slice(..)) && self.percent(50);
        if matches!(ty, Ty::Slice(..)) && !may_fail {
            return "[..]".into();
        }
        let mut skipped = count..count;
        let has_rest = count > 0 && (needs_rest || self.percent(30));
        if has_rest {
            let before = self.rng.usize(..=count.min(2));
            let after = if variant.brackets == Brackets::Curly { 0 } else { self.rng.usize(..2) };
            skipped = before..(count - after).max(before);
        }
        let mut parts = Vec::new();
        for index in (0..skipped.start).chain(skipped.end..count) {
            let part = self.subpattern(&variant.fields[index].1, binding, may_fail, false);
            parts.push(variant.labelled(index, part));
        }
        if has_rest {
            let name = match ty {
                _ if skipped.is_empty() => "_".into(),
                Ty::Array(element, _) => self.bind(&element.array(skipped.len()), binding),
                Ty::Slice(element, _) => {
                    self.bind(&Ty::Slice(element.clone(), skipped.len()), binding)
                }
                _ => "_".into(),
            };
            parts.insert(skipped.start, if name == "_" { "..".into() } else { name + " @ .." });
        }
        bare_record(variant, &parts)
    }

    /// A pattern that may fail, and whose only name is `name`, at some part of the type `part`.
    fn pattern_around(&mut self, ty: &Ty, part: &Ty, name: &str, binding: Binding) -> String {
        if ty == part {
            return name.into();
        }
        let holds = |field: &(String, Ty)| field.1.parts().contains(part);
        let variants = ty.variants().into_iter().filter(|variant| variant.fields.iter().any(holds));
        let variant = self.rng.choice(variants.collect::<Vec<_>>()).expect("a variant holds it");
        let indices = (0..variant.fields.len()).filter(|index| holds(&variant.fields[*index]));
        let chosen = self.pick(&indices.collect::<Vec<_>>());
        let field = |(index, (_, ty)): (usize, &(String, Ty))| {
            let pattern = match index {
                _ if index == chosen => self.pattern_around(ty, part, name, binding),
                0..3 => self.subpattern(ty, binding.nameless(), true, false),
                _ => "_".into(),
            };
            variant.labelled(index, pattern)
        };
        let parts: Vec<String> = variant.fields.iter().enumerate().map(field).collect();
        bare_record(&variant, &parts)
    }

    fn scalar_pattern(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Bool => self.rng.bool().to_string(),
            Ty::Char => self.pick(&["'a'", "'a'..='z'", "('é'..)", "(..='q')"]).into(),
            Ty::Float(_) => self.pick(&["0.0", "-1.0..1.0", "(0.5..)", "(..=0.1)"]).into(),
            _ => {
                let (a, b) = (self.integer(ty), self.integer(ty));
                let (low, high) = (a.min(b), a.max(b));
                match self.rng.u32(..7) {
                    0 => a.to_string(),
                    1 if low < high => format!("{low}..{high}"),
                    1 | 2 => format!("{low}..={high}"),
                    3 => format!("{ty}::MIN..={high}"),
                    4 => format!("(..={high})"),
                    _ => format!("({high}..)"),
                }
            }
        }
    }
}

/// Unlike an expression, a pattern never needs brackets around a struct.
pub fn bare_record(variant: &Variant, parts: &[String]) -> String {
    let text = variant.enclose(parts);
    if variant.brackets == Brackets::Curly { bare(&text).into() } else { text }
}
