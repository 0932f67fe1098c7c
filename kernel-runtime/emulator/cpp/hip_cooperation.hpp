// Clang's barriers, wave operations and atomics for AMD. No built-in ends a single thread.

#define __builtin_amdgcn_fence(order, ...) __atomic_thread_fence(order)

// Only the packet's `group_segment_size` is filled in, and it leaves `__shared__` variables out.
inline const void* __builtin_amdgcn_dispatch_ptr() {
    static unsigned packet[16];
    packet[7] = __emulator::thread.shape.shared_bytes;
    return packet;
}
inline unsigned __builtin_amdgcn_groupstaticsize() { return 0; }

inline void __builtin_amdgcn_s_barrier() { __emulator::barrier(true); }
inline void __builtin_amdgcn_s_sleep(int) { __emulator::after_atomic(false); }
inline void __builtin_amdgcn_wave_barrier() { __emulator::meet_in_lockstep(0); }
inline unsigned __builtin_amdgcn_wavefrontsize() { return __EMULATOR_WARP_SIZE; }

inline unsigned long __builtin_amdgcn_ballot_w64(bool vote) {
    return __emulator::meet_in_lockstep(vote).ballot();
}
#if __EMULATOR_WARP_SIZE == 32
inline unsigned __builtin_amdgcn_ballot_w32(bool vote) { return __builtin_amdgcn_ballot_w64(vote); }
#endif

// The source is a lane's number times four.
inline int __builtin_amdgcn_ds_bpermute(int source, int word) {
    return __emulator::meet_in_lockstep(word).word((unsigned)source / 4 % __EMULATOR_WARP_SIZE);
}

// These count the bits of a mask's low and high half that belong to earlier lanes.
inline unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned start) {
    return start + __builtin_popcountll(mask & ((1ull << __emulator::lane()) - 1));
}
inline unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned start) {
    return start + __builtin_popcountll(mask & ((1ull << __emulator::lane()) - 1) >> 32);
}

#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

template <class T>
T __hip_atomic_load(const T* at, int, int) {
    return __emulator::atomic_load(at);
}

#define __EMULATOR_ATOMIC(name, changed)                                   \
    template <class T, class X>                                            \
    T __hip_atomic_##name(T* at, X given, int, int) {                      \
        T x = given;                                                       \
        return __emulator::atomically(at, [=](T old) { return changed; }); \
    }
__EMULATOR_ATOMIC(exchange, x)
__EMULATOR_ATOMIC(fetch_add, __emulator::wrapping_add(old, x))
__EMULATOR_ATOMIC(fetch_and, old & x)
__EMULATOR_ATOMIC(fetch_or, old | x)
__EMULATOR_ATOMIC(fetch_xor, old ^ x)
__EMULATOR_ATOMIC(fetch_min, x < old ? x : old)
__EMULATOR_ATOMIC(fetch_max, x > old ? x : old)
#define __hip_atomic_store (void)__hip_atomic_exchange

template <class T, class X>
bool __hip_atomic_compare_exchange_strong(T* at, T* expected, X x, int, int, int) {
    T wanted = *expected;
    *expected = __emulator::atomically(at, [=](T old) { return old == wanted ? T(x) : old; });
    return *expected == wanted;
}
