//! Helpers, types, traits, constants and kernels that live in another crate.

use kernel_downstream::steps::{Step, squares, step};
use kernel_downstream::{Score, Tally, WEIGHTS, accumulate, fill, of_2018, scrambled};
use kernel_runtime::prelude::*;

#[gpu_device]
struct Player(u64);

#[gpu_device]
impl Score for Player {
    fn score(&self) -> u64 {
        self.0 + WEIGHTS[1]
    }
}

#[gpu_device]
fn from_afar(seed: u64) -> u64 {
    let Step::Go(next) = step(seed % 50) else { return 0 };
    let tally = Player(next).weighted();
    tally.total
        + tally[0] as u64
        + squares(&[next, 2]).sum::<u64>()
        + (tally > Tally::of(300)) as u64
}

agrees_with_rustc!(helpers: from_afar);
agrees_with_rustc!(overflow_follows_the_crate_that_defines_a_function: scrambled);

/// The host is no oracle: it names a line of `core`, and may share one `sum` between the crates.
#[test]
fn each_sum_has_its_own_line_and_its_own_crates_checks_on_the_emulator() {
    #[gpu_kernel]
    fn add_up(x: &[u64], out: &mut [u64]) {
        out[0] = kernel_downstream::total(&x[..1]);
        out[1] = x[..2].iter().sum();
        out[2] = x.iter().sum();
    }
    kernel_emulator::Emulator::cuda().isolate(|| {
        let device = Device::best().unwrap();
        let (x, mut out) = (device.upload(&[1, 2, u64::MAX]).unwrap(), device.zeros(3).unwrap());
        launch!(add_up, 1, 1, (&x, &mut out)).unwrap();
        let sums = out.to_vec().map_err(|error| error.panic().unwrap().line);
        let last_line = kernel!(add_up).location().line + 3;
        assert_eq!(sums, if cfg!(debug_assertions) { Err(last_line) } else { Ok(vec![1, 3, 2]) });
    });
}

#[test]
fn kernels() {
    let device = Device::best().unwrap();
    let (values, mut tallies) = (device.upload(&[4, 5]).unwrap(), device.zeros(2).unwrap());
    launch!(fill, 1, 1, (Tally::of(10), &mut tallies)).unwrap();
    launch!(accumulate, 1, 32, (&values, &mut tallies)).unwrap();
    let seen: Vec<_> = tallies.to_vec().unwrap().iter().map(|t| (t.total, t[0], t[1])).collect();
    assert_eq!(seen, [(14, 2, 1), (15, 2, 1)]);
}

/// A marked trait comes with a hidden macro, and a glob brings in those of other crates.
mod beside_a_glob {
    use kernel_downstream::*;
    use kernel_runtime::*;

    #[gpu_device]
    pub trait Doubled {
        fn doubled(&self) -> u64;
    }

    #[gpu_device]
    impl Doubled for Tally {
        fn doubled(&self) -> u64 {
            self.total.wrapping_mul(2)
        }
    }

    #[gpu_device]
    pub fn extends_another_crates_type(seed: u64) -> u64 {
        Tally::of(seed).doubled()
    }
}

agrees_with_rustc!(own_traits: beside_a_glob::extends_another_crates_type);

agrees_with_rustc!(edition_2018: of_2018::captures_whole_variables, of_2018::borrows_an_array, of_2018::panics_with_plain_text);
