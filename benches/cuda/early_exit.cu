// Some threads leave, and the rest go on to barriers or to shuffles and ballots.
// The host defines one of BARRIER and WARP, and one of the ways to leave below.

struct State {
    unsigned finished, departed, claimed, record[4];
};

// What a panicking thread does on its way out.
__device__ __forceinline__ void report(State* state, unsigned site) {
    atomicAdd(&state->departed, 1);
    if (atomicCAS(&state->claimed, 0, 1) != 0) return;
    volatile unsigned* record = state->record;
    record[0] = site, record[1] = blockIdx.x, record[2] = threadIdx.x;
    __threadfence_system();
    record[3] = 1;
}

__device__ __noinline__ void report_and_exit(State* state, unsigned site) {
    report(state, site);
    asm volatile("exit;");
}

#if defined(RETURN)
#define LEAVE(at) return
#elif defined(EXIT)
#define LEAVE(at) asm volatile("exit;")
#elif defined(CALL_THEN_EXIT)
#define LEAVE(at) report_and_exit(state, at)
#else  // TAIL_THEN_RETURN or TAIL_THEN_EXIT
#define LEAVE(at) do { site = at; goto tail; } while (false)
#endif

// A thread that waits at a barrier cannot time itself out. This one ends the whole grid.
__device__ void watch(const volatile State* state, unsigned stayers) {
    long long start = clock64();
    while (state->finished < stayers)
        if (clock64() - start > 2'000'000'000) __trap();
}

// Staggers the threads, so that a barrier or a ballot that does not wait gives a wrong answer.
__device__ __forceinline__ void dawdle(unsigned thread) {
    long long start = clock64();
    while (clock64() - start < thread * 37 % 11 * 200) {}
}

// Thread t leaves just before step leave_at[t]. Block 0 is the watchdog.
extern "C" __global__ void probe(const unsigned* leave_at, unsigned steps, unsigned stayers,
                                 State* state, unsigned* digests) {
    __shared__ unsigned posted[1024];
    const unsigned thread = threadIdx.x, mine = leave_at[thread];
    unsigned digest = 0, site = 0;
    if (blockIdx.x == 0) {
        if (thread == 0) watch(state, stayers);
        return;
    }
    for (unsigned step = 0; step < steps; step += 2) {
        if (mine == step) LEAVE(1);
        dawdle(thread + step);
        const unsigned value = 1000 * step + thread;
#if defined(BARRIER)
        posted[thread] = value;
        __syncthreads();
        for (unsigned other = 0; other < blockDim.x; other++)
            if (leave_at[other] > step) digest = digest * 31 + posted[other];
        if (mine == step + 1) LEAVE(2);
        __syncthreads();
#else
        const unsigned present = __ballot_sync(~0u, true);
        digest = digest * 31 + present;
        digest = digest * 31 + __shfl_sync(~0u, value, 31 - __clz(present));
        if (mine == step + 1) LEAVE(2);
        digest = digest * 31 + __ballot_sync(~0u, true);
#endif
    }
    digests[(blockIdx.x - 1) * blockDim.x + thread] = digest;
    atomicAdd(&state->finished, 1);
    return;
tail:
    report(state, site);
#if defined(TAIL_THEN_EXIT)
    asm volatile("exit;");
#endif
}
