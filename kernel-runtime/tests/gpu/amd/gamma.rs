//! hipRTC works out its library's functions of a constant as it compiles, so the code has the result.

use super::disassembly::listings;
use kernel_runtime::prelude::*;

const ARGUMENTS: [f32; 7] = [20.3, -30.01, -31.47, -32.5, -33.5, -34.001, -36.5];

#[gpu_kernel]
fn gammas(out: &mut [f32]) {
    out[0] = ARGUMENTS[0].tgamma();
    out[1] = ARGUMENTS[1].tgamma();
    out[2] = ARGUMENTS[2].tgamma();
    out[3] = ARGUMENTS[3].tgamma();
    out[4] = ARGUMENTS[4].tgamma();
    out[5] = ARGUMENTS[5].tgamma();
    out[6] = ARGUMENTS[6].tgamma();
}

#[test]
#[ignore = "needs hipRTC"]
fn gamma_is_within_16_ulps_down_to_where_it_underflows() {
    for listing in listings(kernel!(gammas)) {
        let words = listing.instructions.iter().flat_map(|it| it.text.split([' ', ',']));
        let constants: Vec<_> = words
            .filter_map(|word| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok())
            .collect();
        let is_missing = |x: &f32| {
            let expected = (f64::from(*x).tgamma() as f32).to_bits();
            !constants.iter().any(|bits| bits.abs_diff(expected) <= 16)
        };
        let missing: Vec<_> = ARGUMENTS.into_iter().filter(is_missing).collect();
        assert!(missing.is_empty(), "{}: no gamma of {missing:?} in {constants:x?}", listing.name);
    }
}
