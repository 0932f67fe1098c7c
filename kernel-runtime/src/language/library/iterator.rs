//! `Iterator` and `IntoIterator`.

use kernel_macros::gpu_library;

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated over in GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` above the `impl Iterator`"
)]
pub trait IteratorTwin: Iterator {
    fn next(&mut self) -> Option<Self::Item>;
}

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated over in GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` above the `impl Iterator` or `impl IntoIterator`"
)]
pub trait IntoIteratorTwin: IntoIterator<IntoIter: IteratorTwin> {
    fn into_iter(self) -> Self::IntoIter
    where
        Self: Sized;
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<I: Iterator> IntoIterator for I {
    #[cpp("$1")]
    fn into_iter(self) -> I;
}
