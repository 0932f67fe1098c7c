// Approximations and streaming, for which the runtime's prelude uses each vendor's instructions.

namespace __emulator {
inline float flushed(float x) { return __builtin_fabsf(x) < 0x1p-126f ? x * 0 : x; }
}  // namespace __emulator

inline float rs_fast_exp2(float x) { return __emulator::flushed(__builtin_exp2f(x)); }
inline float rs_fast_log2(float x) { return __builtin_log2f(__emulator::flushed(x)); }
inline float rs_fast_recip(float x) { return __emulator::flushed(1 / __emulator::flushed(x)); }

inline bool rs_can_stream(void*) { return true; }

template <class T>
T rs_stream_in(T* at) {
    return *at;
}

template <class T>
void rs_stream_out(T* at, T value) {
    *at = value;
}
