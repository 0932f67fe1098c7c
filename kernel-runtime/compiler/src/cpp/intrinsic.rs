//! The C++ for each intrinsic that lowering leaves.

use super::{Writer, encoding};
use crate::ir::{Intrinsic, Term};
use crate::listing::Listing;
use crate::types::Type;

/// `$0` is the result's type, `$1`… are the operands, and `$H` is the format, `f16` or `bf16`.
///
/// An intrinsic that is not here calls the prelude's function of its name with all its operands:
/// `FetchAdd` is `rs_fetch_add($1, $2)`.
fn spelling(intrinsic: Intrinsic) -> Option<&'static str> {
    use Intrinsic::*;
    Some(match intrinsic {
        Same => "$1",
        Cast => "(($0)$1)",
        BitCast => "rs_bit_cast($0, $1)",
        Transmute => "rs_transmute<$0>($1)",
        Wrap => "$0{$1}",
        TextBytes => "texts[$1]",

        // Only those of `char` are left.
        WrappingAdd => "(($0)((u32)$1 + $2))",
        WrappingSub => "(($0)((u32)$1 - $2))",
        OverflowingPow => "rs_overflowing_pow<$0>($1, $2)",
        Min => "($2 < $1 ? $2 : $1)",
        Max => "($2 > $1 ? $2 : $1)",
        Signum => "(($0)(($1 > 0) - ($1 < 0)))",

        FloatAdd | PointerAdd => "($1 + $2)",
        FloatNeg => "(-$1)",
        IsNan => "($1 != $1)",
        SameBits => "(rs_bits($1) == rs_bits($2))",
        Saturate => "rs_saturate<$0>($1)",
        SinCos => "rs_sin_cos<$0>($1)",
        FastExp => "rs_fast_exp2($1 * 1.442695f)",
        FastLog => "(rs_fast_log2($1) * 0.6931472f)",
        FastDiv => "($1 * rs_fast_recip($2))",

        HalfBits => "($1).bits_0",
        HalfWiden => "rs_$H_widen(($1).bits_0)",
        HalfNarrow => "$0{rs_$H_narrow($1)}",
        HalfAdd => "$0{rs_$H_add(($1).bits_0, ($2).bits_0)}",
        HalfSub => "$0{rs_$H_sub(($1).bits_0, ($2).bits_0)}",
        HalfMul => "$0{rs_$H_mul(($1).bits_0, ($2).bits_0)}",
        HalfFma => "$0{rs_$H_fma(($1).bits_0, ($2).bits_0, ($3).bits_0)}",
        PairAdd => "rs_transmute<$0>(rs_$H_add(rs_bit_cast(u32, ($1)), rs_bit_cast(u32, ($2))))",
        PairSub => "rs_transmute<$0>(rs_$H_sub(rs_bit_cast(u32, ($1)), rs_bit_cast(u32, ($2))))",
        PairMul => "rs_transmute<$0>(rs_$H_mul(rs_bit_cast(u32, ($1)), rs_bit_cast(u32, ($2))))",
        PairFma => {
            "rs_transmute<$0>(rs_$H_fma(rs_bit_cast(u32, ($1)), rs_bit_cast(u32, ($2)), \
             rs_bit_cast(u32, ($3))))"
        }

        VectorLanes => "(&($1)->lanes_0)",
        AddressCast => "(($0)(usize)$1)",
        IsNull => "(!$1)",
        PointerEq => "($1 == $2)",
        PointerSub => "($1 - $2)",
        ByteAdd => "(($0)((u8*)$1 + $2))",
        ByteSub => "(($0)((u8*)$1 - $2))",
        WrappingPointerAdd => "(($0)((usize)$1 + (usize)$2 * sizeof(*($0)0)))",
        WrappingPointerSub => "(($0)((usize)$1 - $2 * sizeof(*($0)0)))",
        Distance => "(($0)($1 - $2))",
        ByteDistance => "(($0)((u8*)$1 - (u8*)$2))",

        HoldsLane => "((bool)($1 >> ($2 & 63) & 1))",
        CanReadLane => "($3 & (bool)($1 >> ($2 & 63) & 1))",
        RollCall => "rs_ballot($1, true)",
        Shuffle => "rs_shuffle<$0>($1, $2, $3, $4, $5, $6)",

        // The last two operands of these are the offset and the size of their shared memory.
        ReadSlot => "rs_read_slot($3, $4, $1, $2)",
        WriteSlot => "rs_write_slot($3, $4, $1, $2)",
        SyncCount => "(usize)rs_sync_count($1, $2)",
        SyncWarps => "rs_sync_warps($1, $2, $3, $4)",

        HasTensorCores => "rs_has_tensor_cores",
        LoadTile => "rs_load_tile<$0>($1 + $2 + $3, $4)",
        StorePair => "rs_store_pair($1 + $2, $3, $4)",
        CopyAsync => "rs_copy_async($1 + $2, $3 + $4)",

        IndexPayload => "panic.payload[0] = $1; panic.payload[1] = $2",
        EncodedPayload => "rs_pack(panic, $1, $2, $3)",
        Print => "rs_print(panic, $1, $2, $3)",
        Audit => "emulator_audit($1)",
        _ => return None,
    })
}

impl Writer<'_, '_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, term: &Term) -> String {
        let count = term.args.len();
        let from = |first| (first..count + 1).map(|it| format!("${it}")).joined(", ");
        let pattern = match (intrinsic, spelling(intrinsic)) {
            (_, Some(pattern)) => pattern.into(),
            (Intrinsic::Select, _) => {
                let tests = (2..count).map(|number| format!("$1 == {} ? ${number} : ", number - 2));
                format!("({}${count})", tests.joined(""))
            }
            (Intrinsic::Payload, _) => {
                let lines = encoding::to_payload(self.types, &term.args);
                lines.into_iter().joined(" ").trim_end_matches(';').into()
            }
            (Intrinsic::NativeForm, _) => format!("$1_or_not({})", from(2)),
            _ => format!("{}({})", function_name(intrinsic), from(1)),
        };
        self.filled(&pattern.replace("$H", self.half_format(term)), term)
    }

    /// The name of the struct that the term or its first operand is, or is an array of.
    fn half_format(&self, term: &Term) -> &'static str {
        let record = |term: &Term| match &term.ty {
            Type::Array(element, _) => self.types.record(element),
            ty => self.types.record(ty),
        };
        record(term).or_else(|| record(term.args.first()?)).map_or("", |record| record.name)
    }

    fn filled(&mut self, pattern: &str, term: &Term) -> String {
        let mut pieces = pattern.split('$');
        let mut out = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = piece[..piece.len() - rest.len()].parse::<usize>().unwrap_or(0);
            out += &match number.checked_sub(1).map(|index| self.term(&term.args[index])) {
                None => self.spelling.of(&term.ty),
                // A macro would take a comma between braces for the end of its argument.
                Some(operand) if operand.contains(['{', '<']) && !operand.starts_with('(') => {
                    format!("({operand})")
                }
                Some(operand) => operand,
            };
            out += rest;
        }
        out
    }
}

fn function_name(intrinsic: Intrinsic) -> String {
    let mut name = String::from("rs");
    for letter in format!("{intrinsic:?}").chars() {
        name.extend(letter.is_ascii_uppercase().then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

#[cfg(test)]
mod tests {
    use super::{Intrinsic, spelling};

    #[test]
    fn a_spelling_repeats_an_operand_only_if_its_intrinsic_says_so() {
        for &intrinsic in Intrinsic::ALL {
            let pattern = spelling(intrinsic).unwrap_or_default();
            let repeats = (1..10).any(|number| pattern.matches(&format!("${number}")).count() > 1);
            assert!(!repeats || intrinsic.repeats_operands(), "{intrinsic:?}");
        }
    }
}
