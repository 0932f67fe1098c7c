//! The suite's kernels. Each stands beside its counterpart in CUDA C++, and both sides may fuse.
//!
//! `transpose` and `tiled_matmul` repeat their examples. A shared body would have to be a device
//! function, and barriers in one would make the CPU run the examples as coroutines.

/// Defines a kernel twice: in `specialised` as it is written, and in `plain` without the marks.
macro_rules! plain_and_specialised {
    (
        $(#[$attribute:meta])*
        fn $name:ident($($(#[$mark:ident])? $parameter:ident: $type:ty),* $(,)?) $body:block
    ) => {
        pub mod plain {
            use super::*;
            $(#[$attribute])*
            pub fn $name($($parameter: $type),*) $body
        }
        mod specialised {
            use super::*;
            $(#[$attribute])*
            pub fn $name($($(#[$mark])? $parameter: $type),*) $body
        }
    };
}

/// `launch!`, for the variant whose turn it is. Given several blocks, only tuning tries the later ones.
macro_rules! launch_as {
    ($turn:expr, $name:ident, $grid:expr, any of $blocks:expr, $($rest:tt)*) => {
        if $turn.variant == Variant::Tuned {
            tune!($turn.device, $turn.units, block in $blocks => {
                launch!(specialised::$name, $grid, block, $($rest)*)
            })
            .map(drop)
        } else {
            launch_as!($turn, $name, $grid, $blocks[0], $($rest)*)
        }
    };
    ($turn:expr, $name:ident, $($rest:tt)*) => {
        match $turn.variant {
            Variant::Plain => launch!(plain::$name, $($rest)*),
            Variant::CompiledFor(arch) => variant!(plain::$name, $($rest)*)?.compile(arch).map(drop),
            _ => launch!(specialised::$name, $($rest)*),
        }
    };
}

mod black_scholes;
mod copy;
mod dot;
mod histogram;
mod layer_norm;
mod naive_matmul;
mod nbody;
mod reduction;
pub mod saxpy;
mod scan;
mod softmax;
mod spmv;
mod stencil;
mod tensor_matmul;
mod tiled_matmul;
mod transpose;

/// What each kernel's file needs.
mod prelude {
    pub use benches::Result;
    pub use kernel_runtime::prelude::*;

    pub use crate::suite::case::{Case, Kind, Shapes};
    pub use crate::suite::counterpart::{Argument::Output, Counterpart, float, int};
    pub use crate::suite::problem::{Problem, Reference, Variant};
    pub use crate::suite::trial::Trial;

    pub const THREADS: usize = 256;
    pub const LINES: [usize; 4] = [THREADS, 128, 512, 1024];
    pub const RECTANGLES: [(usize, usize); 4] = [(32, 8), (32, 16), (64, 4), (128, 2)];
}

pub const CASES: [super::case::Case; 16] = [
    copy::CASE,
    saxpy::CASE,
    dot::CASE,
    reduction::CASE,
    scan::CASE,
    histogram::CASE,
    transpose::CASE,
    stencil::CASE,
    softmax::CASE,
    layer_norm::CASE,
    nbody::CASE,
    black_scholes::CASE,
    spmv::CASE,
    naive_matmul::CASE,
    tiled_matmul::CASE,
    tensor_matmul::CASE,
];
