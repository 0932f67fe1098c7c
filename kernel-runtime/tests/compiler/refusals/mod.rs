//! What only the compiler can see is an `Err` that names the line, and never another result.

use crate::common::assert_mentions;
use kernel_runtime::Kernel;
use kernel_runtime::prelude::*;

fn refusal(kernel: Kernel) -> String {
    kernel.source(Backend::Cuda).expect_err("it should not compile").to_string()
}

fn swap(a: &mut u32, b: &mut u32) {
    *a += *b;
}

#[gpu_device]
fn is_even(n: u32) -> bool {
    n == 0 || is_odd(n - 1)
}

const IS_ODD_LINE: u32 = line!() + 3;
#[gpu_device]
fn is_odd(n: u32) -> bool {
    n != 0 && is_even(n - 1)
}

#[gpu_kernel]
fn recurses(out: &mut [u32]) {
    out[0] = is_even(out[0]).into();
}

#[test]
fn mutual_recursion() {
    let expected = format!("{}:{IS_ODD_LINE}: `is_even` calls itself", file!());
    assert_mentions(&refusal(kernel!(recurses)), &[&expected]);
}

/// A test that a kernel with this expression is refused, in words that include each `$message`.
macro_rules! refused {
    ($($test:ident: $value:expr => $($message:literal),+;)*) => {$(
        #[test]
        fn $test() {
            #[gpu_kernel]
            fn kernel(out: &mut [u32]) {
                out[0] = $value;
            }
            $crate::common::assert_mentions(&refusal(kernel!(kernel)), &[$($message),+]);
        }
    )*};
}

mod addresses;
mod bounds;
mod privacy;
mod unmarked;
mod values;

#[gpu_device]
struct Counted(u32);

impl Clone for Counted {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
}

impl std::ops::Deref for Counted {
    type Target = u32;

    fn deref(&self) -> &u32 {
        &7
    }
}

#[gpu_device]
struct Token;

impl Clone for Token {
    fn clone(&self) -> Self {
        panic!("there is only one")
    }
}

// Rust calls these impls unasked.
refused! {
    unmarked_clone: Counted(1).clone().0 => "`compiler::refusals::Counted` cannot be cloned";
    of_an_empty_field: (Token, 1).clone().1 => "cannot be cloned";
    of_an_empty_capture: {
        let pair = (Token, 1);
        let read = move || { let _token = &pair.0; 1 };
        read.clone()()
    } => "cannot be cloned";
    unmarked_deref: Counted(1).count_ones() => "`Deref` impls";
}

mod functions {
    use super::refusal;
    use kernel_runtime::prelude::*;

    #[gpu_device]
    mod marked {
        pub fn plain(x: u32) -> u32 {
            x
        }

        pub fn generic<T>(x: T, _: impl Fn()) -> T {
            x
        }

        pub unsafe fn risky() -> u32 {
            0
        }
    }
    use marked::*;

    fn plain(x: u32) -> u32 {
        x + 1
    }

    fn generic<T>(x: T, effect: impl Fn()) -> T {
        effect();
        x
    }

    unsafe fn risky() -> u32 {
        1
    }

    fn sync_threads_any(_: bool) -> bool {
        true
    }

    mod block {
        pub use kernel_runtime::block::*;

        pub fn sum(x: u32) -> u32 {
            x
        }
    }

    mod __private {
        pub use super::marked::*;

        pub fn plain(x: u32) -> u32 {
            x + 1
        }
    }

    refused! {
        in_a_module_named_like_ours: __private::plain(1) => "__private::plain` cannot be called";
        behind_a_glob: plain(1) => "functions::plain` cannot be called from GPU code";
        generic_one: generic(1, || ()) => "functions::generic<";
        // SAFETY: it asks for nothing.
        unsafe_one: unsafe { risky() } => "functions::risky` cannot be called";
        as_a_closure: Some(1).map_or(0, plain) => "functions::plain` cannot be called";
        of_the_prelude: sync_threads_any(false).into() => "functions::sync_threads_any` cannot";
        of_a_module: block::sum(1) => "functions::block::sum` cannot be called";
    }
}

mod methods {
    use super::refusal;
    use kernel_runtime::prelude::*;
    use std::ops::Index;

    #[gpu_device]
    trait Make {
        fn make() -> u32 {
            1
        }
    }

    #[gpu_device]
    struct Part;

    #[gpu_device]
    impl Make for Part {}

    impl Part {
        fn make() -> u32 {
            2
        }
    }

    #[gpu_device]
    trait Size {
        fn size(&self) -> u32 {
            1
        }
    }

    #[gpu_device]
    impl<T: Copy> Size for T {}

    trait Element: Copy {
        fn size(&self) -> u32 {
            2
        }
    }

    impl Element for u32 {}

    #[gpu_device]
    fn measure<T: Element>(value: T) -> u32 {
        value.size()
    }

    #[gpu_device]
    #[derive(Clone, Copy)]
    struct Pair<T>(T);

    #[gpu_device]
    impl Pair<u8> {
        fn size(&self) -> u32 {
            3
        }
    }

    impl Pair<u16> {
        fn size(&self) -> u32 {
            4
        }
    }

    #[gpu_device]
    impl Index<usize> for Part {
        type Output = u32;

        fn index(&self, _: usize) -> &u32 {
            &1
        }
    }

    #[gpu_device]
    impl Index<usize> for &Part {
        type Output = u32;

        fn index(&self, _: usize) -> &u32 {
            &2
        }
    }

    refused! {
        index_of_a_reference: { let part = &Part; part[0] } => "an `Index` impl for a reference";
        by_its_path: Part::make() => "Part::make` cannot be called from GPU code";
        of_a_bound: measure(1_u32) => "a bound that is not marked might have a method of that name";
        of_one_instance: Pair(1_u8).size() + Pair(1_u16).size() => "the type might have a method of that name";
    }
}

mod variants {
    #![allow(non_upper_case_globals)]

    use super::refusal;
    use kernel_runtime::prelude::*;

    #[gpu_device]
    #[derive(Clone, Copy, PartialEq)]
    enum Move {
        Stay,
        Wait,
        Left(u32),
        Right(u32),
        Up { by: u32 },
        Down { by: u32 },
    }
    use Move::{Down as Up, Left as Right, Right as Left, Stay as Wait, Up as Down};

    #[gpu_device]
    #[derive(PartialEq)]
    struct Point(u32);
    const Origin: Point = Point(0);

    use Result::{Err as Ok, Ok as Err};

    #[gpu_device]
    fn first((Ok((x, _)) | Err((_, x))): Result<(u32, u32), (u32, u32)>) -> u32 {
        x
    }

    #[gpu_device]
    enum Either<A, B> {
        This(A),
        That(B),
    }
    use Either::{That as This, This as That};

    #[gpu_device]
    fn choose<A: Fn(), B: Fn()>(is_first: bool, a: A, b: B) -> u32 {
        matches!(if is_first { This(b) } else { That(a) }, Either::This(_)).into()
    }

    refused! {
        with_no_sample: choose(true, || (), || ()) => "needs its enum's name before it";
        unit: matches!(Move::Wait, Wait).into() => "`Wait` is not the variant of that name";
        nested: matches!(&[Some(Move::Left(1))], [Some(Left(_))]).into() => "`Left` is not the";
        with_fields: if let Up { by } = Move::Stay { by } else { 0 } => "`Up` is not the variant";
        built: (Right(1) == Move::Stay).into() => "`Right` is not the variant";
        built_with_fields: (Down { by: 1 } == Move::Stay).into() => "`Down` is not the variant";
        constant: matches!(Point(1), Origin).into() => "a constant in a pattern has a name in capitals";
        in_a_parameter: first(Result::Ok((1, 2))) => "is not the variant of that name in `core::result::Result";
    }
}

#[allow(bindings_with_variant_name, non_snake_case, unreachable_patterns, unused_variables)]
mod bindings {
    use super::refusal;
    use kernel_runtime::prelude::*;

    refused! {
        named_like_a_variant: match 1.cmp(&2) { Greater => 1, _ => 2 } => "is not the variant of that name";
    }
}

refused! {
    an_unmarked_function_does_not_get_the_twin_of_cores: {
        let (mut a, mut b) = (1, 2);
        swap(&mut a, &mut b);
        a
    } => "refusals::swap` cannot be called from GPU code";
    size_of_a_closure: { let n = 1; size_of_val(&(0..3).map(move |i| i + n)) as u32 } => "the alignment of a closure";
}
