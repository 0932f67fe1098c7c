extern "C" __global__ void stencil(int rows, int columns, const float* __restrict__ old, float* __restrict__ next) {
    int y = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
    if (y > 0 && y + 1 < rows && x > 0 && x + 1 < columns) {
        int at = y * columns + x;
        float around = old[at - columns] + old[at + columns] + old[at - 1] + old[at + 1];
        next[at] = 0.6f * old[at] + 0.1f * around;
    }
}
