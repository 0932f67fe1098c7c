use kernel_runtime::prelude::*;

/// Doubles the list of terms once for each `*`.
macro_rules! long_sum {
    ($name:ident $x:ident [$($terms:tt)*]) => {
        #[gpu_device]
        fn $name($x: u32) -> u32 {
            0 $($terms)*
        }
    };
    ($name:ident $x:ident [$($terms:tt)*] * $($more:tt)*) => {
        long_sum!($name $x [$($terms)* $($terms)*] $($more)*);
    };
}

long_sum!(allowed x [+ x] * * * * * * *);
long_sum!(too_long x [+ x] * * * * * * * * *);
long_sum!(too_long_to_parse x [+ x] * * * * * * * * * * *);

fn main() {}
