//! `bool`.

use kernel_macros::gpu_library;

#[gpu_library(BoolTwins)]
impl bool {
    fn then_some<T>(self, value: T) -> Option<T> {
        if self { Some(value) } else { None }
    }

    fn then<T, F: FnOnce() -> T>(self, make: F) -> Option<T> {
        if self { Some(make()) } else { None }
    }
}
