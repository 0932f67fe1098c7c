// What NVRTC offers to a source that includes no header.

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __device__
#define __host__
#define __global__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((condition) ? void() : __builtin_unreachable())

typedef unsigned long size_t;
typedef __emulator::Extent uint3, dim3;
struct alignas(8) float2 { float x, y; };
struct alignas(16) float4 { float x, y, z, w; };

static const uint3& threadIdx = __emulator::thread.index;
static const uint3& blockIdx = __emulator::thread.block;
static const dim3& blockDim = __emulator::thread.shape.block;
static const dim3& gridDim = __emulator::thread.shape.grid;
static const int warpSize = 32;

#define __EMULATOR_1(name, T, f, _) T name##f(T) noexcept;
#define __EMULATOR_2(name, T, f, _) T name##f(T, T) noexcept;
extern "C" {
__EMULATOR_BOTH_WIDTHS(__EMULATOR_UNARY, __EMULATOR_1)
__EMULATOR_BOTH_WIDTHS(__EMULATOR_BINARY, __EMULATOR_2)
float fmaf(float, float, float) noexcept;
double fma(double, double, double) noexcept;
void sincosf(float, float*, float*) noexcept;
void sincos(double, double*, double*) noexcept;
float ldexpf(float, int) noexcept;
double ldexp(double, int) noexcept;
void* memcpy(void*, const void*, size_t) noexcept;
void* memset(void*, int, size_t) noexcept;
int printf(const char*, ...);
}

#define __EMULATOR_SPECIAL(name)                                           \
    inline float name##f(float x) { return __emulator::special::name(x); } \
    inline double name(double x) { return __emulator::special::name(x); }
__EMULATOR_SPECIAL(cospi)
__EMULATOR_SPECIAL(erfinv)
__EMULATOR_SPECIAL(normcdf)
__EMULATOR_SPECIAL(normcdfinv)
__EMULATOR_SPECIAL(rsqrt)
__EMULATOR_SPECIAL(sinpi)

inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline unsigned __brev(unsigned x) { return __emulator::reverse_bits(x, 32); }
inline unsigned long long __brevll(unsigned long long x) { return __emulator::reverse_bits(x, 64); }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
    return ((unsigned long long)high << 32 | low) << (by & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
    return ((unsigned long long)high << 32 | low) >> (by & 31);
}
inline int __mulhi(int x, int y) { return (long long)x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return (unsigned __int128)x * y >> 64;
}

inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

[[noreturn]] inline void __trap() { __builtin_trap(); }

// The host's compiler has these, and NVRTC does not.
#pragma GCC poison __builtin_add_overflow __builtin_sub_overflow __builtin_mul_overflow
#pragma GCC poison __builtin_clz __builtin_clzll __builtin_ctz __builtin_ctzll _Float16
