// What hipRTC offers under --hiprtc-no-builtin-header: Clang's built-ins and nothing else.
// A source declares the __ocml and __ockl functions itself, and support.cpp defines them.

#define __HIP__ 1
#define __HIPCC_RTC__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __AMDGCN__ 1

#define __EMULATOR_AXIS(axis)                                                                   \
    inline unsigned __builtin_amdgcn_workitem_id_##axis() {                                     \
        return __emulator::thread.index.axis;                                                   \
    }                                                                                           \
    inline unsigned __builtin_amdgcn_workgroup_id_##axis() {                                    \
        return __emulator::thread.block.axis;                                                   \
    }                                                                                           \
    inline unsigned short __builtin_amdgcn_workgroup_size_##axis() {                            \
        return __emulator::thread.shape.block.axis;                                             \
    }                                                                                           \
    /* In threads, not in blocks. */                                                            \
    inline unsigned __builtin_amdgcn_grid_size_##axis() {                                       \
        return __emulator::thread.shape.grid.axis * __emulator::thread.shape.block.axis;        \
    }
__EMULATOR_AXIS(x)
__EMULATOR_AXIS(y)
__EMULATOR_AXIS(z)

#ifndef __clang__
#define __builtin_assume(condition) ((condition) ? void() : __builtin_unreachable())
inline unsigned char __builtin_bitreverse8(unsigned char x) { return __emulator::reverse_bits(x, 8); }
inline unsigned short __builtin_bitreverse16(unsigned short x) {
    return __emulator::reverse_bits(x, 16);
}
inline unsigned __builtin_bitreverse32(unsigned x) { return __emulator::reverse_bits(x, 32); }
inline unsigned long __builtin_bitreverse64(unsigned long x) {
    return __emulator::reverse_bits(x, 64);
}
#endif
