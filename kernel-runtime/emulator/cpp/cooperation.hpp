// How threads wait for each other. Both vendors' built-ins are written with these.

namespace __emulator {

typedef unsigned long long Lanes;

// What a read of unwritten shared memory, or from an absent lane, gives.
constexpr unsigned long long POISON = 0xA5A5A5A5A5A5A5A5;

// Reports a mistake of the running thread and ends the process.
[[noreturn]] void fail(const char* what);

struct Votes {
    unsigned present, ayes;
};

// Waits for every thread of the block that has not returned.
Votes barrier(bool vote);

// The lanes that met and their words. It lasts until the caller next waits.
struct Meeting {
    Lanes present;
    const unsigned long long* words;

    unsigned long long word(unsigned lane) const { return present >> lane & 1 ? words[lane] : POISON; }

    Lanes ballot() const {
        Lanes ayes = 0;
        for (Lanes rest = present; rest; rest &= rest - 1)
            if (words[__builtin_ctzll(rest)]) ayes |= rest & -rest;
        return ayes;
    }
};

unsigned lane();

// NVIDIA's way: waits until each lane of `mask` has returned, or has come with the same mask and
// the same `operation`, from anywhere in the program.
Meeting meet(Lanes mask, const char* operation, unsigned long long word);

// AMD's way: meets the lanes that are at the same place. Those earliest in the source go first.
Meeting meet_in_lockstep(unsigned long long word);

// Follows each atomic operation. Other threads get a turn after a few that change nothing.
void after_atomic(bool changed);

template <class T>
unsigned long long to_word(T value) {
    unsigned long long word = 0;
    __builtin_memcpy(&word, &value, sizeof value);
    return word;
}

template <class T>
T from_word(unsigned long long word) {
    T value;
    __builtin_memcpy(&value, &word, sizeof value);
    return value;
}

// Only one thread runs at a time, so plain accesses are atomic.
template <class T, class Change>
T atomically(T* at, Change change) {
    T old = *at, changed = *at = change(old);
    after_atomic(to_word(old) != to_word(changed));
    return old;
}

template <class T>
T atomic_load(const T* at) {
    T value = *at;
    after_atomic(false);
    return value;
}

template <class T>
T wrapping_add(T a, T b) {
    if constexpr (T(0.5) != 0) return a + b;
    else return T((unsigned long long)a + (unsigned long long)b);
}

}  // namespace __emulator

// The runtime's prelude reads this from a register or the dispatch packet.
inline unsigned emulator_dynamic_shared_bytes() { return __emulator::thread.shape.shared_bytes; }
