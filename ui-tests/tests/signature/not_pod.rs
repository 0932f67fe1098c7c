use kernel_runtime::Pod;

#[derive(Clone, Copy, Pod)]
struct Unordered(u32, u32);

#[derive(Clone, Copy, Pod)]
#[repr(C)]
struct Padded(u8, u32);

#[derive(Clone, Copy, Pod)]
#[repr(C, align(8))]
struct Aligned(u32);

#[derive(Clone, Copy, Pod)]
#[repr(C)]
struct Flagged(u8, bool);

#[derive(Clone, Copy, Pod)]
#[repr(C)]
struct Mixed<T>(T, u32);

#[derive(Clone, Copy, Pod)]
#[repr(u8)]
enum Choice {
    Only,
}

fn main() {}
