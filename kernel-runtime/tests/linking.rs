//! What only the linker can see is an `Err` that names the line, and never another result.

use kernel_runtime::Kernel;
use kernel_runtime::prelude::*;

fn refusal(kernel: Kernel) -> String {
    kernel.source(Backend::Cuda).expect_err("it should not link").to_string()
}

fn swap(a: &mut u32, b: &mut u32) {
    *a += *b;
}

#[gpu_kernel]
fn calls_an_impostor(out: &mut [u32]) {
    let (mut a, mut b) = (1, 2);
    swap(&mut a, &mut b);
    out[0] = a;
}

#[test]
fn an_unmarked_function_does_not_get_the_twin_of_cores() {
    let message = refusal(kernel!(calls_an_impostor));
    assert!(message.contains("linking::swap` cannot be called from GPU code"), "{message}");
}

#[gpu_device]
fn is_even(n: u32) -> bool {
    n == 0 || is_odd(n - 1)
}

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
    let message = refusal(kernel!(recurses));
    assert!(message.contains("linking.rs:34: `is_even` calls itself"), "{message}");
}

/// A test that a kernel with this expression is refused, in words that include `$message`.
macro_rules! refused {
    ($($test:ident: $value:expr => $message:literal;)*) => {$(
        #[test]
        fn $test() {
            #[gpu_kernel]
            fn kernel(out: &mut [u32]) {
                out[0] = $value;
            }
            let message = refusal(kernel!(kernel));
            assert!(message.contains($message), "{message}");
        }
    )*};
}

#[path = "linking/privacy.rs"]
mod privacy;
#[path = "linking/unmarked.rs"]
mod unmarked;
#[path = "linking/values.rs"]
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

#[gpu_kernel]
fn clones(out: &mut [u32]) {
    out[0] = Counted(1).clone().0;
}

#[gpu_device]
struct Token;

impl Clone for Token {
    fn clone(&self) -> Self {
        panic!("there is only one")
    }
}

#[gpu_kernel]
fn clones_an_empty_field(out: &mut [u32]) {
    out[0] = (Token, 1).clone().1;
}

#[gpu_kernel]
fn clones_an_empty_capture(out: &mut [u32]) {
    let pair = (Token, 1);
    let read = move || {
        let _token = &pair.0;
        1
    };
    out[0] = read.clone()();
}

#[gpu_kernel]
fn dereferences(out: &mut [u32]) {
    out[0] = Counted(1).count_ones();
}

#[test]
fn unmarked_impls_that_rust_calls_unasked() {
    assert!(refusal(kernel!(clones)).contains("`linking::Counted` cannot be cloned"));
    assert!(refusal(kernel!(clones_an_empty_field)).contains("cannot be cloned"));
    assert!(refusal(kernel!(clones_an_empty_capture)).contains("cannot be cloned"));
    assert!(refusal(kernel!(dereferences)).contains("`Deref` impls"));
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

mod blanket_impls_of_core {
    use super::refusal;
    use kernel_runtime::prelude::*;

    mod unmarked {
        pub trait Impostor: Sized {
            fn into(self) -> Self {
                self
            }

            fn into_iter(self) -> std::ops::Range<u32> {
                0..7
            }

            fn count(&mut self) -> usize {
                7
            }
        }

        impl<T> Impostor for T {}
    }

    #[gpu_device]
    fn converted<T: unmarked::Impostor>(value: T) -> T {
        value.into()
    }

    #[gpu_device]
    fn iterated(items: impl Iterator + unmarked::Impostor) {
        let _ = items.into_iter();
    }

    #[gpu_device]
    fn counted<I: Iterator + unmarked::Impostor>(items: &mut I) -> usize {
        items.count()
    }

    #[gpu_device]
    struct Level(u32);

    impl Level {
        fn from(level: Self) -> Self {
            Self(level.0 + 1)
        }
    }

    refused! {
        of_every_type: converted(1) => "a bound that is not marked might have a method of that name";
        of_every_iterator: { iterated(0..3); 0 } => "a bound that is not marked might have";
        of_a_reference: counted(&mut (0..3)) as u32 => "a bound that is not marked might have";
        by_its_path: Level::from(Level(1)).0 => "Level::from` cannot be called from GPU code";
    }
}

mod bounds_that_reach_a_parameter {
    use super::refusal;
    use kernel_runtime::prelude::*;

    mod unmarked {
        pub trait Rival {
            fn rank(&self) -> u32 {
                1
            }

            fn weight(&self) -> u32 {
                1
            }
        }

        impl Rival for u32 {}
    }

    #[gpu_device]
    trait Ranked {
        fn rank(&self) -> u32 {
            2
        }
    }

    #[gpu_device]
    impl<T> Ranked for T {}

    #[gpu_device]
    trait Weighed: Sized {
        fn weight(self) -> u32 {
            2
        }
    }

    #[gpu_device]
    impl Weighed for &u32 {}

    #[gpu_device]
    trait Ranks: Iterator<Item: unmarked::Rival> {}

    #[gpu_device]
    impl Ranks for std::ops::Range<u32> {}

    #[gpu_device]
    fn of_output<T, F: Fn() -> T>(make: F) -> u32
    where
        F::Output: unmarked::Rival,
    {
        make().rank()
    }

    #[gpu_device]
    fn of_projection<T>(value: T) -> u32
    where
        <[T; 1] as IntoIterator>::Item: unmarked::Rival,
    {
        value.rank()
    }

    #[gpu_device]
    fn of_supertrait<T, I: Ranks<Item = T>>(mut items: I) -> u32 {
        items.next().unwrap().rank()
    }

    #[gpu_device]
    fn of_reference<T: unmarked::Rival>(value: &T) -> u32
    where
        for<'a> &'a T: Weighed,
    {
        value.weight()
    }

    refused! {
        as_an_output: of_output(|| 1) => "a bound that is not marked might have";
        as_a_projection: of_projection(1_u32) => "a bound that is not marked might have";
        through_a_supertrait: of_supertrait(0..3_u32) => "a bound that is not marked might have";
        beside_a_references: of_reference::<u32>(&1) => "a bound that is not marked might have";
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
    size_of_a_closure: { let n = 1; size_of_val(&(0..3).map(move |i| i + n)) as u32 } => "the alignment of a closure";
}

#[gpu_device]
fn are_one(a: &u32, b: &u32) -> bool {
    std::ptr::eq(a, b)
}

#[gpu_device]
fn start_together(a: &[u32], b: &[u32]) -> bool {
    a.as_ptr() == b.as_ptr()
}

#[test]
fn a_helper_cannot_take_a_copys_address_for_its_elements() {
    #[gpu_kernel]
    fn borrows(y: &mut [u32]) {
        y[0] = are_one(&y[1], &y[1]).into();
    }
    #[gpu_kernel]
    fn iterates(y: &mut [u32]) {
        y[0] = y.iter().zip(y.iter()).filter(|&(a, b)| are_one(a, b)).count() as u32;
    }
    #[gpu_kernel]
    fn slices(y: &mut [u32]) {
        y[0] = start_together(std::slice::from_ref(&y[1]), std::slice::from_ref(&y[1])).into();
    }
    #[gpu_kernel]
    fn compares_inputs(x: &[u32], y: &mut [u32]) {
        y[0] += y[1] + u32::from(are_one(&x[1], &x[1]));
    }
    #[gpu_kernel]
    fn checks_alignment(x: &[f32], y: &mut [f32], vectors: &mut [Vector<f32, 4>]) {
        let addresses = [x.as_ptr() as usize, &raw const x[1] as usize, &raw const y[0] as usize];
        if addresses[0].is_multiple_of(16) && vectors[0] == vectors[1] {
            y[0] = y.iter().sum::<f32>() + vectors.iter().map(|it| it[0]).sum::<f32>();
        }
    }
    let device = Device::select(&[Backend::Cpu]).unwrap();
    let (x, mut y) = (device.upload(&[3, 1]).unwrap(), device.upload(&[3, 1]).unwrap());
    let on_cpu = [launch!(borrows, 1, 1, (&mut y,)), launch!(iterates, 1, 1, (&mut y,))];
    let messages = on_cpu.into_iter().map(|refused| refused.unwrap_err().to_string());
    for message in
        messages.chain([kernel!(borrows), kernel!(iterates), kernel!(slices)].map(refusal))
    {
        assert!(message.contains("linking.rs") && message.contains("lends a copy"), "{message}");
    }
    for kernel in [kernel!(compares_inputs), kernel!(checks_alignment)] {
        kernel.source(Backend::Cuda).unwrap();
    }
    launch!(compares_inputs, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.get(0).unwrap(), 5);
}
