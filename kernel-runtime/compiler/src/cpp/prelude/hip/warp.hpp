// Waves on AMD. Their lanes run in lockstep, so an operation covers those that are active.

//> rs_warp_size rs_Lanes
#if defined(__GFX8__) || defined(__GFX9__)
#define rs_warp_size 64u
typedef u64 rs_Lanes;
#else
#define rs_warp_size 32u
typedef u32 rs_Lanes;
#endif

//> rs_lane
RS_INLINE u32 rs_lane() {
  u32 low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return rs_warp_size == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0u, low);
}

//> rs_warp_sync
RS_INLINE void rs_warp_sync(u64) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

//> rs_ballot
RS_INLINE u64 rs_ballot(u64 lanes, bool vote) {
#if rs_warp_size == 64
  return __builtin_amdgcn_ballot_w64(vote) & lanes;
#else
  return __builtin_amdgcn_ballot_w32(vote) & lanes;
#endif
}

//> rs_lanes_at
#define rs_lanes_at(lanes, place) rs_ballot(lanes, true)

//> rs_copy_bytes rs_shuffle_word
#define rs_copy_bytes __builtin_memcpy
RS_INLINE u32 rs_shuffle_word(u64, u32 word, u32, u32, u32 source) {
  return __builtin_amdgcn_ds_bpermute(source * 4, word);
}

//> rs_reduces_in_hardware rs_reduce_in_hardware
#define rs_reduces_in_hardware(value) false
#define rs_reduce_in_hardware(value, operation) value
