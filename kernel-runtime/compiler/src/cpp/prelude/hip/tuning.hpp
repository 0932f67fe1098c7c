// Approximations, dot products and streaming on AMD.

//> rs_fast_exp2 rs_fast_log2 rs_fast_recip
#ifdef __AMDGPU__
#define rs_fast_exp2 __builtin_amdgcn_exp2f
#define rs_fast_log2 __builtin_amdgcn_logf
#define rs_fast_recip __builtin_amdgcn_rcpf
#endif

//> rs_dot4
#if defined(__AMDGPU__) && (__gfx906__ || __gfx908__ || __gfx90a__ || __gfx942__ || __gfx950__ || __gfx1030__)
RS_INLINE i32 rs_dot4(u32 a, u32 b, i32 sum) { return __builtin_amdgcn_sdot4(a, b, sum, false); }
RS_INLINE u32 rs_dot4(u32 a, u32 b, u32 sum) { return __builtin_amdgcn_udot4(a, b, sum, false); }
#elif defined(__AMDGPU__) && (__GFX11__ || __GFX12__)
RS_INLINE i32 rs_dot4(u32 a, u32 b, i32 sum) { return __builtin_amdgcn_sudot4(true, a, true, b, sum, false); }
RS_INLINE u32 rs_dot4(u32 a, u32 b, u32 sum) { return __builtin_amdgcn_udot4(a, b, sum, false); }
#else
RS_INLINE i32 rs_dot4(u32 a, u32 b, i32 sum) { return rs_dot4_by_bytes<i8>(a, b, sum); }
RS_INLINE u32 rs_dot4(u32 a, u32 b, u32 sum) { return rs_dot4_by_bytes<u8>(a, b, sum); }
#endif

//> rs_Wide
typedef u32 rs_Wide __attribute__((vector_size(16)));

//> rs_can_stream rs_stream_in rs_stream_out
#ifdef __AMDGPU__
#define rs_can_stream(at) true
#define rs_stream_in __builtin_nontemporal_load
#define rs_stream_out(at, value) __builtin_nontemporal_store(value, at)
#endif

//> __launch_bounds__
// AMD has no count of blocks to aim for.
#undef __launch_bounds__
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
