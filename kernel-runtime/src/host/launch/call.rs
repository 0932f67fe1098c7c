//! What a kernel's host function returns, and how `launch!` and `kernel!` take that apart.

use super::{Target, submit};
use crate::backend::{Arguments, BlockSize, GridSize, KernelType, Sizes};
use crate::{Kernel, Result, Variant};
use std::marker::PhantomData;

/// A kernel with its arguments, which is what calling a kernel returns. `launch!` runs it.
///
/// `K` stands for the kernel, and `S` says whether that is an `unsafe fn`.
#[must_use = "calling a kernel does not run it: use `launch!(kernel, grid, block, (arguments))`"]
pub struct Call<A, K, S>(Sender<A>, PhantomData<(K, S)>);

/// The part of a [`Call`] whose code kernels of one signature share.
struct Sender<A> {
    kernel: Kernel,
    values: A,
    send: for<'a> fn(&'a A, &mut Arguments<'a>),
}

/// Marks a kernel that is a plain `fn`.
pub enum SafeKernel {}

/// Marks a kernel that is an `unsafe fn`.
pub enum UnsafeKernel {}

impl<A, K, S> Call<A, K, S> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(kernel: Kernel, values: A, send: for<'a> fn(&'a A, &mut Arguments<'a>)) -> Self {
        Self(Sender { kernel, values, send }, PhantomData)
    }
}

/// What `launch!` can run: a [`Call`], and nothing else.
#[diagnostic::on_unimplemented(
    message = "`launch!` was given something that is not a kernel",
    label = "not a kernel",
    note = "mark the function with `#[gpu_kernel]`"
)]
pub trait Launch {
    #[doc(hidden)]
    type Prepared<'t>;

    #[doc(hidden)]
    fn prepare(
        grid: GridSize,
        block: BlockSize,
        target: Target<'_>,
        call: Self,
    ) -> Self::Prepared<'_>;
}

#[diagnostic::do_not_recommend]
impl<A, K, S> Launch for Call<A, K, S> {
    type Prepared<'t> = Prepared<'t, A, S>;

    #[inline(always)]
    fn prepare(
        grid: GridSize,
        block: BlockSize,
        target: Target<'_>,
        call: Self,
    ) -> Prepared<'_, A, S> {
        Prepared { sizes: Sizes { grid, block }, target, sender: call.0, safety: PhantomData }
    }
}

/// All that a launch needs.
pub struct Prepared<'t, A, S> {
    sizes: Sizes,
    target: Target<'t>,
    sender: Sender<A>,
    safety: PhantomData<S>,
}

impl<A, S> Prepared<'_, A, S> {
    /// What `variant!` gives.
    pub fn variant(self) -> Result<Variant> {
        let (Sender { kernel, values, send }, mut arguments) = (&self.sender, Arguments::new());
        send(values, &mut arguments);
        submit::variant(*kernel, &self.sizes, &arguments, &self.target)
    }

    #[inline(always)]
    fn submit(&self) -> Result<()> {
        let mut arguments = Arguments::new();
        (self.sender.send)(&self.sender.values, &mut arguments);
        submit::submit(self.sender.kernel, &self.sizes, &arguments, &self.target)
    }
}

impl<A> Prepared<'_, A, SafeKernel> {
    /// Queues the kernel.
    #[inline(always)]
    pub fn launch(self) -> Result<()> {
        self.submit()
    }
}

impl<A> Prepared<'_, A, UnsafeKernel> {
    /// Queues the kernel.
    ///
    /// # Safety
    /// The kernel's own conditions hold.
    #[inline(always)]
    pub unsafe fn launch(self) -> Result<()> {
        self.submit()
    }
}

/// What `kernel!` gives.
pub const fn kernel_of<F: KernelFunction<Parameters> + Copy, Parameters>(_: F) -> Kernel {
    F::KERNEL
}

/// A kernel's host function.
#[diagnostic::on_unimplemented(
    message = "`kernel!` was given something that is not a kernel",
    label = "not a kernel",
    note = "mark the function with `#[gpu_kernel]`"
)]
pub trait KernelFunction<Parameters> {
    /// The kernel's handle.
    const KERNEL: Kernel;
}

macro_rules! functions {
    ($($first:ident $($rest:ident)*)?) => {
        #[diagnostic::do_not_recommend]
        impl<F, A, K: KernelType, S, $($first, $($rest),*)?> KernelFunction<($($first, $($rest,)*)?)> for F
        where
            F: FnOnce($($first, $($rest),*)?) -> Call<A, K, S>,
        {
            const KERNEL: Kernel = K::KERNEL;
        }
        $(functions!($($rest)*);)?
    };
}
functions!(
    P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11 P12 P13 P14 P15 P16 P17 P18 P19 P20 P21 P22 P23 P24 P25 P26
    P27 P28 P29 P30 P31 P32
);
