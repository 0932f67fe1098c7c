//! The functions of floats that GPU code expects and `std` lacks.

mod host;

use kernel_macros::gpu_library;

macro_rules! special_functions {
    ($($(#[$doc:meta])* fn $name:ident = $intrinsic:ident, $host:path;)*) => {
        /// More functions of `f32` and `f64`, in kernels and on the host alike.
        ///
        /// A GPU runs its vendor's versions, so the last bits may differ between backends. `std`
        /// has reserved the names `erf`, `erfc`, `gamma` and `ln_gamma`, and rustc warns at each
        /// call of a method that takes one. These have other names for that reason.
        ///
        /// ```
        /// use kernel_runtime::prelude::*;
        ///
        /// #[gpu_device]
        /// fn gelu(x: f32) -> f32 {
        ///     x * x.normal_cdf()
        /// }
        ///
        /// assert_eq!(gelu(10.0), 10.0);
        /// assert_eq!(4.0_f32.rsqrt(), 0.5);
        /// ```
        #[gpu_library(real)]
        pub trait SpecialFunctions: Sized {
            $($(#[$doc])* #[must_use] fn $name(self) -> Self;)*
        }

        #[gpu_library(real)]
        impl SpecialFunctions for f64 {
            $(#[intrinsic($intrinsic)] #[inline] fn $name(self) -> f64 { $host(self) })*
        }

        #[gpu_library(real)]
        impl SpecialFunctions for f32 {
            $(#[intrinsic($intrinsic)] #[inline] fn $name(self) -> f32 { $host(self.into()) as f32 })*
        }
    };
}

special_functions! {
    /// 1 / √x, which a GPU computes much faster than `1.0 / x.sqrt()`.
    fn rsqrt = Rsqrt, host::rsqrt;
    /// 10ˣ.
    fn exp10 = Exp10, libm::exp10;
    /// sin(πx), with no error from rounding πx.
    #[doc(alias = "sinpi")]
    fn sin_pi = Sinpi, host::sin_pi;
    /// cos(πx), with no error from rounding πx.
    #[doc(alias = "cospi")]
    fn cos_pi = Cospi, host::cos_pi;
    /// The error function, erf(x).
    #[doc(alias = "erf")]
    fn error_fn = Erf, libm::erf;
    /// 1 − erf(x), which stays accurate for large x.
    #[doc(alias = "erfc")]
    fn complementary_error_fn = Erfc, libm::erfc;
    /// The inverse of erf. It is infinite at ±1, and NaN beyond.
    #[doc(alias = "erfinv")]
    fn inverse_error_fn = Erfinv, host::inverse_erf;
    /// Φ(x), the probability that a standard normal variable is at most x.
    #[doc(alias = "normcdf")]
    fn normal_cdf = Normcdf, host::normal_cdf;
    /// The inverse of Φ. It is infinite at 0 and 1, and NaN beyond.
    #[doc(alias = "normcdfinv")]
    fn inverse_normal_cdf = Normcdfinv, host::inverse_normal_cdf;
    /// Γ(x).
    #[doc(alias = "gamma")]
    fn tgamma = Tgamma, libm::tgamma;
    /// ln |Γ(x)|.
    #[doc(alias = "ln_gamma")]
    fn lgamma = Lgamma, libm::lgamma;
}
