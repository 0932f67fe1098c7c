use kernel_runtime::prelude::*;

#[gpu_device]
struct Reading(u32);

#[gpu_device]
impl Reading {
    fn value(&self) -> u32 {
        self.0
    }
}

mod rival {
    pub trait ByValue {
        fn value(self) -> u32;
    }

    impl ByValue for super::Reading {
        fn value(self) -> u32 {
            0
        }
    }
}

#[gpu_device]
fn read(reading: Reading) -> u32 {
    let own = reading.value();
    own + {
        use rival::ByValue;
        reading.value()
    }
}

fn main() {}
