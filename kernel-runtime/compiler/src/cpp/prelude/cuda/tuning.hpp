// Approximations, dot products and streaming on NVIDIA.

//> rs_fast_exp2 rs_fast_log2 rs_fast_recip
#ifdef __CUDACC_VER_MAJOR__
#define RS_APPROXIMATE(name, op) \
  RS_INLINE f32 name(f32 x) { f32 y; asm(op ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); return y; }
RS_APPROXIMATE(rs_fast_exp2, "ex2")
RS_APPROXIMATE(rs_fast_log2, "lg2")
RS_APPROXIMATE(rs_fast_recip, "rcp")
#endif

//> rs_dot4
#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 610
RS_INLINE i32 rs_dot4(u32 a, u32 b, i32 sum) { asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); return sum; }
RS_INLINE u32 rs_dot4(u32 a, u32 b, u32 sum) { asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); return sum; }
#else
RS_INLINE i32 rs_dot4(u32 a, u32 b, i32 sum) { return rs_dot4_by_bytes<i8>(a, b, sum); }
RS_INLINE u32 rs_dot4(u32 a, u32 b, u32 sum) { return rs_dot4_by_bytes<u8>(a, b, sum); }
#endif

//> rs_Wide
struct alignas(16) rs_Wide { u32 x, y, z, w; };

//> rs_can_stream rs_stream_in rs_stream_out
// A slice may also lie in shared or local memory. The compiler nearly always knows which.
#ifdef __CUDACC_VER_MAJOR__
#define rs_can_stream __isGlobal
#define RS_GLOBAL(at) "l"(__cvta_generic_to_global(at))
#define RS_STREAM(T, Register, type, kind) \
  RS_INLINE T rs_stream_in(T* at) { \
    Register x; \
    asm volatile("ld.global.cs." type " %0, [%1];" : "=" kind(x) : RS_GLOBAL(at) : "memory"); \
    return x; \
  } \
  RS_INLINE void rs_stream_out(T* at, T x) { \
    asm volatile("st.global.cs." type " [%0], %1;" :: RS_GLOBAL(at), kind((Register)x) : "memory"); \
  }
RS_STREAM(u8, u16, "u8", "h")
RS_STREAM(u16, u16, "u16", "h")
RS_STREAM(u32, u32, "u32", "r")
RS_STREAM(u64, u64, "u64", "l")
RS_INLINE rs_Wide rs_stream_in(rs_Wide* at) {
  rs_Wide v;
  asm volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : RS_GLOBAL(at) : "memory");
  return v;
}
RS_INLINE void rs_stream_out(rs_Wide* at, rs_Wide v) {
  asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" :: RS_GLOBAL(at), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory");
}
#endif
