// The functions that the runtime's prelude writes in PTX, which cannot run here.

inline unsigned rs_lane() { return __emulator::lane(); }

template <class T>
T rs_load_relaxed(T* at) {
    return __emulator::atomic_load(at);
}

template <class T>
void rs_store_relaxed(T* at, T value) {
    __emulator::atomically(at, [=](T) { return value; });
}
