//! A function's template, and the holes that rustc fills.

use super::{
    Datum, Describe, DeviceType, Effects, Fact, Facts, Guess, Intrinsic, Module, Native, Reach,
    Scope, Settled, Shaped, Slot, conjure, name,
};
use std::any::{TypeId, type_name};

/// Tells the linker what is known about a type, and returns its identity.
pub type TypeHole = fn(&mut Facts) -> TypeId;

/// One instance of a marked function.
pub struct Function {
    pub(crate) name: &'static str,
    /// How many parameters it has, with `self`.
    arity: usize,
    /// Its template. An intrinsic has none.
    pub(crate) text: &'static str,
    pub(crate) kind: Kind,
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
pub(crate) enum Need {
    /// It may wait for other threads.
    Cooperation,
    /// It has a `println!` or one of its kin.
    Printing,
    /// An array in shared memory. Functions that name the same site get the same array.
    Shared { site: TypeId, len: usize, bytes: usize },
    /// The array in shared memory that the launch sizes.
    DynamicShared { site: TypeId },
}

impl Need {
    /// An array of `T`, whose site is a closure that gives its length.
    pub fn shared_array<T, Site: Fn() -> usize + Copy>() -> Self {
        let len = conjure::<Site>()();
        Self::Shared { site: typeid::of::<Site>(), len, bytes: size_of::<T>().saturating_mul(len) }
    }
}

/// Where a function's meaning comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A template from a user's crate.
    User {
        /// Whether integer overflow panics.
        overflow_checks: bool,
        /// Whether its panics are reported at its caller.
        track_caller: bool,
    },
    /// A template that stands in for `core`. It takes both settings from its caller.
    Library,
    /// An operation that the linker knows.
    Intrinsic(Intrinsic),
}

impl Function {
    /// Hole 0 is the result's type, and the parameters' types follow it.
    #[inline(never)]
    pub fn new(
        name: &'static str,
        arity: usize,
        text: &'static str,
        kind: Kind,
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
            Kind::Intrinsic(intrinsic) => intrinsic.effects(),
            _ if self.native.is_some() => Effects::OPAQUE,
            _ => Effects::NONE,
        };
        if self.needs.iter().any(|need| matches!(need, Need::Printing)) {
            effects |= Effects::PRINTS;
        }
        effects
    }

    /// Whether it reads an output's element itself, which gives a copy.
    pub(crate) fn copies_an_element(&self) -> bool {
        self.kind == Kind::Intrinsic(Intrinsic::CellGet) || self.text.contains("$load(")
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
    pub(crate) fn needs(mut self, need: Need) -> Self {
        self.needs.push(need);
        self
    }

    /// What `#[inline(always)]` and `#[inline(never)]` expand to.
    pub fn inlined(self, is_inlined: bool) -> Self {
        Self { is_inlined: Some(is_inlined), ..self }
    }

    /// What `#[gpu_native]` expands to. Its result is built out of the linker's sight.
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

/// What tells a function from all others.
pub fn identity<F>(_: &F) -> TypeId {
    typeid::of::<F>()
}

/// A function that a template calls.
#[derive(Clone, Copy)]
pub struct Callee {
    pub(crate) id: TypeId,
    pub(crate) define: fn() -> Function,
    /// The identity and name of the function that the user wrote, where rustc can tell it.
    pub(crate) written: Option<(TypeId, &'static str)>,
}

impl Callee {
    pub(crate) fn of<D: Describe>() -> Self {
        Self { id: typeid::of::<D>(), define: D::define, written: None }
    }

    pub(super) fn tied<F, D: Describe>() -> Self {
        Self { written: Some((typeid::of::<F>(), type_name::<F>())), ..Self::of::<D>() }
    }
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

impl Hole {
    /// A type that the function only passes around.
    pub fn named<T: ?Sized>(_: Slot<T>) -> Self {
        Self::Type(name::<T>)
    }

    /// A type that the function builds a value of.
    pub fn built<T: Shaped>(_: Slot<T>) -> Self {
        Self::Type(Facts::shape::<T>)
    }

    /// A type whose values come from outside, so that nothing builds its parts.
    pub fn described<T: DeviceType>(_: Slot<T>) -> Self {
        Self::Type(T::describe)
    }

    /// The function that a call resolved to.
    pub fn callee<Late: Settled, D>(_: Late, _: Slot<D>) -> Self
    where
        Late::Same<D>: Describe,
    {
        Self::Callee(Callee::of::<Late::Same<D>>())
    }

    /// The function that a path resolved to, which the linker checks against the real `F`.
    pub fn named_callee<Late: Settled, D, Twin, F>(_: Late, _: Slot<D>, _: Slot<(Twin, F)>) -> Self
    where
        Late::Same<D>: Describe,
    {
        Self::Callee(Callee::tied::<F, Late::Same<D>>())
    }

    /// Likewise, for one of `core`'s functions.
    pub fn tied<F, D: Describe>(_: Slot<(F, D)>) -> Self {
        Self::Callee(Callee::tied::<F, D>())
    }

    /// The type of a function's path, used as a closure.
    pub fn function_item<Late: Settled, F, D>(_: Late, _: Slot<(F, D)>) -> Self
    where
        Late::Same<D>: Describe,
    {
        Self::Type(|facts| {
            facts.learn(name::<F>, Fact::Function(Callee::tied::<F, Late::Same<D>>()))
        })
    }

    /// A panic's or a print's message, of which `text` is the format string.
    pub fn message<A: Shaped, F>(_: Slot<(A, F)>, text: &'static str) -> Self
    where
        F: Fn(A) -> String + Copy,
    {
        let format = |datum: &Datum, facts: &Facts| facts.with_value(datum, conjure::<F>());
        Self::Message(Facts::shape::<A>, format, text)
    }
}
