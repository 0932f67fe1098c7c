// What warp operations share on every vendor.

//> rs_lanes_around
RS_INLINE u64 rs_lanes_around(u32 lane, u32 width) {
  return (rs_Lanes)((rs_Lanes)~0ull >> (rs_warp_size - width) << (lane & -width));
}

//> rs_last_lane
RS_INLINE u32 rs_last_lane(u64 lanes) {
  return rs_warp_size == 32 ? 31 - rs_leading_zeros_32((u32)lanes) : 63 - rs_leading_zeros_64(lanes);
}

//> rs_shuffle
// The choice is made on the words, so that those of an absent lane never become a T. It must stay
// outside the loop, which NVRTC would otherwise copy into two branches, each with half of the warp.
template <class T> RS_INLINE T rs_shuffle(u64 lanes, T value, u32 route, u32 step, u32 source, bool is_wanted) {
  u32 words[(sizeof(T) + 3) / 4] = {};
  rs_copy_bytes(words, &value, sizeof(T));
#pragma unroll
  for (u32& word : words) word = rs_shuffle_word(lanes, word, route, step, source);
  if (is_wanted) rs_copy_bytes(&value, words, sizeof(T));
  return value;
}
