// What atomics share on every vendor.

//> rs_Bits rs_bits
template <int N> struct rs_BitsOfSize { typedef u32 type; };
template <> struct rs_BitsOfSize<8> { typedef u64 type; };
template <class T> using rs_Bits = typename rs_BitsOfSize<sizeof(T)>::type;
template <class T> RS_INLINE rs_Bits<T> rs_bits(T value) { return rs_bit_cast(rs_Bits<T>, value); }

//> rs_swap
template <class T> RS_INLINE T rs_swap(T* at, T value) {
  return rs_bit_cast(T, rs_swap_bits((rs_Bits<T>*)at, rs_bits(value)));
}

//> rs_compare_and_swap
template <class T> RS_INLINE T rs_compare_and_swap(T* at, T expected, T value) {
  return rs_bit_cast(T, rs_compare_and_swap_bits((rs_Bits<T>*)at, rs_bits(expected), rs_bits(value)));
}

//> rs_change
// It writes nothing if nothing would change, so a minimum soon costs only a load.
template <class T, class F> RS_INLINE T rs_change(T* at, F change) {
  for (T old = rs_load_relaxed(at);;) {
    T changed = change(old);
    if (rs_bits(changed) == rs_bits(old)) return old;
    T found = rs_compare_and_swap(at, old, changed);
    if (rs_bits(found) == rs_bits(old)) return old;
    old = found;
  }
}

//> rs_fetch_sub
template <class T> RS_INLINE T rs_fetch_sub(T* at, T value) {
  if constexpr ((T)0.5 != 0) return rs_fetch_add(at, -value);
  else return rs_fetch_add(at, (T)(0 - rs_bits(value)));
}

//> rs_fetch_min
template <class T> RS_INLINE T rs_fetch_min(T* at, T value) {
  if constexpr ((T)0.5 != 0) return rs_change(at, [=](T old) { return rs_fmin(old, value); });
  else return rs_integer_min(at, value);
}

//> rs_fetch_max
template <class T> RS_INLINE T rs_fetch_max(T* at, T value) {
  if constexpr ((T)0.5 != 0) return rs_change(at, [=](T old) { return rs_fmax(old, value); });
  else return rs_integer_max(at, value);
}

//> rs_stop_others rs_is_spoiled rs_must_stop
// A panic is reported only when its thread ends, which on AMD waits for the rest of the wave.
#define rs_stop_others(panic) rs_store_relaxed(&panic.launch.sink->stopping, 1u)
// Whether a launch that wrote this one's atomics has panicked. All of those have ended.
RS_INLINE bool rs_is_spoiled(rs_Launch launch) {
  char* sink = (char*)launch.sink;
  _Pragma("unroll 1") for (u64 left = launch.suspects; left != 0; left >>= 1) {
    sink -= 56;
    if ((left & 1) && ((rs_FaultSink*)sink)->claimed) return true;
  }
  return false;
}
// Sets the thread's site. `given_up` is zero in a loop that cannot wait for ever.
#define rs_must_stop(panic, turns, given_up) (++turns % 1024 == 0 && (panic.site = \
  rs_load_relaxed(&panic.launch.sink->stopping) | rs_load_relaxed(&panic.launch.sink->claimed) ? ~0u \
  : given_up != 0 && turns == 1024 && rs_is_spoiled(panic.launch) ? given_up : 0u))
