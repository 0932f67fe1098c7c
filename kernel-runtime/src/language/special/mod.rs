//! The functions of floats that GPU code expects and `std` lacks.

mod host;

use kernel_macros::gpu_library;

macro_rules! special_functions {
    ($($(#[$doc:meta])* fn $name:ident = $cpp:literal, $host:path;)*) => {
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
            $(#[cpp($cpp)] #[inline] fn $name(self) -> f64 { $host(self) })*
        }

        #[gpu_library(real)]
        impl SpecialFunctions for f32 {
            $(#[cpp($cpp)] #[inline] fn $name(self) -> f32 { $host(self.into()) as f32 })*
        }
    };
}

special_functions! {
    /// 1 / √x, which a GPU computes much faster than `1.0 / x.sqrt()`.
    fn rsqrt = "rs_rsqrt($1)", host::rsqrt;
    /// 10ˣ.
    fn exp10 = "rs_exp10($1)", libm::exp10;
    /// sin(πx), with no error from rounding πx.
    #[doc(alias = "sinpi")]
    fn sin_pi = "rs_sinpi($1)", host::sin_pi;
    /// cos(πx), with no error from rounding πx.
    #[doc(alias = "cospi")]
    fn cos_pi = "rs_cospi($1)", host::cos_pi;
    /// The error function, erf(x).
    #[doc(alias = "erf")]
    fn error_fn = "rs_erf($1)", libm::erf;
    /// 1 − erf(x), which stays accurate for large x.
    #[doc(alias = "erfc")]
    fn complementary_error_fn = "rs_erfc($1)", libm::erfc;
    /// The inverse of erf. It is infinite at ±1, and NaN beyond.
    #[doc(alias = "erfinv")]
    fn inverse_error_fn = "rs_erfinv($1)", host::inverse_erf;
    /// Φ(x), the probability that a standard normal variable is at most x.
    #[doc(alias = "normcdf")]
    fn normal_cdf = "rs_normcdf($1)", host::normal_cdf;
    /// The inverse of Φ. It is infinite at 0 and 1, and NaN beyond.
    #[doc(alias = "normcdfinv")]
    fn inverse_normal_cdf = "rs_normcdfinv($1)", host::inverse_normal_cdf;
    /// Γ(x).
    #[doc(alias = "gamma")]
    fn tgamma = "rs_tgamma($1)", libm::tgamma;
    /// ln |Γ(x)|.
    #[doc(alias = "ln_gamma")]
    fn lgamma = "rs_lgamma($1)", libm::lgamma;
}
