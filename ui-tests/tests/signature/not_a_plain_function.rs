use kernel_runtime::prelude::*;

#[gpu_kernel]
async fn waits() {}

#[gpu_kernel]
const fn constant() {}

#[gpu_kernel]
extern "C" fn foreign() {}

#[gpu_kernel(fast)]
fn with_option() {}

#[gpu_kernel]
struct Filter;

impl Filter {
    #[gpu_kernel]
    fn apply(&self) {}
}

fn main() {}
