//! The shapes of the types that the language itself provides.

use super::{
    Datum, DeviceType, Fact, Facts, Joiner, Part, Shape, Shaped, made_of, name, plain_record,
    shape, shape_with_parts,
};
use std::any::TypeId;
use std::marker::PhantomData;

fn split_all<T>(elements: &[T], facts: &Facts) -> Option<Datum> {
    facts.read_elements(elements.len(), &|index| Part::of(&elements[index]))
}

fn join_all<T>(datum: &Datum, joiner: &Joiner) -> Option<Vec<T>> {
    let Datum::Parts(_, parts) = datum else { return None };
    parts.iter().map(|part| joiner.build(part)).collect()
}

#[diagnostic::do_not_recommend]
// SAFETY: a GPU builds its values from these parts alone.
unsafe impl<T, const N: usize> Shaped for [T; N] {
    fn shape(facts: &mut Facts) -> Shape {
        // An array turns into a slice with no syntax.
        shape::<&[T]>(facts);
        Shape::Array(name::<T>(facts), N)
    }

    fn split(&self, facts: &Facts) -> Option<Datum> {
        split_all(self, facts)
    }

    fn join(datum: &Datum, joiner: &Joiner) -> Option<Self> {
        join_all(datum, joiner)?.try_into().ok()
    }
}

made_of!([T: DeviceType, const N: usize] [T; N]: T);

#[diagnostic::do_not_recommend]
// SAFETY: a GPU builds its values from these parts alone.
unsafe impl<T> Shaped for &[T] {
    fn shape(facts: &mut Facts) -> Shape {
        let element = name::<T>(facts);
        // SAFETY: it is a slice of `T`.
        Shape::SliceReference(unsafe { facts.learn(name::<[T]>, Fact::Slice(element)) })
    }

    fn split(&self, facts: &Facts) -> Option<Datum> {
        Some(split_all(self, facts)?.at::<[T]>(self))
    }

    fn join(datum: &Datum, joiner: &Joiner) -> Option<Self> {
        // SAFETY: a joiner's values are dropped before it is.
        Some(unsafe { joiner.keep(join_all(datum, joiner)?) })
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: it describes each type that it holds.
unsafe impl<T: DeviceType> DeviceType for [T] {
    fn describe(facts: &mut Facts) -> TypeId {
        shape_with_parts::<&[T]>(facts, &[T::describe]);
        name::<Self>(facts)
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: a GPU builds its values from these parts alone.
unsafe impl Shaped for &str {
    fn shape(_: &mut Facts) -> Shape {
        Shape::Text
    }

    fn split(&self, _: &Facts) -> Option<Datum> {
        Some(Datum::Text((*self).into()))
    }

    fn join(datum: &Datum, joiner: &Joiner) -> Option<Self> {
        let Datum::Text(text) = datum else { return None };
        // SAFETY: a joiner's values are dropped before it is.
        str::from_utf8(unsafe { joiner.keep(text.clone().into_bytes()) }).ok()
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: it holds no other type.
unsafe impl DeviceType for str {
    fn describe(facts: &mut Facts) -> TypeId {
        name::<Self>(facts)
    }
}

macro_rules! pointers {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        // SAFETY: it describes each type that it holds.
        unsafe impl<T: ?Sized + DeviceType> DeviceType for $type {
            fn describe(facts: &mut Facts) -> TypeId {
                T::describe(facts);
                name::<Self>(facts)
            }
        }
    )*};
}
pointers!(&T, &mut T, *const T, *mut T);

#[diagnostic::do_not_recommend]
// SAFETY: it has no parts.
unsafe impl<T: ?Sized> Shaped for PhantomData<T> {
    fn shape(_: &mut Facts) -> Shape {
        plain_record("PhantomData", Vec::new())
    }

    fn split(&self, _: &Facts) -> Option<Datum> {
        Some(Datum::Parts(0, Vec::new()))
    }

    fn join(_: &Datum, _: &Joiner) -> Option<Self> {
        Some(Self)
    }
}

made_of!([T: ?Sized] PhantomData<T>);

/// Calls `$each!` for tuples of every length up to twelve, as `core` does, with `index: Type` pairs.
macro_rules! for_tuples {
    ($each:ident) => {
        $crate::describe::for_tuples!($each [] 0: A 1: B 2: C 3: D 4: E 5: F 6: G 7: H 8: I 9: J 10: K 11: L);
    };
    ($each:ident [$($done:tt)*]) => {
        $each!($($done)*);
    };
    ($each:ident [$($done:tt)*] $index:tt: $type:ident $($rest:tt)*) => {
        $each!($($done)*);
        $crate::describe::for_tuples!($each [$($done)* $index: $type] $($rest)*);
    };
}
pub(crate) use for_tuples;

macro_rules! tuple {
    ($($index:tt: $type:ident)*) => {
        #[allow(unused_variables)]
        #[diagnostic::do_not_recommend]
        // SAFETY: a GPU builds its values from these parts alone.
        unsafe impl<$($type),*> Shaped for ($($type,)*) {
            const OFFSETS: &'static [usize] = &[$(std::mem::offset_of!(Self, $index)),*];

            fn shape(facts: &mut Facts) -> Shape {
                plain_record("Tuple", vec![$((stringify!($index), name::<$type>(facts))),*])
            }

            fn split(&self, facts: &Facts) -> Option<Datum> {
                facts.read_parts(0, &[$(Part::of(&self.$index)),*])
            }

            fn join(datum: &Datum, joiner: &Joiner) -> Option<Self> {
                let Datum::Parts(_, parts) = datum else { return None };
                Some(($(joiner.build::<$type>(parts.get($index)?)?,)*))
            }
        }

        made_of!([$($type: DeviceType),*] ($($type,)*): $($type),*);
    };
}
for_tuples!(tuple);
