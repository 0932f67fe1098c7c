extern "C" __global__ void mandelbrot(int side, unsigned* steps) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= side || row >= side) return;
    float re = 3.0f * column / side - 2.0f, im = 3.0f * row / side - 1.5f;
    float x = 0, y = 0;
    unsigned step = 0;
    while (step < 256 && x * x + y * y <= 4.0f) {
        float next_x = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next_x;
        step++;
    }
    steps[row * side + column] = step;
}
