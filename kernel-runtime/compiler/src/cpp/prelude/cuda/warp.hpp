// Warps on NVIDIA. An operation waits for the lanes in its mask that have not exited.

//> rs_warp_size rs_Lanes
#define rs_warp_size 32u
typedef u32 rs_Lanes;

//> rs_lane
#ifdef __CUDACC_VER_MAJOR__
RS_INLINE u32 rs_lane() { u32 lane; asm("mov.u32 %0, %%laneid;" : "=r"(lane)); return lane; }
#endif

//> rs_warp_sync
#define rs_warp_sync(lanes) __syncwarp((u32)(lanes))

//> rs_ballot
RS_INLINE u64 rs_ballot(u64 lanes, bool vote) { return __ballot_sync((u32)lanes, vote) & (u32)lanes; }

//> rs_lanes_at
// Since Volta, lanes in different places can meet. Before it, only those that run together do.
RS_INLINE u64 rs_lanes_at(u64 lanes, u32 place) {
#if __CUDA_ARCH__ >= 700
  return __match_any_sync((u32)lanes, place);
#else
  return rs_ballot(lanes, true);
#endif
}

//> rs_copy_bytes rs_shuffle_word
#define rs_copy_bytes memcpy
RS_INLINE u32 rs_shuffle_word(u64 lanes, u32 word, u32 route, u32 step, u32 source) {
  if (route == 1) return __shfl_xor_sync((u32)lanes, word, step);
  if (route == 2) return __shfl_up_sync((u32)lanes, word, step);
  return __shfl_sync((u32)lanes, word, source);
}

//> rs_reduces_in_hardware rs_reduce_in_hardware
template <class T> RS_INLINE bool rs_reduces_in_hardware(T) { return false; }
template <class T> RS_INLINE T rs_reduce_in_hardware(T value, u32) { return value; }
#if __CUDA_ARCH__ >= 800
#define RS_REDUX(T) \
  RS_INLINE bool rs_reduces_in_hardware(T) { return true; } \
  RS_INLINE T rs_reduce_in_hardware(T value, u32 operation) { \
    if (operation == 0) return __reduce_add_sync(~0u, value); \
    return operation == 1 ? __reduce_min_sync(~0u, value) : __reduce_max_sync(~0u, value); \
  }
RS_REDUX(u32)
RS_REDUX(i32)
#endif
