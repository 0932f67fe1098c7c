// Reads and writes through raw pointers. The same for every vendor.

//> rs_read_unaligned
template <class T> RS_INLINE T rs_read_unaligned(T* source) {
  T value;
  for (usize i = 0; i < sizeof(T); ++i) ((u8*)&value)[i] = ((u8*)source)[i];
  return value;
}

//> rs_write_unaligned
template <class T, class V> RS_INLINE void rs_write_unaligned(T* target, V given) {
  T value = given;
  for (usize i = 0; i < sizeof(T); ++i) ((u8*)target)[i] = ((u8*)&value)[i];
}

//> rs_VolatileWords
// C++ cannot copy a volatile struct, so a T goes as words that are as wide as its alignment allows.
template <int N> struct rs_Word { typedef u64 type; };
template <> struct rs_Word<1> { typedef u8 type; };
template <> struct rs_Word<2> { typedef u16 type; };
template <> struct rs_Word<4> { typedef u32 type; };
template <class T> struct rs_VolatileWords {
  typedef typename rs_Word<alignof(T)>::type Word;
  static constexpr usize count = sizeof(T) / sizeof(Word);
  Word at[count];
};

//> rs_read_volatile
template <class T> RS_INLINE T rs_read_volatile(T* source) {
  rs_VolatileWords<T> words;
  for (usize i = 0; i < words.count; ++i) words.at[i] = ((volatile typename rs_VolatileWords<T>::Word*)source)[i];
  return rs_bit_cast(T, words);
}

//> rs_write_volatile
template <class T, class V> RS_INLINE void rs_write_volatile(T* target, V value) {
  rs_VolatileWords<T> words = rs_bit_cast(rs_VolatileWords<T>, (T)value);
  for (usize i = 0; i < words.count; ++i) ((volatile typename rs_VolatileWords<T>::Word*)target)[i] = words.at[i];
}

//> rs_Aligned
// A whole element then takes one load. `__builtin_assume_aligned` would cost NVRTC the read-only cache.
template <class T, int N> struct alignas(N) rs_Aligned { T value; };
