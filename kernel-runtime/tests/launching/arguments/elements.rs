//! Buffers of structs and arrays, whose bytes mean the same on both sides.

use super::{upload, zeros};
use crate::common::assert_mentions;
use bytemuck::{Pod, Zeroable};
use kernel_runtime::prelude::*;

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Colour(u8, u8, u16);

#[gpu_device]
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Body {
    id: u128,
    colours: [Colour; 2],
    mass: f64,
}

#[gpu_kernel]
fn repaint(bodies: &[[Body; 2]], out: &mut [Body]) {
    out[1] = bodies[0][1];
    out[1].colours[1].2 += bodies[0][0].colours[0].2;
    out[1].mass *= 2.0;
}

#[test]
fn nested_structs_and_arrays() {
    let body = Body { id: u128::MAX - 1, colours: [Colour(1, 2, 3), Colour(4, 5, 6)], mass: 1.5 };
    let mut out = zeros(2);
    launch!(repaint, 1, 1, (&upload(&[[body; 2]]), &mut out)).unwrap();
    let repainted = Body { colours: [Colour(1, 2, 3), Colour(4, 5, 9)], mass: 3.0, ..body };
    assert_eq!(out.to_vec().unwrap(), [Body::zeroed(), repainted]);
}

#[test]
fn the_source_asserts_sizes_alignments_and_offsets() {
    let source = kernel!(repaint).source(Backend::Cuda).unwrap();
    let assertions: String = source.lines().filter(|line| line.contains("static_assert")).collect();
    assert_mentions(
        &assertions,
        &[") == 64", ") == 32", "colours_1) == 16", "mass_2) == 24", "_2) == 2,"],
    );
}

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, kernel_runtime::Pod)]
struct Pair<T> {
    first: T,
    second: T,
}

#[gpu_device]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, kernel_runtime::Pod)]
struct Tagged(Pair<u16>, Colour);

#[test]
fn our_own_derive_makes_elements() {
    #[gpu_kernel]
    fn mix(items: &mut [Tagged]) {
        items[0].0.second = items[0].0.first + items[0].1.2;
    }

    let mut items = upload(&[Tagged(Pair { first: 1, second: 0 }, Colour(0, 0, 4))]);
    launch!(mix, 1, 1, (&mut items,)).unwrap();
    assert_eq!(items.get(0).unwrap().0, Pair { first: 1, second: 5 });
}
