// `f16` and `bf16` on NVIDIA. A `u16` is one, and a `u32` a pair.

//> rs_f16_widen rs_f16_narrow
#ifdef __CUDACC_VER_MAJOR__
RS_INLINE f32 rs_f16_widen(u16 x) { f32 y; asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x)); return y; }
RS_INLINE u16 rs_f16_narrow(f32 x) { u16 y; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(y) : "f"(x)); return y; }
#endif

//> rs_bf16_narrow
#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 800
RS_INLINE u16 rs_bf16_narrow(f32 x) { u16 y; asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(y) : "f"(x)); return y; }
#else
#define rs_bf16_narrow rs_bf16_round
#endif

//> RS_PTX_FMA
#define RS_PTX_FMA(name, T, type, in) \
  RS_INLINE T name(T a, T b, T c) { T y; asm("fma.rn." type " %0, %1, %2, %3;" : "=" in(y) : in(a), in(b), in(c)); return y; }

//> rs_f16_add rs_f16_sub rs_f16_mul rs_f16_fma
// An explicit rounding mode keeps the assembler from fusing them.
#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 530
#define RS_F16(op) \
  RS_INLINE u16 rs_f16_##op(u16 a, u16 b) { u16 y; asm(#op ".rn.f16 %0, %1, %2;" : "=h"(y) : "h"(a), "h"(b)); return y; } \
  RS_INLINE u32 rs_f16_##op(u32 a, u32 b) { u32 y; asm(#op ".rn.f16x2 %0, %1, %2;" : "=r"(y) : "r"(a), "r"(b)); return y; }
RS_F16(add) RS_F16(sub) RS_F16(mul)
RS_PTX_FMA(rs_f16_fma, u16, "f16", "h")
RS_PTX_FMA(rs_f16_fma, u32, "f16x2", "r")
#else
RS_HALF_BY_F32(rs_f16, rs_f16_widen, rs_f16_narrow)
#endif

//> rs_bf16_add rs_bf16_sub rs_bf16_mul rs_bf16_fma
// Ampere has only the fused form. The constants are pairs of 1, -1 and -0.
#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 800
RS_PTX_FMA(rs_bf16_fma, u16, "bf16", "h")
RS_PTX_FMA(rs_bf16_fma, u32, "bf16x2", "r")
template <class T> RS_INLINE T rs_bf16_add(T a, T b) { return rs_bf16_fma(a, (T)0x3f803f80u, b); }
template <class T> RS_INLINE T rs_bf16_sub(T a, T b) { return rs_bf16_fma(b, (T)0xbf80bf80u, a); }
template <class T> RS_INLINE T rs_bf16_mul(T a, T b) { return rs_bf16_fma(a, b, (T)0x80008000u); }
#else
RS_HALF_BY_F32(rs_bf16, rs_bf16_widen, rs_bf16_narrow)
#endif
