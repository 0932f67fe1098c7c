// NVRTC's shared memory, barriers, warp operations and atomics.

#define __shared__ thread_local

namespace __emulator {
// What a read of PTX's `%dynamic_smem_size` is respelt as.
inline void read_shared_bytes(unsigned& bytes) { bytes = thread.shape.shared_bytes; }
}  // namespace __emulator

inline void __syncthreads() { __emulator::barrier(true); }
inline int __syncthreads_count(int vote) { return __emulator::barrier(vote).ayes; }
inline int __syncthreads_or(int vote) { return __emulator::barrier(vote).ayes != 0; }
inline int __syncthreads_and(int vote) { return __emulator::barrier(!vote).ayes == 0; }
inline void __barrier_sync(unsigned id) {
    if (id != 0) __emulator::fail("only barrier 0 is emulated");
    __syncthreads();
}

inline void __syncwarp(unsigned mask = ~0u) { __emulator::meet(mask, "sync", 0); }
inline unsigned __ballot_sync(unsigned mask, int vote) {
    return __emulator::meet(mask, "ballot", vote).ballot();
}
inline int __any_sync(unsigned mask, int vote) { return __emulator::meet(mask, "any", vote).ballot() != 0; }
inline int __all_sync(unsigned mask, int vote) { return __emulator::meet(mask, "all", !vote).ballot() == 0; }

inline unsigned __match_any_sync(unsigned mask, unsigned key) {
    __emulator::Meeting met = __emulator::meet(mask, "match", key);
    unsigned same = 0;
    for (unsigned lane = 0; lane < 32; lane++) same |= unsigned(met.word(lane) == key) << lane;
    return same;
}

// `source` counts from the start of the caller's `width` lanes. Past `end`, a lane reads itself.
#define __EMULATOR_SHUFFLE(T, name, Amount, source, end)                           \
    inline T name(unsigned mask, T value, Amount by, int width = 32) {             \
        int lane = __emulator::lane(), own = lane & (width - 1), at = source;      \
        int from = end ? lane : lane - own + at;                                   \
        auto met = __emulator::meet(mask, #name, __emulator::to_word(value));      \
        return __emulator::from_word<T>(met.word(from));                           \
    }
#define __EMULATOR_SHUFFLES(T)                                                     \
    __EMULATOR_SHUFFLE(T, __shfl_sync, int, by & (width - 1), false)               \
    __EMULATOR_SHUFFLE(T, __shfl_up_sync, unsigned, own - (by & 31), at < 0)       \
    __EMULATOR_SHUFFLE(T, __shfl_down_sync, unsigned, own + (by & 31), at >= width) \
    __EMULATOR_SHUFFLE(T, __shfl_xor_sync, int, (lane ^ (by & 31)) - (lane - own), at >= width)
__EMULATOR_SHUFFLES(int)
__EMULATOR_SHUFFLES(unsigned)
__EMULATOR_SHUFFLES(long long)
__EMULATOR_SHUFFLES(unsigned long long)
__EMULATOR_SHUFFLES(float)
__EMULATOR_SHUFFLES(double)

#if __CUDA_ARCH__ >= 800
#define __EMULATOR_REDUCE(T, name, combined)                                       \
    inline T __reduce_##name##_sync(unsigned mask, T a) {                          \
        auto met = __emulator::meet(mask, #name, a);                               \
        for (unsigned lane = 0; lane < 32; lane++) {                               \
            T b = met.word(lane);                                                  \
            if (met.present >> lane & 1 && lane != __emulator::lane()) a = combined; \
        }                                                                          \
        return a;                                                                  \
    }
#define __EMULATOR_REDUCTIONS(T)                                                   \
    __EMULATOR_REDUCE(T, add, __emulator::wrapping_add(a, b))                      \
    __EMULATOR_REDUCE(T, min, b < a ? b : a)                                       \
    __EMULATOR_REDUCE(T, max, b > a ? b : a)
__EMULATOR_REDUCTIONS(int)
__EMULATOR_REDUCTIONS(unsigned)
#endif

// Overloads and not templates, since CUDA has each for some types only.
#define __EMULATOR_ATOMIC(T, name, changed) \
    inline T name(T* at, T x) { return __emulator::atomically(at, [=](T old) { return changed; }); }
#define __EMULATOR_ORDERED_ATOMICS(T)                                              \
    __EMULATOR_ATOMIC(T, atomicMin, x < old ? x : old)                             \
    __EMULATOR_ATOMIC(T, atomicMax, x > old ? x : old)                             \
    __EMULATOR_ATOMIC(T, atomicAnd, old & x)                                       \
    __EMULATOR_ATOMIC(T, atomicOr, old | x)                                        \
    __EMULATOR_ATOMIC(T, atomicXor, old ^ x)
#define __EMULATOR_ATOMICS(T)                                                      \
    __EMULATOR_ORDERED_ATOMICS(T)                                                  \
    __EMULATOR_ATOMIC(T, atomicAdd, __emulator::wrapping_add(old, x))              \
    __EMULATOR_ATOMIC(T, atomicExch, x)                                            \
    inline T atomicCAS(T* at, T expected, T x) {                                   \
        return __emulator::atomically(at, [=](T old) { return old == expected ? x : old; }); \
    }
__EMULATOR_ATOMICS(int)
__EMULATOR_ATOMICS(unsigned)
__EMULATOR_ATOMICS(unsigned long long)
__EMULATOR_ORDERED_ATOMICS(long long)
__EMULATOR_ATOMIC(float, atomicExch, x)
__EMULATOR_ATOMIC(float, atomicAdd, old + x)
__EMULATOR_ATOMIC(double, atomicAdd, old + x)

inline void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __threadfence_system(); }
inline void __threadfence_block() { __threadfence_system(); }
inline void __nanosleep(unsigned) { __emulator::after_atomic(false); }
