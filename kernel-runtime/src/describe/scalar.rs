//! The primitive types.

use super::{Datum, Facts, Joiner, Scalar, Shape, Shaped, made_of, name, shape};

macro_rules! scalars {
    ($($variant:ident: $type:ident)*) => {
        /// Describes the types that a template can use with no hole.
        pub(crate) fn primitives(facts: &mut Facts) {
            $(shape::<$type>(facts);)*
            shape::<&str>(facts);
            shape::<()>(facts);
            name::<std::ffi::c_void>(facts);
        }

        $(
            #[diagnostic::do_not_recommend]
            // SAFETY: a GPU builds its values from these parts alone.
            unsafe impl Shaped for $type {
                fn shape(_: &mut Facts) -> Shape {
                    Shape::Scalar(Scalar::$variant)
                }

                fn split(&self, _: &Facts) -> Option<Datum> {
                    let mut bytes = [0; 16];
                    bytes[..size_of::<Self>()].copy_from_slice(bytemuck::bytes_of(self));
                    Some(Datum::Bits(u128::from_le_bytes(bytes)))
                }

                fn join(datum: &Datum, _: &Joiner) -> Option<Self> {
                    let Datum::Bits(bits) = datum else { return None };
                    let bytes = &bits.to_le_bytes()[..size_of::<Self>()];
                    bytemuck::checked::try_pod_read_unaligned(bytes).ok()
                }
            }

            made_of!([] $type);
        )*
    };
}

scalars! {
    U8: u8 U16: u16 U32: u32 U64: u64 U128: u128 Usize: usize
    I8: i8 I16: i16 I32: i32 I64: i64 I128: i128 Isize: isize
    F32: f32 F64: f64 Bool: bool Char: char
}
