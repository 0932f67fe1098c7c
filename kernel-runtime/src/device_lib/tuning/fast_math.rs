//! Approximations that take a GPU one or two instructions.

use kernel_macros::gpu_library;

macro_rules! fast_math {
    ($($(#[$doc:meta])* fn $name:ident($x:ident $(, $y:ident)?) = $intrinsic:ident, $exact:expr;)*) => {
        /// Fast approximations for `f32`, chosen call by call.
        ///
        /// A GPU may take a subnormal operand or result for zero. The CPU runs the accurate
        /// functions, so the last bits differ between backends.
        ///
        /// ```
        /// use kernel_runtime::prelude::*;
        ///
        /// #[gpu_device]
        /// fn silu(x: f32) -> f32 {
        ///     x.fast_div(1.0 + (-x).fast_exp())
        /// }
        /// ```
        #[gpu_library(real)]
        pub trait FastMath: Sized {
            $($(#[$doc])* #[must_use] fn $name(self $(, $y: Self)?) -> Self;)*
        }

        #[gpu_library(real)]
        impl FastMath for f32 {$(
            #[intrinsic($intrinsic)]
            #[inline]
            fn $name(self $(, $y: Self)?) -> Self {
                let $x = self;
                $exact
            }
        )*}
    };
}

fast_math! {
    /// eˣ, with a relative error of at most (2 + |x|) · 2⁻²².
    fn fast_exp(x) = FastExp, x.exp();
    /// 2ˣ, with a relative error of at most 2⁻²¹.
    fn fast_exp2(x) = FastExp2, x.exp2();
    /// ln x, with an error of at most max(1, |ln x|) · 2⁻²¹.
    fn fast_ln(x) = FastLog, x.ln();
    /// log₂ x, with an error of at most max(1, |log₂ x|) · 2⁻²¹.
    fn fast_log2(x) = FastLog2, x.log2();
    /// x / divisor, with a relative error of at most 2⁻²¹. A divisor past ±2¹²⁶ may count as infinite.
    fn fast_div(x, divisor) = FastDiv, x / divisor;
}
