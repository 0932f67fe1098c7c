use kernel_runtime::prelude::*;

#[gpu_device]
mod settings {
    #[allow(non_upper_case_globals)]
    pub const limit: u32 = 1;

    pub fn step() -> u32 {
        2
    }
}

#[gpu_device]
#[allow(unused_variables)]
fn glob_hides_a_parameter(limit: u32) -> u32 {
    use settings::*;
    limit
}

#[gpu_device]
#[allow(unused_variables)]
fn glob_hides_a_closure() -> u32 {
    let step = || 3;
    {
        use settings::*;
        step()
    }
}

#[gpu_device]
pub enum Way {
    Up(u32),
    Down(u32),
}

#[allow(non_snake_case)]
mod Ways {
    pub use super::Way::Up as Down;
}

#[gpu_device]
fn module_with_a_capital() -> Way {
    Ways::Down(1)
}

mod u8 {
    pub fn count_ones(_: core::primitive::u8) -> u32 {
        0
    }
}

#[gpu_device]
fn module_named_like_a_number() -> u32 {
    u8::count_ones(1)
}

#[no_implicit_prelude]
mod bare {
    trait Clamp {
        fn clamp(self, _: char, _: char) -> char;
    }

    impl Clamp for char {
        fn clamp(self, _: char, _: char) -> char {
            self
        }
    }

    #[::kernel_runtime::gpu_device]
    fn without_the_prelude() -> char {
        'a'.clamp('b', 'c')
    }
}

fn main() {}
