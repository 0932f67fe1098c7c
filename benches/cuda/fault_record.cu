// Many threads fail at once. One wins a flag in device memory, and writes to mapped host memory.

struct Record {
    unsigned long long sequence, thread, payload[32], ready;
};

struct Sink {
    unsigned long long claimed, winners;
};

extern "C" __global__ void fail(Sink* sink, volatile Record* record, unsigned long long sequence,
                                unsigned first_to_fail, unsigned* passes) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread < first_to_fail) {
        passes[thread]++;
        return;
    }
    if (atomicCAS(&sink->claimed, 0ull, 1ull) != 0) return;
    atomicAdd(&sink->winners, 1ull);
    record->sequence = sequence;
    record->thread = thread;
    for (unsigned word = 0; word < 32; word++) record->payload[word] = thread * 32ull + word;
    __threadfence_system();
    record->ready = 1;
}
