// The counterparts of the kernels in kernels.rs, barriers.rs and ../kernels.rs, with no bounds checks.
#pragma OPENCL FP_CONTRACT OFF

#define BLOCK 256
#define TILE 16
#define PARAMETERS int n, global const float* restrict a, global const float* restrict b, global float* restrict out

kernel void saxpy(PARAMETERS) {
    int i = get_global_id(0);
    if (i < n) out[i] += 0.5f * a[i];
}

kernel void mandelbrot(PARAMETERS) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= n || row >= n) return;
    float re = 3.0f * column / n - 2.0f, im = 3.0f * row / n - 1.5f, x = 0, y = 0;
    uint step = 0;
    for (; step < 256 && x * x + y * y <= 4.0f; step++) {
        float next_x = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next_x;
    }
    ((global uint*)out)[row * n + column] = step;
}

kernel void mandelbrot_by_helper(PARAMETERS) {
    mandelbrot(n, a, b, out);
}

kernel void tree_sum(PARAMETERS) {
    local float partial[BLOCK];
    int me = get_local_id(0), i = get_global_id(0);
    partial[me] = i < n ? a[i] : 0;
    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < stride) partial[me] += partial[me + stride];
    }
    if (me == 0) out[get_group_id(0)] = partial[0];
}

kernel void tiled_matmul(PARAMETERS) {
    local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n) out[row * n + column] = sum;
}

kernel void transpose(PARAMETERS) {
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    if (top + y < n && left + x < n) tile[y][x] = a[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + y < n && top + x < n) out[(left + y) * n + top + x] = tile[x][y];
}

kernel void block_scan(PARAMETERS) {
    local float sums[BLOCK];
    int me = get_local_id(0), i = get_global_id(0);
    sums[me] = i < n ? a[i] : 0;
    for (int distance = 1; distance < BLOCK; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float earlier = me >= distance ? sums[me - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[me] += earlier;
    }
    if (i < n) out[i] = sums[me];
}

kernel void bitonic_sort(PARAMETERS) {
    local float keys[BLOCK];
    int me = get_local_id(0), i = get_global_id(0);
    keys[me] = i < n ? a[i] : INFINITY;
    for (int run = 2; run <= BLOCK; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            int other = me ^ gap;
            if (other > me && (keys[me] > keys[other]) == ((me & run) == 0)) {
                float own = keys[me];
                keys[me] = keys[other];
                keys[other] = own;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) out[i] = keys[me];
}

kernel void attraction(PARAMETERS) {
    local float places[BLOCK], masses[BLOCK];
    int me = get_local_id(0), i = get_global_id(0);
    float own = i < n ? a[i] : 0, force = 0;
    for (int start = 0; start < n; start += BLOCK) {
        places[me] = start + me < n ? a[start + me] : 0;
        masses[me] = start + me < n ? b[start + me] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < BLOCK; k++) {
            float distance = places[k] - own, square = distance * distance + 0.01f;
            force += masses[k] * distance / (square * sqrt(square));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) out[i] = force;
}

kernel void stencil(PARAMETERS) {
    int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[at] = 0.25f * (a[at - 1] + a[at + 1] + a[at - n] + a[at + n]);
}
