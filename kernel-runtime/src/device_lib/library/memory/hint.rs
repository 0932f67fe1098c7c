//! The functions of `core::hint`, and `convert::identity`.

use kernel_macros::gpu_library;

#[gpu_library]
#[stands_for(std::convert::identity::<T>)]
pub fn identity<T>(value: T) -> T {
    value
}

#[gpu_library]
#[stands_for(std::hint::black_box::<T>)]
pub fn black_box<T>(value: T) -> T {
    // SAFETY: it reads a local that is not used again.
    unsafe { std::ptr::read_volatile(&value) }
}

#[gpu_library]
#[stands_for(std::hint::spin_loop)]
pub fn spin_loop() {}

#[gpu_library]
#[stands_for(std::hint::cold_path)]
pub fn cold_path() {}

#[gpu_library]
#[stands_for(std::hint::select_unpredictable::<T>)]
pub fn select_unpredictable<T>(condition: bool, if_true: T, if_false: T) -> T {
    if condition { if_true } else { if_false }
}

#[gpu_library]
#[intrinsic(Unreachable)]
fn promise_unreachable();

#[gpu_library]
pub unsafe fn hint_unreachable_unchecked() -> ! {
    promise_unreachable();
    loop {}
}

#[gpu_library]
pub unsafe fn hint_assert_unchecked(condition: bool) {
    if !condition {
        promise_unreachable();
    }
}
