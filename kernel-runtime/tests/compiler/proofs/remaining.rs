//! The checks that must stay, and how they are listed.

use crate::common::cpu;
use kernel_runtime::prelude::*;

const GATHER_LINE: u32 = line!() + 4;
#[gpu_kernel]
fn gather(places: &[u32], x: &[f32], y: &mut [f32]) {
    for i in grid_stride(y.len()) {
        y[i] = x[places[i] as usize];
    }
}

#[test]
fn an_index_that_is_data_stays_checked() {
    let checks = kernel!(gather).checks().unwrap();
    let shown: Vec<_> = checks.iter().map(ToString::to_string).collect();
    assert_eq!(shown, [format!("{}:{GATHER_LINE}:16: index out of bounds", file!())]);
}

#[test]
fn a_slice_that_is_too_short_keeps_its_own_check_alone() {
    #[gpu_kernel]
    fn add(a: &[f32], b: &[f32], sum: &mut [f32]) {
        for i in grid_stride(sum.len()) {
            sum[i] = a[i] + b[i];
        }
    }
    let zeros = |len| cpu().zeros::<f32>(len).unwrap();
    let columns = |a, b| -> Vec<u32> {
        let variant = variant!(add, 2, 32, (&zeros(a), &zeros(b), &mut zeros(100))).unwrap();
        variant.checks().iter().map(|check| check.location.column).collect()
    };
    assert_eq!(
        (columns(100, 100), columns(99, 100), columns(100, 99)),
        (vec![], vec![22], vec![29])
    );
}

#[test]
fn each_load_of_a_cell_is_a_new_value() {
    #[gpu_kernel]
    fn chase(cells: &mut [u32]) {
        if (cells[0] as usize) < cells.len() {
            cells[1] = cells[cells[0] as usize];
        }
    }
    assert_eq!(kernel!(chase).checks().unwrap().len(), 1);
}

#[test]
fn a_variable_that_a_pointer_can_reach_is_not_followed() {
    #[gpu_device]
    #[inline(never)]
    fn spoil(index: &mut usize) {
        *index += 1000;
    }
    #[gpu_kernel]
    fn store(y: &mut [u32]) {
        let mut i = 0;
        spoil(&mut i);
        y[i] = 1;
    }
    let checks = kernel!(store).checks().unwrap();
    assert!(checks.iter().any(|check| check.message == "index out of bounds"), "{checks:?}");
}

#[test]
fn a_path_that_a_launch_never_takes_changes_no_code() {
    #[gpu_kernel]
    fn biased(terms: usize, x: &[f32], bias: Option<&[f32]>, y: &mut [f32]) {
        for i in grid_stride(y.len()) {
            y[i] = (0..terms).map(|term| x[term * y.len() + i]).sum();
            if let Some(bias) = bias {
                y[i] += bias[i];
            }
        }
    }
    let zeros = |len| cpu().zeros::<f32>(len).unwrap();
    let source = |terms, bias: Option<&Buffer<f32>>, len| {
        let (x, mut y) = (zeros(terms * len), zeros(len));
        let variant = variant!(biased, 2, 32, (terms, &x, bias.map(|it| &**it), &mut y)).unwrap();
        assert_eq!(variant.checks(), []);
        variant.source(Backend::Cuda).unwrap()
    };
    let usual = source(3, Some(&zeros(50)), 50);
    assert_eq!(source(3, None, 50), usual);
    assert_eq!(source(0, Some(&zeros(50)), 50), usual);
    assert_eq!(source(3, Some(&zeros(0)), 0), usual);
}

#[test]
fn a_warp_that_is_whole_looks_for_no_absent_lanes() {
    #[gpu_kernel]
    fn sums(most: usize, y: &mut [f32]) {
        let own = y[thread_idx().x];
        if most == 0 || thread_idx().x < most {
            y[thread_idx().x] = warp::sum(own);
        }
    }
    #[gpu_kernel]
    fn whole_sums(y: &mut [f32]) {
        y[thread_idx().x] = warp::sum(y[thread_idx().x]);
    }
    let mut y = cpu().zeros::<f32>(64).unwrap();
    let looks = |variant: kernel_runtime::Result<kernel_runtime::Variant>| {
        variant.unwrap().source(Backend::Cuda).unwrap().contains("= rs_ballot(")
    };
    assert!(!looks(variant!(whole_sums, 1, 64, (&mut y,))));
    assert!(looks(variant!(whole_sums, 1, 48, (&mut y,))));
    assert!(looks(variant!(sums, 1, 64, (5, &mut y))));
}

#[test]
fn a_seed_makes_no_new_variant() {
    #[gpu_kernel]
    fn noise(seed: u32, y: &mut [u32]) {
        for i in grid_stride(y.len()) {
            let mixed = seed.wrapping_add(i as u32).wrapping_mul(747_796_405);
            y[i] = mixed ^ mixed >> 15;
        }
    }
    let mut y = cpu().zeros(10).unwrap();
    let sources = [0, 1 << 31, u32::MAX]
        .map(|seed| variant!(noise, 1, 32, (seed, &mut y)).unwrap().source(Backend::Cuda).unwrap());
    assert!(sources.iter().all(|source| *source == sources[0]), "{sources:#?}");
}
