// Rust's types, and the way that a panic reaches the host. The same for every vendor.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64, usize;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64, isize;
typedef float f32;
typedef double f64;

//> i128 u128
typedef __int128 i128;
typedef unsigned __int128 u128;
template <> struct rs_Unsigned<i128> { typedef u128 type; };
template <> struct rs_Unsigned<u128> { typedef u128 type; };

//> Unit
struct Unit {};

//> Slice
template <class T> struct Slice { T* ptr; usize len; };

//> Array
template <class T, usize N> struct Array { T at[N ? N : 1]; };

//> rs_offset_of
// NVRTC's front end has a built-in of its own.
#ifdef __CUDACC_VER_MAJOR__
#define rs_offset_of(T, member) __INTADDR__(&((T*)0)->member)
#else
#define rs_offset_of __builtin_offsetof
#endif

//> rs_bit_cast
// NVRTC 12.0 lacks the built-in. So a type with a comma in it must go through `rs_transmute`.
#if __has_builtin(__builtin_bit_cast)
#define rs_bit_cast __builtin_bit_cast
#else
template <class To, class From> RS_INLINE To rs_copy_bits(From from) { To to; memcpy(&to, &from, sizeof to); return to; }
#define rs_bit_cast(To, ...) rs_copy_bits<To>(__VA_ARGS__)
#endif

//> rs_transmute
template <class To, class From> RS_INLINE To rs_transmute(From from) { return rs_bit_cast(To, from); }

//> rs_Launch rs_FaultSink rs_FaultRecord
// These mirror fault.rs.
struct rs_FaultRecord { u64 kernel, is_taken; u32 site, block[3], thread[3]; u64 payload[32]; };
struct rs_FaultSink { u32 claimed, stopping; rs_FaultRecord* record; };
struct rs_Launch { rs_FaultSink* sink; u64 suspects, kernel; };

//> rs_Panic rs_report
// A thread's panic, on its way up through the calls. `site` is zero while all is well, and all
// ones if the thread leaves because another has panicked.
template <int N> struct rs_Panic { u32 site; u64 payload[N]; rs_Launch launch; };
// Nearly every kernel has this, and as a macro it compiles faster. It needs no fence, since the
// host reads a record only once its kernel has ended.
#define rs_report(launch, panic) \
  if (panic.site != ~0u && !rs_exchange(&launch.sink->claimed, 1)) { \
    rs_FaultRecord* record = launch.sink->record; \
    record->kernel = launch.kernel, record->is_taken = 1, record->site = panic.site; \
    record->block[0] = rs_block_x, record->block[1] = rs_block_y, record->block[2] = rs_block_z; \
    record->thread[0] = rs_thread_x, record->thread[1] = rs_thread_y, record->thread[2] = rs_thread_z; \
    struct Words { decltype(panic.payload) all; }; \
    *(Words*)record->payload = *(Words*)panic.payload; \
  }

//> rs_unset
// The result of a call that panicked, which nothing reads. Were it zero, NVRTC would merge it with
// the real one, and forget a slice's length and which memory it points to.
template <class T> RS_INLINE T rs_unset() { T value; return value; }
