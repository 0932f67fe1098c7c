//! A function's template, and the holes that rustc fills.

use super::{Datum, Facts, Guess, Module, Native, Reach, Scope};
use crate::intrinsic::{Effects, Intrinsic};
use std::any::TypeId;

/// Tells the compiler what is known about a type, and returns its identity.
pub type TypeHole = fn(&mut Facts) -> TypeId;

/// One instance of a marked function.
pub struct Function {
    pub(crate) name: &'static str,
    /// How many parameters it has, with `self`.
    arity: usize,
    /// Its template. An intrinsic has none.
    pub(crate) text: &'static str,
    pub(crate) kind: FunctionKind,
    pub(crate) holes: Vec<Hole>,
    pub(crate) stands_for: Option<TypeId>,
    pub(crate) reach: Reach,
    /// Where a user wrote it.
    pub(crate) scope: Option<Scope>,
    pub(crate) needs: Vec<Need>,
    pub(crate) native: Option<Native>,
    /// `None` leaves it to the compiler.
    pub(crate) is_inlined: Option<bool>,
    /// What the path of its file starts from, if that is relative.
    pub(crate) folder: Option<&'static str>,
}

/// What a function of the library asks of any kernel that reaches it.
#[derive(Clone, Copy)]
pub enum Need {
    /// It may wait for other threads.
    Cooperation,
    /// It has a `println!` or one of its kin.
    Printing,
    /// An array in shared memory. Functions that name the same site get the same array.
    Shared { site: TypeId, len: usize, bytes: usize },
    /// The array in shared memory that the launch sizes.
    DynamicShared { site: TypeId },
}

/// Where a function's meaning comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FunctionKind {
    /// A template from a user's crate.
    User {
        /// Whether integer overflow panics.
        overflow_checks: bool,
        /// Whether its panics are reported at its caller.
        track_caller: bool,
    },
    /// A template that stands in for `core`. It takes both settings from its caller.
    Library,
    /// An operation that the compiler knows.
    Intrinsic(Intrinsic),
}

impl Function {
    /// Hole 0 is the result's type, and the parameters' types follow it.
    #[inline(never)]
    pub fn new(
        name: &'static str,
        arity: usize,
        text: &'static str,
        kind: FunctionKind,
        holes: &[Hole],
    ) -> Self {
        Self {
            name,
            arity,
            text,
            kind,
            holes: holes.to_vec(),
            stands_for: None,
            reach: Reach::Standard,
            scope: None,
            needs: Vec::new(),
            native: None,
            is_inlined: None,
            folder: None,
        }
    }

    /// The types of its parameters.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = TypeHole> {
        let holes = self.holes.iter().skip(1).take(self.arity);
        holes.filter_map(|hole| if let Hole::Type(ty) = hole { Some(*ty) } else { None })
    }

    /// What it may do itself, apart from its calls, its checks and its accesses through references.
    pub(crate) fn effects(&self) -> Effects {
        let mut effects = match self.kind {
            FunctionKind::Intrinsic(intrinsic) => intrinsic.effects(),
            _ if self.native.is_some() => Effects::OPAQUE,
            _ => Effects::NONE,
        };
        if self.needs.iter().any(|need| matches!(need, Need::Printing)) {
            effects |= Effects::PRINTS;
        }
        effects
    }

    /// Says that the function has a `println!` or one of its kin.
    #[must_use]
    pub fn prints(self) -> Self {
        self.needs(Need::Printing)
    }

    /// Says which module the function is in, and so what it can see.
    #[must_use]
    pub fn inside(self, module: Module, neighbour: &'static str) -> Self {
        Self { scope: Some(Scope { module, neighbour }), ..self }
    }

    /// Says where rustc ran, which the path of the function's file starts from.
    #[must_use]
    pub fn built_in(self, folder: &'static str) -> Self {
        Self { folder: Some(folder), ..self }
    }

    /// What `#[needs(…)]` and `#[cooperates]` expand to.
    pub fn needs(mut self, need: Need) -> Self {
        self.needs.push(need);
        self
    }

    /// What `#[inline(always)]` and `#[inline(never)]` expand to.
    pub fn inlined(self, is_inlined: bool) -> Self {
        Self { is_inlined: Some(is_inlined), ..self }
    }

    /// What `#[gpu_native]` expands to. Its result is built out of the compiler's sight.
    pub fn with_native_forms(self, native: Native, result: TypeHole) -> Self {
        Self { native: Some(native), ..self.with_arguments(&[result]) }
    }

    /// Adds the types of a kernel's arguments, which come from outside, so that nothing builds them.
    pub fn with_arguments(mut self, types: &[TypeHole]) -> Self {
        self.holes.extend(types.iter().copied().map(Hole::Type));
        self
    }

    /// Says which function this is the twin of, since a twin is found by its name alone.
    pub fn stands_for(self, real: TypeId) -> Self {
        Self { stands_for: Some(real), ..self }
    }

    /// Says which types the method's impl is for.
    pub fn of_impl(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}

/// A function that a template calls.
#[derive(Clone, Copy)]
pub struct Callee {
    pub id: TypeId,
    pub define: fn() -> Function,
    /// The identity and name of the function that the user wrote, where rustc can tell it.
    pub written: Option<(TypeId, &'static str)>,
}

/// What fills one `$n` of a template.
#[derive(Clone, Copy)]
pub enum Hole {
    /// A type.
    Type(TypeHole),
    /// A function to call.
    Callee(Callee),
    /// A constant's type and value.
    Constant(TypeHole, fn(&Facts) -> Option<Datum>),
    /// The tuple of a panic's or a print's arguments, and what turns it into the message.
    Message(TypeHole, fn(&Datum, &Facts) -> Option<String>, &'static str),
    /// Which of several locals of one name is meant.
    Choice(usize),
    /// Something to confirm, which the template does not mention.
    Guess(Guess),
    /// An impl that does not exist, and may not be needed.
    Absent,
}

/// How a call takes its callee.
#[derive(Clone, Copy, PartialEq)]
pub enum Calling {
    /// It borrows one that is `FnMut`.
    Borrows,
    /// It copies an `FnOnce` from behind the references that its type is written with.
    CopiesTarget,
    /// It takes an `FnOnce` as it is, even if a reference fills its type.
    Takes,
}

impl Hole {
    /// The answer to a question of yes or no.
    pub fn is_true(self) -> bool {
        matches!(self, Self::Choice(1))
    }

    pub(crate) fn calling(self) -> Calling {
        match self {
            Self::Choice(index) if index == Calling::Borrows as usize => Calling::Borrows,
            Self::Choice(index) if index == Calling::CopiesTarget as usize => Calling::CopiesTarget,
            _ => Calling::Takes,
        }
    }
}

/// The most arguments for which rustc can tell [`Calling::Borrows`].
pub(crate) const MOST_ARGUMENTS: usize = 12;
