constexpr int THREADS = 256;
constexpr float SOFTENING = 0.01f;

extern "C" __global__ void nbody(const float4* __restrict__ bodies, float4* __restrict__ pulls, int n) {
    __shared__ float4 tile[THREADS];
    int me = threadIdx.x, i = blockIdx.x * THREADS + me;
    float4 none = {}, own = i < n ? bodies[i] : none, pull = none;
    for (int first = 0; first < n; first += THREADS) {
        tile[me] = first + me < n ? bodies[first + me] : none;
        __syncthreads();
        for (int j = 0; j < THREADS; j++) {
            float4 other = tile[j];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float nearness = rsqrtf(SOFTENING + dx * dx + dy * dy + dz * dz);
            float strength = other.w * nearness * nearness * nearness;
            pull.x += dx * strength, pull.y += dy * strength, pull.z += dz * strength;
        }
        __syncthreads();
    }
    if (i < n) pulls[i] = pull;
}
