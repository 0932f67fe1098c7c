//! Inline PTX, and the user's own C++.

use super::page::escaped;
use super::spelling::Spelling;
use crate::description::{Native, PtxPiece, Scalar};
use crate::ir::Extern;
use crate::listing::Listing;
use crate::types::{Type, Types};
use std::fmt::Write;

/// Defines the first form that suits the GPU, and a macro that returns its result or else does nothing.
pub(super) fn definition(
    native: &Native,
    function: &Extern,
    spelling: &mut Spelling<'_>,
) -> Result<String, String> {
    let is_new_enough = format!("__CUDA_ARCH__ >= {}", u64::from(native.min_sm.max(1)) * 10);
    let ptx = native.ptx.map(|pieces| asm(pieces, native, function, spelling)).transpose()?;
    let forms = [
        (format!("defined(__CUDACC_VER_MAJOR__) && {is_new_enough}"), ptx.as_deref()),
        (is_new_enough, native.cuda),
        ("defined(__HIP__)".into(), native.hip),
    ];
    let (Extern { symbol, location, .. }, result) =
        (function, spelling.of_result(&function.result));
    let typed = function.params.iter().zip(native.parameters);
    let typed = typed.map(|(ty, name)| format!("{} {name}", spelling.of(ty))).joined(", ");
    let (line, file) = (location.line.max(1), escaped(location.file));

    let mut out = String::from("\n#if 0\n");
    for (condition, text) in &forms {
        let Some(text) = text else { continue };
        // The blank line ends a last comment, even one with a backslash.
        _ = write!(
            out,
            "#elif {condition}\n#line {line} \"{file}\"\nRS_INLINE {result} {symbol}({typed}) {{ {text}\n\n}}\n\
             #define {symbol}_or_not(...) return {symbol}(__VA_ARGS__)\n",
        );
    }
    Ok(out + &format!("#else\n#define {symbol}_or_not(...)\n#endif\n"))
}

/// The body of a C++ function that runs the PTX.
fn asm(
    pieces: &[PtxPiece],
    native: &Native,
    function: &Extern,
    spelling: &mut Spelling<'_>,
) -> Result<String, String> {
    let (mut operands, types) = (Vec::new(), spelling.types);
    registers(types, "out", &function.result, &mut operands)?;
    // Where the registers of the result start and end, and where those of each parameter end.
    let mut bounds = vec![0, operands.len()];
    for (name, ty) in native.parameters.iter().zip(&function.params) {
        registers(types, name, ty, &mut operands)?;
        bounds.push(operands.len());
    }
    let mut text = String::new();
    for piece in pieces {
        match *piece {
            PtxPiece::Text(written) => text += &escaped(&written.replace("%", "%%")),
            PtxPiece::Operand(index, part) => {
                let (start, count) = (bounds[index], bounds[index + 1] - bounds[index]);
                let chosen = part.map_or(0..count, |part| part..part + 1);
                if chosen.start >= count {
                    let name = index.checked_sub(1).map_or("out", |index| native.parameters[index]);
                    return Err(format!(
                        "the PTX of `{}` names register {} of `{name}`, which has {count}",
                        native.name, chosen.start
                    ));
                }
                text += &chosen.map(|number| format!("%{}", start + number)).joined(", ");
            }
        }
    }
    let (outputs, inputs) = operands.split_at(bounds[1]);
    let list = |operands: &[(char, String)], mode: &str| {
        let each = operands.iter().map(|(kind, place)| format!("\"{mode}{kind}\"({place})"));
        each.joined(", ")
    };
    let (outputs, inputs) = (list(outputs, "="), list(inputs, ""));
    let asm = format!("asm volatile(\"{text}\\n\" : {outputs} : {inputs} : \"memory\");");
    Ok(match &function.result {
        Type::Unit => asm,
        ty => format!("{} out; {asm} return out;", spelling.of(ty)),
    })
}

/// Adds the constraint and the C++ place of each number in a value.
fn registers(
    types: &Types,
    place: &str,
    ty: &Type,
    to: &mut Vec<(char, String)>,
) -> Result<(), String> {
    let kind = match ty {
        Type::Unit => return Ok(()),
        Type::Scalar(Scalar::F32) => 'f',
        Type::Scalar(Scalar::F64) => 'd',
        Type::Scalar(scalar) if scalar.bits() == 16 => 'h',
        Type::Scalar(scalar) if scalar.bits() == 32 => 'r',
        Type::Scalar(scalar) if scalar.bits() == 64 => 'l',
        Type::Ref(to) | Type::Ptr(to) if !matches!(**to, Type::Slice(_)) => 'l',
        Type::Array(element, len) => {
            let at = |index| format!("{place}.at[{index}]");
            return (0..*len).try_for_each(|index| registers(types, &at(index), element, to));
        }
        _ if types.record(ty).is_some_and(|record| !record.tagged) => {
            return types.members(ty).iter().try_for_each(|member| {
                registers(types, &format!("{place}.{}", member.name), &member.ty, to)
            });
        }
        _ => {
            return Err(format!(
                "PTX has no register for a `{}`: pass numbers of 16, 32 or 64 bits, pointers, \
                 or arrays, tuples and structs of those",
                types.rust(ty)
            ));
        }
    };
    to.push((kind, place.into()));
    Ok(())
}
