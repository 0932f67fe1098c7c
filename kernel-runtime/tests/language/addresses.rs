//! What pointers can show: which constant is which, and where a field of no size lies.

use kernel_runtime::prelude::*;
use std::marker::PhantomData;
use std::ptr;

#[gpu_device]
struct Material {
    density: u64,
    hardness: u64,
}

static GLASS: Material = Material { density: 3, hardness: 6 };
static QUARTZ: Material = Material { density: 3, hardness: 6 };
static LAYERS: [&Material; 3] = [&GLASS, &QUARTZ, &GLASS];
static LOW: u64 = 5;
static HIGH: u64 = 5;
static TABLE: [u64; 40] = [1; 40];
static SPARE: [u64; 40] = [1; 40];
static VIEW: &[u64] = &TABLE;

#[gpu_device]
fn equal_statics_stay_apart(seed: u64) -> u64 {
    let (layer, limit) = (LAYERS[seed as usize % 3], if seed % 2 == 0 { &LOW } else { &HIGH });
    let Material { ref density, .. } = GLASS;
    ptr::eq(layer, &GLASS) as u64
        | (ptr::eq(&layer.hardness, &QUARTZ.hardness) as u64) << 1
        | (ptr::eq(&layer.density, density) as u64) << 2
        | (ptr::eq(limit, &LOW) as u64) << 3
        | ((VIEW.as_ptr() == TABLE.as_ptr()) as u64) << 4
        | ((VIEW.as_ptr() == SPARE.as_ptr()) as u64) << 5
        | (LOW + layer.density) << 6
}

#[gpu_device]
fn equal_locals_stay_apart(seed: u64) -> u64 {
    let (first, second) = ([1, 2, 3], [1, 2, 3]);
    let (third, copy) = ([1, 2, 3], TABLE);
    let fourth = third;
    let pointers = [&first, &second, &third, &fourth].map(|array| array.as_ptr());
    let chosen = [pointers[seed as usize % 4], copy.as_ptr()];
    let found = pointers.iter().position(|pointer| chosen.contains(pointer));
    found.unwrap() as u64 + chosen.contains(&TABLE.as_ptr()) as u64 * 10
}

#[gpu_device]
impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

#[gpu_device]
fn only_copies_have_new_addresses(seed: u64) -> u64 {
    let local = Material { density: seed, hardness: 1 };
    let (chosen, element) = ([&local, &GLASS][seed as usize % 2], &TABLE[seed as usize % 40]);
    let is_local = || local == *chosen;
    // SAFETY: both point into the table.
    let index = unsafe { ptr::from_ref(element).offset_from(TABLE.as_ptr()) };
    is_local() as u64 + ptr::eq(&{ TABLE }, &TABLE) as u64 * 2 + index as u64 * 4
}

#[gpu_device]
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Line;

#[gpu_device]
#[repr(C)]
struct Marked {
    first: u8,
    marker: PhantomData<u64>,
    second: u16,
    nothing: (),
    lines: [Line; 3],
    last: u8,
}

#[gpu_device]
fn address<T>(value: &T) -> u64 {
    ptr::from_ref(value).addr() as u64
}

#[gpu_device]
fn fields_of_no_size_have_offsets(seed: u64) -> u64 {
    let lines = [Line; 3];
    let value = Marked { first: 1, marker: PhantomData, second: 2, nothing: (), lines, last: 3 };
    let Marked { nothing, .. } = &value;
    let marker = || address(&value.marker);
    let offsets = [
        marker(),
        address(nothing),
        address(&value.lines[seed as usize % 3]),
        value.lines[1..].iter().map(address).max().unwrap(),
    ];
    let packed = offsets.iter().fold(0, |all, offset| all << 8 | offset - address(&value.first));
    packed << 8 | address(&lines) % 32
}

agrees_with_rustc!(constants: equal_statics_stay_apart, equal_locals_stay_apart, only_copies_have_new_addresses);
agrees_with_rustc!(offsets: fields_of_no_size_have_offsets);

#[gpu_device]
#[allow(useless_ptr_null_checks)]
fn an_empty_slice_is_not_null(seed: u64) -> u64 {
    let (shared, unique): (&[u64], &mut [u8]) = Default::default();
    let absent = (seed % 2 == 0).then_some(seed);
    [shared.as_ptr().is_null(), unique.as_ptr().is_null(), absent.as_slice().as_ptr().is_null()]
        .contains(&true) as u64
}

agrees_with_rustc!(empty_slices: an_empty_slice_is_not_null);

#[test]
fn an_empty_buffer_is_not_null() {
    #[gpu_kernel]
    #[allow(useless_ptr_null_checks)]
    fn ask(empty: &[u64], out: &mut [u32]) {
        out[0] = (!empty.as_ptr().is_null() && empty.as_ptr().is_aligned()) as u32;
    }
    let device = Device::best().unwrap();
    let mut out = device.zeros(1).unwrap();
    launch!(ask, 1, 1, (&device.zeros(0).unwrap(), &mut out)).unwrap();
    assert_eq!(out.to_vec().unwrap(), [1]);
}
