//! Private items, which a lookup finds in one module and passes over in the next.

use super::refusal;
use kernel_runtime::prelude::*;

mod outer {
    pub mod inner {
        use kernel_runtime::prelude::*;

        pub struct Behind {
            pub own: u32,
            pub parents: u32,
            pub by_path: u32,
        }

        #[gpu_device]
        #[derive(Default)]
        #[allow(dead_code)]
        pub struct Front {
            own: u32,
            pub(super) parents: u32,
            pub(in crate::refusals::privacy::outer) by_path: u32,
        }

        impl std::ops::Deref for Front {
            type Target = Behind;

            fn deref(&self) -> &Behind {
                &Behind { own: 1, parents: 2, by_path: 3 }
            }
        }
    }
}
use outer::inner::Front;

refused! {
    private_field: Front::default().own => "the private field `own`; `Deref` impls";
    field_of_the_parent: Front::default().parents => "the private field `parents`";
    field_of_a_path: { let read = |front: &Front| front.by_path; read(&Front::default()) } => "the private field `by_path`";
}

#[gpu_device]
mod aliased {
    pub struct Steps(pub u32);
    type Alias = Steps;

    pub trait Girth {
        fn girth(&self) -> u32 {
            1
        }
    }

    impl Girth for Alias {}

    impl Iterator for Alias {
        type Item = u32;

        fn next(&mut self) -> Option<u32> {
            None
        }
    }
}

mod sibling {
    #[allow(unused_imports)]
    use super::aliased::Girth;
    use super::aliased::Steps;
    use super::*;

    impl Steps {
        fn girth(&self) -> u32 {
            2
        }

        fn count(self) -> usize {
            self.0 as usize
        }
    }

    refused! {
        method_of_a_marked_trait: Steps(1).girth() => "the type might have a method of that name";
        method_of_a_standard_trait: Steps(1).count() as u32 => "as `Trait::count(…)`";
    }
}

#[gpu_device]
mod namesake {
    pub struct Back {
        pub depth: u32,
    }

    #[derive(Default)]
    pub struct Front<T> {
        #[allow(dead_code)]
        depth: T,
    }
}

impl std::ops::Deref for namesake::Front<u32> {
    type Target = namesake::Back;

    fn deref(&self) -> &namesake::Back {
        &namesake::Back { depth: 1 }
    }
}

#[test]
fn a_module_inside_a_function_is_not_taken_for_another_with_its_path() {
    mod namesake {
        #[kernel_runtime::gpu_kernel]
        pub fn kernel(out: &mut [u32]) {
            out[0] = super::namesake::Front::<u32>::default().depth;
        }
    }
    let message = refusal(kernel!(namesake::kernel));
    assert!(message.contains("cannot tell whether `depth` is private here"), "{message}");
}

#[gpu_device]
mod range {
    pub struct Holder<T>(T);

    pub fn start() -> u32 {
        Holder(3..4).0.start
    }
}

#[test]
fn the_modules_of_a_types_arguments_are_no_namesakes() {
    #[gpu_kernel]
    fn kernel(out: &mut [u32]) {
        out[0] = range::start();
    }
    kernel!(kernel).source(Backend::Cuda).unwrap();
}
