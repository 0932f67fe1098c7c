// Shared memory, and what a block's threads do with it. The same for every vendor.

//> rs_shared_array
template <class S> RS_INLINE S rs_shared_array(usize offset, usize bytes) {
  return S{(decltype(S::ptr))(rs_shared + offset), bytes / sizeof(*S{}.ptr)};
}

//> rs_shared_rest
template <class S> RS_INLINE S rs_shared_rest(u32 offset) { return rs_shared_array<S>(offset, rs_shared_bytes() - offset); }

//> rs_sync_add
// A barrier that sums `amount`. Any thread may have left, so each that is here clears the tally.
RS_INLINE u32 rs_sync_add(u32 amount, usize offset) {
  u32* tally = (u32*)(rs_shared + offset);
  *tally = 0;
  rs_sync_threads();
  if (amount) rs_add_in_block(tally, amount);
  rs_sync_threads();
  const u32 sum = *tally;
  rs_sync_threads();
  return sum;
}

//> rs_write_slot rs_read_slot
// Rust gives no bytes to a type that holds no data, where C++ would.
template <class T> RS_INLINE void rs_write_slot(usize offset, usize bytes, usize slot, T value) {
  if (bytes) ((T*)(rs_shared + offset))[slot] = value;
}
template <class T> RS_INLINE T rs_read_slot(usize offset, usize bytes, usize slot, T stand_in) {
  return bytes ? ((T*)(rs_shared + offset))[slot] : stand_in;
}
