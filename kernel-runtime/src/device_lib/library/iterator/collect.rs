//! Twins that cannot be called, for the methods that fill a collection.

use crate::describe::{Call, Describe, Function};

/// Has no impl, and words the error for the methods that fill a collection.
#[diagnostic::on_unimplemented(
    message = "GPU code cannot gather an iterator's items into a collection",
    label = "needs a heap, and a GPU has none",
    note = "fill an array with `core::array::from_fn` or a `for` loop, or combine the items with `fold`"
)]
pub trait CollectOnGpu {}

/// A named description. With an opaque one, as other twins have, rustc would report each call twice.
pub enum Uncallable {}

impl Describe for Uncallable {
    fn define() -> Function {
        unreachable!("no call to these twins compiles")
    }
}

#[doc(hidden)]
pub trait CollectTwins: Iterator + Sized {
    fn collect_on_gpu<B>(self) -> Call<B, Uncallable, Self>
    where
        Self: CollectOnGpu,
    {
        Call::NEW
    }

    fn unzip_on_gpu<A, B, FromA, FromB>(self) -> Call<(FromA, FromB), Uncallable, Self>
    where
        Self: Iterator<Item = (A, B)> + CollectOnGpu,
    {
        Call::NEW
    }

    fn partition_on_gpu<B, F: FnMut(&Self::Item) -> bool>(
        self,
        _: F,
    ) -> Call<(B, B), Uncallable, Self>
    where
        Self: CollectOnGpu,
    {
        Call::NEW
    }
}

impl<I: Iterator> CollectTwins for I {}
