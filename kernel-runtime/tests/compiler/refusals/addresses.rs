//! A copy of an output's element has another address than that element.

use super::refusal;
use crate::common::cpu;
use kernel_runtime::prelude::*;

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
    let device = cpu();
    let (x, mut y) = (device.upload(&[3, 1]).unwrap(), device.upload(&[3, 1]).unwrap());
    let on_cpu = [launch!(borrows, 1, 1, (&mut y,)), launch!(iterates, 1, 1, (&mut y,))];
    let messages = on_cpu.into_iter().map(|refused| refused.unwrap_err().to_string());
    for message in
        messages.chain([kernel!(borrows), kernel!(iterates), kernel!(slices)].map(refusal))
    {
        assert!(message.contains(file!()) && message.contains("lends a copy"), "{message}");
    }
    for kernel in [kernel!(compares_inputs), kernel!(checks_alignment)] {
        kernel.source(Backend::Cuda).unwrap();
    }
    launch!(compares_inputs, 1, 1, (&x, &mut y)).unwrap();
    assert_eq!(y.get(0).unwrap(), 5);
}

#[gpu_kernel]
fn recurses_and_compares(out: &mut [u32]) {
    let is_same = |a: &u32, b: &u32| std::ptr::eq(a, b);
    out[1] = u32::from(is_same(&out[0], &out[0]) && crate::refusals::is_even(2));
}

#[test]
fn the_cpu_refuses_what_it_cannot_check_for_the_addresses_of_copies() {
    let mut out = cpu().zeros(2).unwrap();
    let message = launch!(recurses_and_compares, 1, 1, (&mut out,)).unwrap_err().to_string();
    assert!(message.contains("calls itself") && message.contains("raw pointers"), "{message}");
}
