//! The operations that the library is built on, each with its effects.
//!
//! Each takes the operands of the library's function that names it, and is overloaded by their
//! types. `lower/intrinsic.rs` turns some into plain terms, and `cpp/intrinsic.rs` spells the others.

mod effects;

pub use effects::Effects;

macro_rules! intrinsics {
    ($($($effect:ident)|+ => [$($name:ident)*])*) => {
        /// An operation that is not written in Rust.
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Intrinsic {
            $($($name,)*)*
        }

        impl Intrinsic {
            #[cfg(test)]
            pub(crate) const ALL: &[Self] = &[$($(Self::$name,)*)*];

            pub(crate) fn effects(self) -> Effects {
                match self {
                    $($(Self::$name)|* => $(Effects::$effect)|+,)*
                }
            }
        }
    };
}

intrinsics! {
    NONE => [
        // Values of any type. `Select` gives the operand that its first one numbers.
        Same Zero True Cast BitCast Transmute Wrap Select NoReference TextBytes
        // Integers
        WrappingAdd WrappingSub WrappingMul WrappingNeg WrappingShl WrappingShr WrappingMulAdd
        OverflowingAdd OverflowingSub OverflowingMul OverflowingPow MulHigh Dot4
        Min Max IsPositive IsNegative Signum
        CountOnes LeadingZeros TrailingZeros RotateLeft RotateRight ReverseBits SwapBytes
        // Floats, by the names that C gives their functions
        FloatAdd FloatNeg IsNan SameBits Saturate
        Fma Fmod Fabs Fmin Fmax Fdim Copysign Floor Ceil Trunc Round Rint
        Sqrt Rsqrt Cbrt Hypot Pow Powi Exp Exp2 Exp10 Expm1 Log Log2 Log10 Log1p
        Sin Cos Tan SinCos Sinpi Cospi Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh
        Erf Erfc Erfinv Normcdf Normcdfinv Tgamma Lgamma
        FastExp FastExp2 FastLog FastLog2 FastDiv
        // `f16` and `bf16`, alone and in pairs
        HalfBits HalfWiden HalfNarrow HalfAdd HalfSub HalfMul HalfFma PairAdd PairSub PairMul PairFma
        // Slices
        SliceLen SliceIsEmpty SlicePointer SliceElement SlicePart SliceCast SliceFromParts SliceOfOne
        SharedArray SharedRest VectorLanes
        // Pointers
        AddressCast IsNull PointerEq PointerAdd PointerSub ByteAdd ByteSub WrappingPointerAdd
        WrappingPointerSub Distance ByteDistance LowAddress
        // Masks of lanes
        HoldsLane CanReadLane LanesAround LastLane
        // Questions about the launch, the hardware and the code, and a hint
        BlockDim GridDim WarpSize HasTensorCores ReducesInHardware LoadsTilesFrom
        WarpIsWhole BlockIsWhole Unroll
    ]
    THREAD => [ThreadIdx Lane]
    BLOCK => [BlockIdx]
    THREAD | BLOCK => [GlobalIdx]

    READS => [CellGet LoadStreaming ReadUnaligned ReadVolatile ReadSlot]
    WRITES => [CellSet SetReference StoreStreaming WriteUnaligned WriteVolatile WriteSlot StorePair]
    READS | ATOMIC_READ => [LoadRelaxed]
    READS | ATOMIC_READ | FENCE => [LoadAcquire]
    WRITES | ATOMIC_WRITE => [StoreRelaxed]
    WRITES | ATOMIC_WRITE | FENCE => [StoreRelease]
    READS | WRITES | ATOMIC_READ | ATOMIC_WRITE => [
        Swap CompareAndSwap FetchAdd FetchSub FetchMin FetchMax FetchAnd FetchOr FetchXor
    ]
    FENCE => [FenceBlock FenceDevice FenceSystem Acquire Release]
    READS | WRITES | ASYNC => [CopyAsync CommitCopies WaitForCopies]

    BARRIER | FENCE => [SyncThreads]
    BARRIER | FENCE | READS | WRITES => [SyncCount SyncWarps]
    WARP | FENCE => [WarpSync]
    WARP => [Ballot RollCall LanesAt ReduceInHardware]
    WARP | THREAD => [Shuffle MultiplyTiles]
    WARP | THREAD | READS => [LoadTile]

    // A payload is an index and a length, or its operands' words, or what an encoder writes.
    PANICS => [IndexPayload]
    PANICS | READS => [Payload EncodedPayload]
    PRINTS | READS => [Print]
    HINT => [NoteReads Audit]
    DIVERGES => [Unreachable]
    // It returns from the routine with the result of a user's form, if the GPU has that form.
    OPAQUE => [NativeForm]
}

impl Intrinsic {
    /// The intrinsic that gives `value`.
    pub fn constant(value: bool) -> Self {
        if value { Self::True } else { Self::Zero }
    }

    /// Whether an operand is evaluated more than once, and so must not be a load.
    pub(crate) fn repeats_operands(self) -> bool {
        use Intrinsic::*;
        matches!(
            self,
            Select | Min | Max | Signum | IsNan | OverflowingAdd | OverflowingSub | OverflowingMul
        )
    }
}
