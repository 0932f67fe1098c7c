// How the values in a message reach the host. wire/ says what the words mean.

//> rs_Words rs_put rs_skip_unless_room
// Words past the room are only counted, so with no room an encoder measures its value.
struct rs_Words { u64* first; u64 room, at; };
RS_INLINE void rs_put(rs_Words& to, u64 ahead, u64 word) { if (to.at + ahead < to.room) to.first[to.at + ahead] = word; }
// Gives the index of the first element that is left to write.
RS_INLINE usize rs_skip_unless_room(rs_Words& to, usize len, u64 each) {
  if (to.at + len * each <= to.room) return 0;
  return to.at += len * each, len;
}

//> rs_pack
// An index that varies would move all of `panic` from registers to memory, so this takes a detour.
#define rs_pack(panic, count, encode, value) { \
    u64 words[count] = {}; \
    rs_Words to = {words, count, 0}; \
    encode(to, value); \
    _Pragma("unroll") for (int i = 0; i < count; ++i) panic.payload[i] = words[i]; \
  }

//> rs_print
// These mirror print.rs.
struct rs_PrintSink { u64 prints, words, most_prints, most_words; u64* log; };
// Makes room for a record's header, and for the words that `to` has counted.
RS_INLINE bool rs_start_print(rs_FaultSink* faults, rs_Words& to) {
  rs_PrintSink* sink = (rs_PrintSink*)(faults + 1);
  if (rs_fetch_add(&sink->prints, (u64)1) >= sink->most_prints) return false;
  u64 start = rs_fetch_add(&sink->words, 4 + to.at) + 4;
  if (start + to.at > sink->most_words) return false;
  to = rs_Words{sink->log + start, to.at, 0};
  return true;
}
// The host reads the log while the kernel runs, so a record's first word is written last.
RS_INLINE void rs_end_print(rs_Words& to, u64 kernel, u32 number) {
  u64* header = to.first - 4;
  u64 x = (u64)rs_block_x * rs_block_dim_x + rs_thread_x;
  u64 y = (u64)rs_block_y * rs_block_dim_y + rs_thread_y;
  u64 z = (u64)rs_block_z * rs_block_dim_z + rs_thread_z;
  header[1] = kernel, header[2] = x, header[3] = z << 32 | y;
  rs_fence_system();
  *(volatile u64*)header = to.room << 32 | number;
}
#define rs_print(panic, number, encode, value) { \
    rs_Words to = {}; \
    encode(to, value); \
    if (rs_start_print(panic.launch.sink, to)) encode(to, value), rs_end_print(to, panic.launch.kernel, number); \
  }
