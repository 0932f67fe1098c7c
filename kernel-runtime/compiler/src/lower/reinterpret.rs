//! Refuses to show the bytes or the address of a value that a GPU lays out in its own way.

use super::addresses::Use;
use super::{Body, Lowered, Value};
use crate::description::FunctionKind;
use crate::ir::Intrinsic;
use crate::listing::Listing;
use crate::template::{Expr, HoleId, PlaceUse};
use crate::types::Type;

impl Body<'_> {
    /// `*pointer` as a value. A pointer to an enum with fields may be cast for this alone, if it
    /// then reads the tag that a `repr` puts first.
    pub(super) fn read_through(&mut self, pointer: &Expr) -> Lowered {
        let (operand, to) = match pointer {
            Expr::At(location, inner) => {
                return self.at(*location, |this| this.read_through(inner));
            }
            Expr::Cast(to, operand) if !matches!(**operand, Expr::Number(_)) => {
                (&**operand, self.type_hole(*to)?)
            }
            Expr::Method(hole, arguments) if let Some(to) = self.cast_by(*hole) => {
                (&arguments[0], to)
            }
            _ => return self.place(pointer, PlaceUse::Read).and_then(|it| self.deref(&it)),
        };
        let mut from = self.expr(operand)?;
        if matches!(from.ty.peeled(), Type::Ptr(_)) && matches!(pointer, Expr::Method(..)) {
            from = from.peeled();
        }
        if let (Type::Ptr(whole), Type::Ptr(part)) = (&from.ty, &to)
            && let Some(tag) = part.integer()
            && self.context.types.record(whole).and_then(|it| it.repr_size)
                == Some(tag.bits() as usize / 8)
        {
            return self.discriminant(from.target((**whole).clone()), tag);
        }
        self.cast(from, &to).and_then(|pointer| self.deref(&pointer))
    }

    /// The result of a pointer's `cast`, if that is the callee.
    fn cast_by(&mut self, hole: HoleId) -> Option<Type> {
        let function = self.function(self.callee_hole(Some(hole)).ok()?).ok()?;
        matches!(function.kind, FunctionKind::Intrinsic(Intrinsic::Cast)).then_some(())?;
        self.signature(&function, 0).ok().map(|(result, _)| result)
    }

    /// For the methods of pointers that cast them, or count in bytes.
    pub(super) fn check_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Value],
        result: &Type,
    ) -> Lowered<()> {
        use Intrinsic::{ByteAdd, ByteDistance, ByteSub, Cast, Distance, PointerEq, SlicePointer};
        arguments.iter().each(|argument| self.note_conversion(argument, result));
        match intrinsic {
            PointerEq => self.note_address(Use::Compares),
            Distance | ByteDistance => self.note_address(Use::Measures),
            _ => {}
        }
        match (intrinsic, arguments) {
            (Cast | SlicePointer, [pointer @ Value { ty: Type::Ptr(_), .. }]) => {
                self.check_cast(&pointer.ty, result)
            }
            (ByteAdd | ByteSub | ByteDistance, _) => {
                arguments.iter().try_for_each(|argument| self.check_layout(&argument.ty))
            }
            _ => Ok(()),
        }
    }

    /// For a cast of which one side is a pointer.
    pub(super) fn check_cast(&mut self, from: &Type, to: &Type) -> Lowered<()> {
        if element(from) == element(to) {
            return Ok(());
        }
        // A pointer to no data is good for nothing but its address.
        if element(from).is_some_and(|it| to.scalar().is_some() || self.context.types.is_empty(it))
        {
            self.note_address(Use::Measures);
        }
        self.check_layout(from).and_then(|()| self.check_layout(to))
    }

    fn check_layout(&self, pointer: &Type) -> Lowered<()> {
        let Some(part) = element(pointer).and_then(|ty| self.context.types.unlike_rustc(ty)) else {
            return Ok(());
        };
        if self.context.types.is_opaque(&part) {
            return self.error(format_args!(
                "this pointer cast in GPU code needs the layout of `{}`: mark the type `#[gpu_device]`, \
                 and in generic code add the bound `DeviceValue` to its type parameter",
                self.rust(&part)
            ));
        }
        self.error(format_args!(
            "a GPU lays out `{}` in its own way, so a pointer to it cannot be cast or counted in \
             bytes: use `#[repr(C)]` structs, enums with a `repr` and no fields, and raw pointers \
             in place of `Option<&T>`",
            self.rust(&part)
        ))
    }
}

/// What a pointer points to, or the elements of that. A pointer to a type that nothing names is
/// itself unknown.
fn element(pointer: &Type) -> Option<&Type> {
    let mut ty = match pointer {
        Type::Ref(to) | Type::Ptr(to) => to,
        Type::Named(_) => pointer,
        _ => return None,
    };
    while let Type::Array(element, _) | Type::Slice(element) = ty {
        ty = element;
    }
    Some(ty)
}
