// The instructions of tensor cores, with stand-ins for the emulator, which cannot run PTX.

typedef unsigned short Half;
#define DEVICE static __device__ __forceinline__

#ifdef __CUDACC_VER_MAJOR__
DEVICE void copy_async(Half* to, const Half* from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)), "l"(from) : "memory");
}
DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int PENDING> DEVICE void wait_for_copies() { asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory"); }

#define LDMATRIX(form)                                                                        \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];"   \
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])             \
                 : "r"((unsigned)__cvta_generic_to_shared(line)) : "memory")
template <bool FLIPS> DEVICE void load_tile(unsigned* words, const Half* line) {
    if (FLIPS) LDMATRIX(".trans");
    else LDMATRIX("");
}

DEVICE void multiply(float* sums, const unsigned* a, const unsigned* b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
#else
DEVICE void copy_async(Half* to, const Half* from) { memcpy(to, from, 16); }
DEVICE void commit_copies() {}
template <int PENDING> DEVICE void wait_for_copies() {}

template <bool FLIPS> DEVICE void load_tile(unsigned* words, const Half* line) {
    int across = threadIdx.x % 32 / 4, along = threadIdx.x % 4 * 2;
    auto element = [&](int matrix, int at) -> unsigned {
        auto row = (const Half*)__shfl_sync(~0u, (unsigned long long)line, 8 * matrix + (FLIPS ? at : across));
        return row[FLIPS ? across : at];
    };
    for (int matrix = 0; matrix < 4; matrix++) {
        words[matrix] = element(matrix, along);
        words[matrix] |= element(matrix, along + 1) << 16;
    }
}

DEVICE void multiply(float* sums, const unsigned* a, const unsigned* b) {
    __shared__ float all_a[8][16][16], all_b[8][8][16];
    int warp = threadIdx.x / 32, across = threadIdx.x % 32 / 4, along = threadIdx.x % 4 * 2;
    for (int at = 0; at < 8; at++) all_a[warp][across + at / 2 % 2 * 8][along + at % 2 + at / 4 * 8] = rs_f16_widen(a[at / 2] >> at % 2 * 16);
    for (int at = 0; at < 4; at++) all_b[warp][across][along + at % 2 + at / 2 * 8] = rs_f16_widen(b[at / 2] >> at % 2 * 16);
    __syncwarp();
    for (int at = 0; at < 64; at++) sums[at % 4] += all_a[warp][across + at % 4 / 2 * 8][at / 4] * all_b[warp][along + at % 2][at / 4];
    __syncwarp();
}
#endif

