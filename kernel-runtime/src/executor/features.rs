//! The instructions, beyond the target's own, for which kernels' loops are compiled.
//!
//! Rust never fuses or reorders floats, so they change no result. A processor without them runs the
//! copy of the body that `Checked` does.

/// Compiles an `unsafe fn` for those instructions. Its caller must have seen [`are_present`].
macro_rules! with_features {
    ($function:item) => {
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma,f16c"))]
        #[cfg_attr(target_arch = "x86_64", target_feature(enable = "bmi1,bmi2,lzcnt,popcnt"))]
        #[inline(never)]
        $function
    };
}
pub(super) use with_features;

#[inline]
pub(super) fn are_present() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::is_x86_feature_detected as has;
        let has_vectors = has!("avx2") && has!("fma") && has!("f16c");
        has_vectors && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
    }
    #[cfg(not(target_arch = "x86_64"))]
    true
}
