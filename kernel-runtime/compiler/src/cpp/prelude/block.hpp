// Shared memory, and what a block's threads do with it. The same for every vendor.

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
