//! `IntoIterator`.

use super::SizeHint;
use super::forward::IteratorTwin;
use kernel_macros::gpu_library;

#[gpu_library]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated over in GPU code",
    label = "has no GPU version",
    note = "if it is yours, put `#[gpu_device]` above the `impl Iterator` or `impl IntoIterator`"
)]
pub trait IntoIteratorTwin: IntoIterator<IntoIter: IteratorTwin> + Sized {
    /// How many items every value of the type has, which `flatten` uses for its size hint.
    const ON_GPU_SIZE_HINT: SizeHint = (0, None);

    fn into_iter(self) -> Self::IntoIter;
}

#[gpu_library]
#[diagnostic::do_not_recommend]
impl<I: Iterator> IntoIterator for I {
    #[stands_for(<I as IntoIterator>::into_iter)]
    #[intrinsic(Same)]
    fn into_iter(self) -> I;
}
