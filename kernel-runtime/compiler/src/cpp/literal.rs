//! Numbers, spelled so that C++ gives them their exact values and types.

use crate::description::Scalar;

pub(super) fn integer(value: i128, scalar: Scalar) -> String {
    let name = scalar.rust_name();
    match (scalar.bits(), scalar.is_signed()) {
        _ if scalar == Scalar::Bool => (value != 0).to_string(),
        (128, _) if u64::try_from(value).is_err() => {
            format!("(({name})((u128){}ull << 64 | {}ull))", (value >> 64) as u64, value as u64)
        }
        (32, false) => format!("{value}u"),
        (64, false) => format!("{value}ull"),
        (32, true) if value >= 0 => format!("{value}"),
        (32, true) if value > scalar.min() => format!("({value})"),
        (64, true) if value >= 0 => format!("{value}ll"),
        // C++ has no negative literals, and the magnitude of the lowest value fits no signed type.
        (64, true) if value == scalar.min() => format!("(({name}){}ull)", value as u64),
        (128, _) => format!("(({name}){value}ull)"),
        _ => format!("(({name}){value})"),
    }
}

pub(super) fn float(bits: u64, scalar: Scalar) -> String {
    // The shortest decimal that reads back exactly. The rest go by their bits.
    let (decimal, is_plain, suffixes) = if scalar == Scalar::F32 {
        let x = f32::from_bits(bits as u32);
        (format!("{x:?}"), x.is_normal() || x == 0.0, ("f", "u"))
    } else {
        let x = f64::from_bits(bits);
        (format!("{x:?}"), x.is_normal() || x == 0.0, ("", "ull"))
    };
    if !is_plain {
        format!("rs_bit_cast({}, {bits:#x}{})", scalar.rust_name(), suffixes.1)
    } else if decimal.starts_with('-') {
        format!("({decimal}{})", suffixes.0)
    } else {
        decimal + suffixes.0
    }
}
