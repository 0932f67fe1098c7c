constexpr int BINS = 256;

extern "C" __global__ void histogram(const unsigned* __restrict__ words, unsigned* counts, int n) {
    __shared__ unsigned bins[BINS];
    int me = threadIdx.x;
    bins[me] = 0;
    __syncthreads();
    for (int i = blockIdx.x * BINS + me; i < n; i += gridDim.x * BINS) {
        unsigned word = words[i];
        for (int byte = 0; byte < 4; byte++) atomicAdd(&bins[word >> 8 * byte & 255], 1u);
    }
    __syncthreads();
    atomicAdd(&counts[me], bins[me]);
}
