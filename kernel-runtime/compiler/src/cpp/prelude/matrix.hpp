// Matrix fragments: PTX where there are tensor cores. Elsewhere the Rust side does the work.

//> rs_store_pair
struct alignas(8) rs_SumPair { f32 first, second; };
RS_INLINE void rs_store_pair(f32* to, f32 first, f32 second) { *(rs_SumPair*)to = rs_SumPair{first, second}; }

//> rs_copy_vector
RS_INLINE void rs_copy_vector(void* to, const void* from) {
  rs_copy_bytes(__builtin_assume_aligned(to, 16), __builtin_assume_aligned(from, 16), 16);
}

//> rs_low_address
// NVRTC knows the alignment of shared memory only by its own kind of address.
#if rs_has_tensor_cores
RS_INLINE usize rs_low_address(const void* at) { return __isShared(at) ? __cvta_generic_to_shared(at) : (usize)at; }
#else
#define rs_low_address(at) ((usize)(at))
#endif

//> rs_loads_tiles_from rs_load_tile
#if rs_has_tensor_cores
#define rs_loads_tiles_from(pointer) ((bool)__isShared(pointer))
#define RS_LDMATRIX(form) \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];" \
    : "=r"(words.at[0]), "=r"(words.at[1]), "=r"(words.at[2]), "=r"(words.at[3]) \
    : "r"((u32)__cvta_generic_to_shared(line)) : "memory")
template <class Words> RS_INLINE Words rs_load_tile(const void* line, bool flips) {
  Words words;
  if (flips) RS_LDMATRIX(".trans");
  else RS_LDMATRIX("");
  return words;
}
#else
#define rs_loads_tiles_from(pointer) false
template <class Words> RS_INLINE Words rs_load_tile(const void*, bool) { __builtin_unreachable(); }
#endif

//> rs_multiply_tiles
#if rs_has_tensor_cores
#define RS_MMA(type, c, b) \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 " \
    "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
    : "+f"(sums.at[c]), "+f"(sums.at[c + 1]), "+f"(sums.at[c + 2]), "+f"(sums.at[c + 3]) \
    : "r"(left.at[0]), "r"(left.at[1]), "r"(left.at[2]), "r"(left.at[3]), "r"(right.at[b]), "r"(right.at[b + 1]))
template <class Sums, class Words> RS_INLINE Sums rs_multiply_tiles(Sums sums, Words left, Words right, bool is_bf16) {
  if (is_bf16) { RS_MMA("bf16", 0, 0); RS_MMA("bf16", 4, 2); }
  else { RS_MMA("f16", 0, 0); RS_MMA("f16", 4, 2); }
  return sums;
}
#else
template <class Sums, class Words> RS_INLINE Sums rs_multiply_tiles(Sums, Words, Words, bool) { __builtin_unreachable(); }
#endif

//> rs_copy_async rs_commit_copies rs_wait_for_copies
#if rs_has_tensor_cores
RS_INLINE void rs_copy_async(void* to, const void* from) {
  if (!__isShared(to) || !__isGlobal(from)) return rs_copy_vector(to, from);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
    :: "r"((u32)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from)) : "memory");
}
RS_INLINE void rs_commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <usize N> RS_INLINE void rs_wait_for_copies(Array<u8, N>) {
  asm volatile("cp.async.wait_group %0;" :: "n"((int)N) : "memory");
}
#else
#define rs_copy_async rs_copy_vector
RS_INLINE void rs_commit_copies() {}
template <usize N> RS_INLINE void rs_wait_for_copies(Array<u8, N>) {}
#endif

//> rs_has_tensor_cores
// `mma.sync` of this shape and `cp.async` both came with sm_80.
#if defined(__CUDACC_VER_MAJOR__) && __CUDA_ARCH__ >= 800
#define rs_has_tensor_cores true
#else
#define rs_has_tensor_cores false
#endif
