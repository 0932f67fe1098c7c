//! A bound that is not marked may have a method which Rust would call first.

mod blanket_impls_of_core {
    use crate::refusals::refusal;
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
    use crate::refusals::refusal;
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
